package mpi

import (
	"cmp"
	"maps"

	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/internal/base/onesided"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Win is a window: memory that the ranks of a communicator open to each other,
// to be read and written with no matching call by its owner. Accesses are made
// in epochs, which Fence, Start, Lock and LockAll begin.
type Win struct {
	engine    *progress.Engine
	window    *onesided.Window
	module    osc.Module
	counts    *onesided.Counts
	comm      *Comm // its own
	size      int
	own       osc.Part
	loopCalls uint // calls that may be part of a loop that waits

	info    Info // replaced, never changed
	attrs   attributes
	freeing bool
}

// Flavor says which call made a window.
type Flavor = osc.Flavor

// The flavors of window.
const (
	FlavorCreate   = osc.FlavorCreate
	FlavorAllocate = osc.FlavorAllocate
	FlavorDynamic  = osc.FlavorDynamic
	FlavorShared   = osc.FlavorShared
)

var (
	errNilWin   = mpierr.New(ErrWin, "the window is nil")
	errFreedWin = mpierr.New(ErrWin, "the window has been freed")
)

func (w *Win) isNil() bool { return w == nil || w.engine == nil }

// unusable returns why w cannot be used, or nil. It needs the lock.
func (w *Win) unusable() error {
	if err := w.comm.session.err(); err != nil {
		return err
	}
	return w.window.Err()
}

// do calls f under the lock, unless w cannot be used.
func (w *Win) do(call string, f func() error) error {
	if r := w.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	if w.isNil() {
		return mpierr.In(call, errNilWin)
	}
	w.engine.Lock()
	err := w.unusable()
	if err == nil {
		err = f()
	}
	w.engine.Unlock()
	return w.report(call, err)
}

func (w *Win) attributes() (*attributes, error) {
	if err := w.do(inner, func() error { return nil }); err != nil {
		return nil, err
	}
	return &w.attrs, nil
}

// Group returns the ranks of w.
func (w *Win) Group() Group {
	if w.isNil() {
		return Group{}
	}
	return w.comm.Group()
}

// Flavor returns how w was made, or 0 if w is nil.
func (w *Win) Flavor() Flavor {
	if w.isNil() {
		return 0
	}
	return w.window.Flavor()
}

// Part returns the size of the caller's part of w and its displacement unit,
// both in bytes. For a dynamic window they are 0 and 1.
func (w *Win) Part() (size, unit int) {
	if w.isNil() {
		return 0, 0
	}
	return w.own.Size, w.own.Unit
}

// Name returns the name that this rank has given w.
func (w *Win) Name() string {
	if w.isNil() {
		return ""
	}
	w.engine.Lock()
	defer w.engine.Unlock()
	return w.comm.name
}

// SetName names w on this rank, for reports.
func (w *Win) SetName(name string) error {
	return w.do("SetName", func() error {
		w.comm.name = name
		return nil
	})
}

// Info returns a copy of w's hints.
func (w *Win) Info() (info Info, _ error) {
	err := w.do("Info", func() error {
		info = maps.Clone(w.info)
		return nil
	})
	return info, err
}

// SetInfo adds hints to w, or replaces them; others stay. It does not move w's memory.
func (w *Win) SetInfo(info Info) error {
	return w.do("SetInfo", func() error {
		w.info = maps.Clone(w.info)
		maps.Copy(w.info, info)
		return nil
	})
}

// Attach opens buf to the other ranks of a dynamic window. It returns the
// address of its first byte, which is what they must give as a Target's Disp.
// Attached buffers must not overlap, and each access must lie in one of them.
func (w *Win) Attach(buf Buffer) (address int, _ error) {
	err := w.changeMemory("Attach", buf, func(memory []byte) (err error) {
		address, err = w.window.Attach(memory)
		return err
	})
	return address, err
}

// Detach closes the attached buffer that starts where buf does.
func (w *Win) Detach(buf Buffer) error {
	return w.changeMemory("Detach", buf, func(memory []byte) error { return w.window.Detach(memory) })
}

func (w *Win) changeMemory(call string, buf Buffer, f func(memory []byte) error) error {
	return w.do(call, func() error {
		if w.window.Flavor() != FlavorDynamic {
			return mpierr.New(ErrRMAFlavor, "only a window from WinCreateDynamic can change its memory")
		}
		memory, _, err := buf.asWindow()
		if err != nil {
			return err
		}
		return f(memory)
	})
}

// Free deletes w's attributes, waits until all ranks have called it, and ends
// w. Locks, and epochs begun by Start or Post, must have been ended. If a rank
// has failed, or w has been revoked, it returns that error, and ends w all the same.
//
// It takes a nil w and may be called again. During a panic it waits for nobody.
func (w *Win) Free() error {
	if r := w.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	if w.isNil() {
		return nil
	}
	abandon := unwinding()
	if !abandon && w.do("Free", w.window.Epochs.Ended) == nil {
		if err := w.attrs.clear(); err != nil {
			return w.report("Free", err)
		}
	}
	w.engine.Lock()
	defer w.engine.Unlock()
	if w.freeing || !w.comm.session.ok() {
		return nil
	}
	err := w.window.Err()
	if err == nil && !abandon {
		if err := w.window.Epochs.Ended(); err != nil {
			return w.report("Free", err)
		}
		w.freeing = true
		if err = cmp.Or(w.module.Fence(false), w.window.Err()); err == nil {
			w.window.Drained()
		}
	}
	w.freeing = true
	w.window.Close(errFreedWin)
	w.comm.retire()
	return w.report("Free", err)
}
