package mpi

import (
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/mpierr"
)

// LockKind says whom a lock keeps out.
type LockKind int

// The kinds of lock.
const (
	LockShared    LockKind = iota + 1 // keeps out LockExclusive
	LockExclusive                     // keeps out all others
)

// Lock waits for the lock on a rank's part, and begins an epoch of accesses to
// it. That rank takes no part, and may compute or sleep. Locks that conflict are
// granted in the order of asking. A rank may hold locks on several ranks.
func (w *Win) Lock(kind LockKind, rank int, asserts ...Assert) error {
	return w.do("Lock", func() error {
		how, err := lockKind(kind, asserts)
		if err != nil {
			return err
		}
		if uint(rank) >= uint(w.size) {
			return w.checkPeer(rank)
		}
		return w.window.Epochs.Lock(rank, how)
	})
}

func lockKind(kind LockKind, asserts []Assert) (osc.LockKind, error) {
	switch all, err := joinAsserts(asserts, ModeNoCheck); {
	case kind != LockShared && kind != LockExclusive:
		return 0, mpierr.New(ErrLockType, "%d is neither LockShared nor LockExclusive", kind)
	case all != 0 || err != nil:
		return osc.Unchecked, err
	case kind == LockShared:
		return osc.Shared, nil
	default:
		return osc.Exclusive, nil
	}
}

// Unlock completes the accesses to a rank, and releases its lock. It ends the
// epoch even if it has a failed access to report.
func (w *Win) Unlock(rank int) error {
	return w.do("Unlock", func() error {
		if uint(rank) >= uint(w.size) {
			return w.checkPeer(rank)
		}
		err := w.window.Epochs.Unlock(rank)
		w.pollSometimes()
		return err
	})
}

// LockAll is Lock with LockShared for every rank. It is not collective.
func (w *Win) LockAll(asserts ...Assert) error {
	return w.do("LockAll", func() error {
		how, err := lockKind(LockShared, asserts)
		if err != nil {
			return err
		}
		return w.window.Epochs.LockAll(how)
	})
}

// UnlockAll completes all accesses, and ends the epoch of LockAll.
func (w *Win) UnlockAll() error {
	return w.do("UnlockAll", func() error {
		err := w.window.Epochs.UnlockAll()
		w.pollSometimes()
		return err
	})
}

// Flush completes the accesses to a locked rank, there and here.
func (w *Win) Flush(rank int) error { return w.flush("Flush", rank, false) }

// FlushLocal completes the accesses to a locked rank here: their results have
// come, and their buffers may be used again.
func (w *Win) FlushLocal(rank int) error { return w.flush("FlushLocal", rank, true) }

// FlushAll is Flush for every locked rank.
func (w *Win) FlushAll() error { return w.flushAll("FlushAll", false) }

// FlushLocalAll is FlushLocal for every locked rank.
func (w *Win) FlushLocalAll() error { return w.flushAll("FlushLocalAll", true) }

func (w *Win) flush(call string, rank int, local bool) error {
	if r := w.recorder(); r != nil {
		if entered := r.Enter(0); entered.Counts() {
			return recorded{r, entered}.err(w.flush(call, rank, local))
		}
	}
	if w.isNil() {
		return mpierr.In(call, errNilWin)
	}
	// The access before it ended by releasing the lock. With this load, that makes a full memory barrier.
	if w.window.Locked(rank) {
		return nil
	}
	return w.flushModule(call, rank, local)
}

func (w *Win) flushModule(call string, rank int, local bool) error {
	w.engine.Lock()
	err := w.unusable()
	switch {
	case err != nil:
	case uint(rank) >= uint(w.size):
		err = w.checkPeer(rank)
	default:
		err = w.window.Epochs.Flush(rank, local)
	}
	return w.unlockAndReport(call, err)
}

func (w *Win) flushAll(call string, local bool) error {
	if r := w.recorder(); r != nil {
		if entered := r.Enter(0); entered.Counts() {
			return recorded{r, entered}.err(w.flushAll(call, local))
		}
	}
	if !w.isNil() && w.window.Direct.Whole() && w.window.Locked(0) {
		return nil
	}
	return w.do(call, func() error { return w.window.Epochs.FlushAll(local) })
}

// Sync orders the caller's own loads and stores of the window's memory: those
// before it take effect before those after it. To pass data through shared
// memory, the writer calls Sync and tells the reader, which calls Sync and reads.
func (w *Win) Sync() error {
	return w.do("Sync", func() error {
		w.poll() // taking and releasing the lock are the memory barrier
		return nil
	})
}

// pollSometimes lets a loop that waits by one-sided calls, and so may never wait inside
// one, now and then serve the other ranks and offer them the CPU.
func (w *Win) pollSometimes() {
	const callsPerPoll = 512
	if w.loopCalls++; w.loopCalls%callsPerPoll == 0 {
		w.poll()
	}
}

func (w *Win) poll() {
	if !w.comm.session.catchUp() {
		w.engine.Rest()
	}
}
