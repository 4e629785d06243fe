package osc

import (
	"slices"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/framework/btl"
)

// Comm is a window's own communicator. The host implements it, and may add
// methods. Each of its ranks is another process.
type Comm interface {
	Rank() int
	Size() int

	// Process returns the job-wide rank of the process that holds rank.
	Process(rank int) int

	// Context is equal on all members, and differs from that of any other
	// communicator that one of them belongs to.
	Context() uint64

	// Barrier and Allgather give up the session's lock while they wait.
	Barrier() error
	Allgather(mine, all []byte) error
}

// Flavor says where a window's memory comes from.
type Flavor int

// The flavors of window.
const (
	FlavorCreate   Flavor = iota + 1 // from the application
	FlavorAllocate                   // from the library
	FlavorDynamic                    // from the application, piece by piece
	FlavorShared                     // from the library, for all ranks to load and store
)

// Window is one rank's view of a window. Its methods need the session's lock.
type Window struct {
	Comm   Comm
	Flavor Flavor
	Info   map[string]string // the hints that it was made with

	manager *Manager
	rank    int
	err     error
	hurt    atomic.Bool
	parts   []Part
	local   []int // the ranks on this node
	self    int   // this rank's index in local
	node    Node  // nil without hooks

	own     []byte
	views   [][]byte // of the local ranks, if they share their memory
	regions []region // of a dynamic window, by address
	gates   gates

	module  Module
	handler btl.Handler
}

// Part describes a rank's part. In a dynamic window its size is 0 and its unit 1.
func (w *Window) Part(rank int) Part { return w.parts[rank] }

// Local returns the window's ranks on this node, in ascending order. The caller
// must not change the slice.
func (w *Window) Local() []int { return w.local }

// Maps reports whether this process can reach a rank's memory, as it can its own.
func (w *Window) Maps(rank int) bool { return rank == w.rank || w.viewOf(rank) >= 0 }

// viewOf returns a rank's index in views, or -1.
func (w *Window) viewOf(rank int) int {
	if len(w.views) == len(w.parts) {
		return rank
	}
	return w.searchView(rank)
}

func (w *Window) searchView(rank int) int {
	if i, found := slices.BinarySearch(w.local, rank); found && w.views != nil {
		return i
	}
	return -1
}

// Memory returns a rank's part, or nil if it is empty or not mapped here.
func (w *Window) Memory(rank int) []byte {
	if rank == w.rank {
		return w.own
	}
	if i := w.viewOf(rank); i >= 0 {
		return w.views[i]
	}
	return nil
}

// Err returns why the window cannot be used any more, or nil. The death of some
// of its ranks is no such reason.
func (w *Window) Err() error { return w.err }

// Sound reports that the window has no Err, and that none of its ranks is known
// to be dead. It needs no lock.
func (w *Window) Sound() bool { return !w.hurt.Load() }

// Hopeless returns the window's Err, or else the death of any of its ranks. After
// either, some ranks may have given up making it, so nobody may wait for them to.
func (w *Window) Hopeless() error {
	err := w.err
	for rank := 0; err == nil && !w.Sound() && rank < w.Comm.Size(); rank++ {
		err = w.lost(rank)
	}
	return err
}

// Fail ends every wait in the window, now and later, with err.
func (w *Window) Fail(err error) {
	if w.err == nil {
		w.err = err
		w.hurt.Store(true)
		w.manager.host.Progress.Nudge()
	}
}

// Failed returns an error if the rank is known to be dead.
func (w *Window) Failed(rank int) error {
	if w.Sound() {
		return nil
	}
	return w.lost(rank)
}

func (w *Window) lost(rank int) error { return w.manager.host.Router.Lost(w.Comm.Process(rank)) }

// Watch is Failed for a rank that is being waited for: it sees to it that its
// death is noticed.
func (w *Window) Watch(rank int) error {
	if err := w.manager.host.Memory.Failed(w.Comm.Process(rank)); err != nil {
		return err
	}
	return w.Failed(rank)
}

// Await makes progress until ready reports true or an error, or the window has
// an Err. Then the module may be closed, and must not touch its memory again.
//
// If ready looks at shared memory, whoever changes that must ring this process
// (see node.Memory). Await must not be called while a frame is being delivered.
func (w *Window) Await(ready func() (bool, error)) error {
	for w.err == nil {
		if ok, err := ready(); ok || err != nil {
			return err
		}
		w.manager.host.Progress.WaitUntil(condition(func() bool {
			if w.err != nil {
				return true
			}
			ok, err := ready()
			return ok || err != nil
		}))
	}
	return w.err
}

type condition func() bool

func (c condition) Holds() bool { return c() }

// Close is for the host. It fails the window with err, and releases this rank's
// side of it without waiting for anybody. It may be called again.
func (w *Window) Close(err error) {
	w.Fail(err)
	if context := w.Comm.Context(); w.manager.windows[context] == w {
		delete(w.manager.windows, context)
	}
	if w.module != nil {
		w.module.Close()
	}
	if w.node != nil {
		w.node.Free()
	}
	w.module, w.handler, w.node = nil, nil, nil
	w.parts, w.own, w.views, w.regions, w.gates = nil, nil, nil, nil, gates{}
}
