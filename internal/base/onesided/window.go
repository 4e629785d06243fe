package onesided

import (
	"slices"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/internal/base/sealed"
)

// Comm is a window's own communicator, with the methods that osc.Window describes.
type Comm interface {
	Rank() int
	Size() int
	Process(rank int) int
	Context() uint64
	Barrier() error
	Allgather(mine, all []byte) error
}

// Window is one rank's view of a window. It is the osc.Window that components see.
type Window struct {
	sealed.Mark
	Comm
	flavor osc.Flavor
	info   map[string]string

	manager *Manager
	rank    int
	err     error
	failed  atomic.Bool // it has an err, or has lost a rank; read without the lock
	parts   []osc.Part
	local   []int    // the ranks on this node
	self    int      // this rank's index in local
	node    osc.Node // nil without hooks

	own     []byte
	views   [][]byte // of the local ranks, if they share their memory
	aliases []alias  // of those views that the application has been given
	private []byte   // own, if it was mapped for this window alone
	regions *regions // of a dynamic window
	gates   gates

	foreign   bool // see Spec
	inTransit bool // see osc.Window

	Epochs Epochs
	Direct Direct

	module osc.Module
	roles
	missed Wait // what the last Test lacked, for reports
}

// Flavor implements osc.Window.
func (w *Window) Flavor() osc.Flavor { return w.flavor }

// Info implements osc.Window.
func (w *Window) Info(key string) (string, bool) {
	value, ok := w.info[key]
	return value, ok
}

// Part implements osc.Window.
func (w *Window) Part(rank int) osc.Part { return w.parts[rank] }

// Local implements osc.Window.
func (w *Window) Local() []int { return w.local }

// FirstShared returns the lowest rank with a part that is not empty, among those
// that could share memory with this one. If there is none it returns this one.
func (w *Window) FirstShared() int {
	i := slices.IndexFunc(w.local, func(rank int) bool { return w.parts[rank].Size > 0 })
	if i < 0 || w.manager.host.Memory.Off() != nil {
		return w.rank
	}
	return w.local[i]
}

// Maps implements osc.Window.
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

// Memory implements osc.Window.
func (w *Window) Memory(rank int) []byte {
	if rank == w.rank {
		return w.own
	}
	if i := w.viewOf(rank); i >= 0 {
		return w.views[i]
	}
	return nil
}

// Err implements osc.Window.
func (w *Window) Err() error { return w.err }

// Sound reports that the window has no Err, and that none of its ranks is known
// to be dead. It needs no lock.
func (w *Window) Sound() bool { return !w.failed.Load() }

// Hopeless implements osc.Window.
func (w *Window) Hopeless() error {
	err := w.err
	for rank := 0; err == nil && !w.Sound() && rank < w.Size(); rank++ {
		err = w.lost(rank)
	}
	return err
}

// Fail ends every wait and request in the window, now and later, with err.
func (w *Window) Fail(err error) {
	if w.err == nil {
		w.err = err
		w.failed.Store(true)
		w.manager.host.Progress.Nudge()
		if w.module != nil && w.failureHandler != nil {
			w.failureHandler.Fail(err)
		}
	}
}

// Failed implements osc.Window.
func (w *Window) Failed(rank int) error {
	if w.Sound() {
		return nil
	}
	return w.lost(rank)
}

func (w *Window) lost(rank int) error { return w.manager.host.Router.Lost(w.Process(rank)) }

// Watch implements osc.Window.
func (w *Window) Watch(rank int) error {
	if err := w.manager.host.Memory.Failed(w.Process(rank)); err != nil {
		return err
	}
	return w.Failed(rank)
}

// Close fails the window with err, and releases this rank's side of it
// without waiting for anybody. It may be called again.
func (w *Window) Close(err error) {
	w.Fail(err)
	if context := w.Context(); w.manager.windows[context] == w {
		delete(w.manager.windows, context)
	}
	if w.module != nil {
		w.module.Close()
	}
	w.Direct.release()
	w.releaseMemory()
	w.module, w.roles, w.parts, w.regions, w.gates = nil, roles{}, nil, nil, gates{}
}
