package onesided

import (
	"fmt"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/framework/overlay"
)

// gates are the one rule of atomicity for memory that processes share. Each part
// has a gate, which is a reader-writer lock with a flag for each reader. Any number of
// processes may be inside it, each for one instruction of the processor's atomics. A
// process that needs plain loads and stores shuts it, and waits until nobody is inside.
//
// Ordering rule: to enter is to store inside and then load shutBy; to shut is to
// swap shutBy and then load every inside. All are sequentially consistent, so
// at least one of the two sees the other. Each word names a process, so that
// one that has died can be told from one that is slow.
type gates struct {
	all  []gate // by index among the local ranks
	mine *gate
}

// gate's words hold an index plus one, or 0.
type gate struct {
	shutBy atomic.Uint32 // who has shut this rank's part
	_      [overlay.CacheLine - 4]byte
	inside atomic.Uint32 // whose part this rank is in
	_      [overlay.CacheLine - 4]byte
}

const (
	gateSize = 2 * overlay.CacheLine

	// maxSpins is how often a word is looked at before giving up for now: about
	// as long as a piece takes.
	maxSpins = 4096
)

func (g *gates) enter(i int) bool {
	g.mine.inside.Store(uint32(i + 1))
	if g.all[i].shutBy.Load() == 0 {
		return true
	}
	g.leave()
	return false
}

func (g *gates) leave()     { g.mine.inside.Store(0) }
func (g *gates) open(i int) { g.all[i].shutBy.Store(0) }

func (w *Window) enterSlowly(i int) (bool, error) {
	for range maxSpins {
		if w.gates.all[i].shutBy.Load() == 0 && w.gates.enter(i) {
			return true, nil
		}
	}
	return false, w.abandoned(i)
}

func (w *Window) shut(i int) (bool, error) {
	shutBy := &w.gates.all[i].shutBy
	for tries := 0; shutBy.Load() != 0 || !shutBy.CompareAndSwap(0, uint32(w.self+1)); tries++ {
		if tries == maxSpins {
			return false, w.abandoned(i)
		}
	}
	for other := range w.gates.all {
		for tries := 0; w.gates.all[other].inside.Load() == uint32(i+1); tries++ {
			if tries < maxSpins {
				continue
			}
			if w.Watch(w.local[other]) != nil {
				break // it died before or after its one instruction
			}
			w.gates.open(i)
			return false, nil
		}
	}
	return true, nil
}

// abandoned returns an error if a gate was shut by a process that is now dead.
func (w *Window) abandoned(i int) error {
	holder := int(w.gates.all[i].shutBy.Load()) - 1
	if holder < 0 || holder >= len(w.local) {
		return nil
	}
	if err := w.Watch(w.local[holder]); err != nil {
		return fmt.Errorf("an accumulation into rank %d was left half done: %w", w.local[i], err)
	}
	return nil
}
