package cmpi

import (
	"sync/atomic"

	"github.com/ompi-go/ompi-go/mpi"
)

// partFacts let C put, get and flush by itself on a rank's part of a window that is mapped
// here. Go fills an entry at the first such call that it sees, and empties it when the window
// is freed. A part whose place is taken is left to Go.
//
// Ordering rule: Go claims an entry, and stores its key last. C loads the key first.
type partFacts struct {
	key            atomic.Uint64
	memory         Word
	size, unit     int
	locked, broken Word // the addresses of the flags of Foreign.Guards
	whole          int  // 1 if all parts of the window are mapped here

	// Bytes and calls of puts and of gets, in a half each. After tallyCalls, C sends a call
	// to Go, which counts them for the metrics and serves the peers that a loop may wait for.
	tallies [2]atomic.Uint64
}

const (
	partPlaces = 1 << 12
	partSpread = 257 // so that the parts of several windows keep apart
	tallyCalls = 512
	claimed    = 1 // is no part's key
)

// sharing comes before a put, a get or a flush, and returns win. It tells C of the rank's part, or takes C's counts.
func (l *Library) sharing(win *winObject, rank int) *winObject {
	p := &l.facts.parts[(uint32(win.handle.index())*partSpread+uint32(rank))%partPlaces]
	switch key := uint64(win.handle)<<32 | uint64(uint32(rank)); p.key.Load() {
	case 0:
		win.share(p, key, rank)
	case key:
		if uint32(p.tallies[0].Load()) >= tallyCalls || uint32(p.tallies[1].Load()) >= tallyCalls {
			win.tally(p)
		}
	}
	return win
}

func (win *winObject) share(p *partFacts, key uint64, rank int) {
	memory, unit, ok := raw.Mapped(win.Win, rank)
	if !ok || !p.key.CompareAndSwap(0, claimed) {
		return
	}
	locked, broken := raw.Guards(win.Win, rank)
	p.memory, p.size, p.unit = addressOfBytes(memory), len(memory), unit
	p.locked, p.broken = addressOf(locked), addressOf(broken)
	p.whole = flag(raw.MapsAll(win.Win))
	win.partsMu.Lock()
	defer win.partsMu.Unlock()
	win.parts = append(win.parts, p)
	p.key.Store(key)
}

func (win *winObject) tally(p *partFacts) {
	take := func(tally *atomic.Uint64) mpi.ForeignCount {
		both := tally.Swap(0)
		return mpi.ForeignCount{Calls: uint64(uint32(both)), Bytes: both >> 32}
	}
	raw.Accessed(win.Win, take(&p.tallies[0]), take(&p.tallies[1]))
}

// unshare takes back all of the window's parts.
func (win *winObject) unshare() {
	win.partsMu.Lock()
	defer win.partsMu.Unlock()
	for _, p := range win.parts {
		win.tally(p)
		p.key.Store(0)
	}
	win.parts = nil
}
