package onesided

import (
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Passive-target synchronization: the origin alone calls.

// Lock begins an epoch of accesses to one rank.
func (e *Epochs) Lock(rank int, kind osc.LockKind) error {
	if e.access != byLock {
		if err := e.begin(); err != nil {
			return err
		}
	} else if e.ranks[rank] != denied {
		return mpierr.New(mpierr.RMASync, "this process has locked rank %d already; its goroutines share its locks", rank)
	}
	if err := e.window.Failed(rank); err != nil {
		return err
	}
	e.access, e.ranks[rank] = byLock, inTransition
	e.locks++
	if err := e.module.Lock(rank, kind); err != nil {
		e.dropLock(rank)
		return err
	}
	e.ranks[rank] = granted
	e.window.Direct.setLocked(rank, true)
	return nil
}

// Unlock ends the epoch of Lock, even if it has a failure to report.
func (e *Epochs) Unlock(rank int) error {
	if e.access != byLock || e.ranks[rank] != granted {
		return mpierr.New(mpierr.RMASync, "rank %d was not locked with Lock", rank)
	}
	e.ranks[rank] = inTransition
	e.window.Direct.setLocked(rank, false)
	err := e.module.Unlock(rank)
	if e.dropLock(rank); err != nil {
		return err
	}
	return e.window.Failed(rank)
}

// LockAll begins an epoch of accesses to every rank.
func (e *Epochs) LockAll(kind osc.LockKind) error {
	if err := e.begin(); err != nil {
		return err
	}
	e.access = changing
	if err := e.module.Lock(osc.All, kind); err != nil {
		e.access = noAccess
		return err
	}
	e.access = byLockAll
	e.window.Direct.setAllLocked(true)
	return nil
}

// UnlockAll ends the epoch of LockAll.
func (e *Epochs) UnlockAll() error {
	if e.access != byLockAll {
		return mpierr.New(mpierr.RMASync, "no epoch was begun with LockAll")
	}
	e.access = changing
	e.window.Direct.setAllLocked(false)
	err := e.module.Unlock(osc.All)
	e.access = noAccess
	return err
}

// Flush completes the accesses to a locked rank.
func (e *Epochs) Flush(rank int, local bool) error {
	if !e.passive(rank) {
		return mpierr.New(mpierr.RMASync, "rank %d is not locked: a flush needs Lock or LockAll", rank)
	}
	if err := e.module.Flush(rank, local); err != nil {
		return err
	}
	return e.window.Failed(rank)
}

// FlushAll completes the accesses to every locked rank.
func (e *Epochs) FlushAll(local bool) error {
	if e.access != byLock && e.access != byLockAll {
		return mpierr.New(mpierr.RMASync, "no rank is locked: a flush needs Lock or LockAll")
	}
	return e.module.Flush(osc.All, local)
}
