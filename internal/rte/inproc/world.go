// Package inproc stands in for the launcher and for the kernel's shared memory,
// so that all the ranks of a job can run inside one process.
package inproc

import (
	"crypto/rand"
	"fmt"
	"maps"
	"sync"

	"github.com/ompi-go/ompi-go/internal/rte/modex"
)

// World is a job of ranks in this process.
type World struct {
	name  string
	hosts []int

	mu       sync.Mutex
	visible  map[entry][]byte
	pending  map[entry][]byte // put since the last fence
	arrived  int
	fenced   chan struct{}
	carriers []*carrier

	aborted chan struct{}
	cause   error
}

type entry struct {
	proc modex.Proc
	key  string
}

// NewWorld returns a world in which rank i pretends to run on hosts[i].
func NewWorld(hosts []int) *World {
	return &World{
		name: rand.Text(), hosts: hosts, visible: map[entry][]byte{}, pending: map[entry][]byte{},
		fenced: make(chan struct{}), carriers: make([]*carrier, len(hosts)), aborted: make(chan struct{}),
	}
}

// Abort ends the job for a cause. Only the first call counts.
func (w *World) Abort(cause error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.cause == nil {
		w.cause = cause
		close(w.aborted)
	}
}

// Aborted is closed by Abort.
func (w *World) Aborted() <-chan struct{} { return w.aborted }

// Cause returns what Abort was given, or nil.
func (w *World) Cause() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.cause
}

// Launcher is one rank's side of the world, as the client of a launcher would be.
type Launcher struct {
	world *World
	rank  int
}

// Launcher returns a rank's launcher.
func (w *World) Launcher(rank int) *Launcher { return &Launcher{w, rank} }

// Self implements modex.Store.
func (l *Launcher) Self() modex.Proc { return modex.Proc{Job: l.world.name, Rank: l.rank} }

// Size returns the number of ranks.
func (l *Launcher) Size() int { return len(l.world.hosts) }

// Nodes returns the host of each rank.
func (l *Launcher) Nodes() ([]int, error) { return l.world.hosts, nil }

// AppNum does not know.
func (*Launcher) AppNum() (int, bool) { return 0, false }

// UniverseSize does not know.
func (*Launcher) UniverseSize() (int, bool) { return 0, false }

// Put implements modex.Store.
func (l *Launcher) Put(key string, value []byte) error { return l.put(entry{l.Self(), key}, value) }

// Share implements modex.Store.
func (l *Launcher) Share(key string, value []byte) error {
	return l.put(entry{l.Self().Peer(modex.AnyRank), key}, value)
}

func (l *Launcher) put(key entry, value []byte) error {
	l.world.mu.Lock()
	defer l.world.mu.Unlock()
	l.world.pending[key] = value
	return nil
}

// Get implements modex.Store.
func (l *Launcher) Get(proc modex.Proc, key string) (value []byte, found bool, err error) {
	l.world.mu.Lock()
	defer l.world.mu.Unlock()
	value, found = l.world.visible[entry{proc, key}]
	return value, found, nil
}

// Fence waits for all ranks, or for the job to be aborted.
func (l *Launcher) Fence() error {
	w := l.world
	w.mu.Lock()
	fenced := w.fenced
	if w.arrived++; w.arrived == len(w.hosts) {
		maps.Copy(w.visible, w.pending)
		clear(w.pending)
		w.arrived, w.fenced = 0, make(chan struct{})
		close(fenced)
	}
	w.mu.Unlock()
	select {
	case <-fenced:
	case <-w.aborted:
	}
	select {
	case <-fenced: // preferred when both have happened
		return nil
	default:
		return w.Cause()
	}
}

// Abort ends the job.
func (l *Launcher) Abort(code int) {
	l.world.Abort(fmt.Errorf("rank %d aborted the job with code %d", l.rank, code))
}

// Finalize has nothing to do.
func (l *Launcher) Finalize() error { return nil }
