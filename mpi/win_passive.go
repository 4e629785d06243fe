package mpi

import (
	"cmp"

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
		if err = cmp.Or(err, w.checkPeer(rank)); err != nil || rank == ProcNull {
			return err
		}
		e := &w.epochs
		if e.access != byLock {
			err = e.begin()
		} else if e.ranks[rank] != denied {
			err = mpierr.New(ErrRMASync, "this process has locked rank %d already; its goroutines share its locks", rank)
		}
		if err = cmp.Or(err, w.window.Failed(rank)); err != nil {
			return err
		}
		e.access, e.ranks[rank] = byLock, inFlux
		e.locks++
		if err := w.module.Lock(rank, how); err != nil {
			e.dropLock(rank)
			return err
		}
		e.ranks[rank] = granted
		w.direct.setLocked(rank, true)
		return nil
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
		if err := w.checkPeer(rank); err != nil || rank == ProcNull {
			return err
		}
		e := &w.epochs
		if e.access != byLock || e.ranks[rank] != granted {
			return mpierr.New(ErrRMASync, "rank %d was not locked with Lock", rank)
		}
		e.ranks[rank] = inFlux
		w.direct.setLocked(rank, false)
		err := w.module.Unlock(rank)
		e.dropLock(rank)
		w.visit()
		return cmp.Or(err, w.window.Failed(rank))
	})
}

// LockAll is Lock with LockShared for every rank. It is not collective.
func (w *Win) LockAll(asserts ...Assert) error {
	return w.do("LockAll", func() error {
		how, err := lockKind(LockShared, asserts)
		e := &w.epochs
		if err = cmp.Or(err, e.begin()); err != nil {
			return err
		}
		e.access = changing
		if err := w.module.Lock(osc.All, how); err != nil {
			e.access = noAccess
			return err
		}
		e.access = byLockAll
		w.direct.setAllLocked(true)
		return nil
	})
}

// UnlockAll completes all accesses, and ends the epoch of LockAll.
func (w *Win) UnlockAll() error {
	return w.do("UnlockAll", func() error {
		e := &w.epochs
		if e.access != byLockAll {
			return mpierr.New(ErrRMASync, "no epoch was begun with LockAll")
		}
		e.access = changing
		w.direct.setAllLocked(false)
		err := w.module.Unlock(osc.All)
		e.access = noAccess
		w.visit()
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
	if w.isNil() {
		return mpierr.In(call, errNilWin)
	}
	// The access before it ended by releasing the lock. With this load, that makes a full memory barrier.
	if part := w.direct.of(rank); part != nil && part.locked.Load() && w.window.Sound() {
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
	case !w.epochs.passive(rank):
		err = mpierr.New(ErrRMASync, "rank %d is not locked: a flush needs Lock or LockAll", rank)
	default:
		if err = w.module.Flush(rank, local); err == nil {
			err = w.window.Failed(rank)
		}
	}
	return w.leave(call, err)
}

func (w *Win) flushAll(call string, local bool) error {
	return w.do(call, func() error {
		if access := w.epochs.access; access != byLock && access != byLockAll {
			return mpierr.New(ErrRMASync, "no rank is locked: a flush needs Lock or LockAll")
		}
		return w.module.Flush(osc.All, local)
	})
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

// visit lets a loop that waits by one-sided calls, and so may never wait inside
// one, now and then serve the other ranks and offer them the CPU.
func (w *Win) visit() {
	const visitsPerPoll = 512
	if w.visits++; w.visits%visitsPerPoll == 0 {
		w.poll()
	}
}

func (w *Win) poll() {
	if !w.comm.session.catchUp() {
		w.engine.Rest()
	}
}
