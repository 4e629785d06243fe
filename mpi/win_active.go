package mpi

import (
	"cmp"

	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Assert is a promise that may make a synchronization cheaper. A program that is
// right with one is right without it. Several may be given, or joined with |.
type Assert uint

// The promises.
const (
	ModeNoCheck   Assert = 1 << iota // Lock, LockAll: no lock will conflict. Post, Start: all Posts come before the Starts
	ModeNoStore                      // Fence, Post: this rank has not stored to its part since it last synchronized
	ModeNoPut                        // Fence, Post: nobody will change this rank's part in the epoch
	ModeNoPrecede                    // Fence: it ends no accesses, on any rank
	ModeNoSucceed                    // Fence: no accesses follow, on any rank
)

func joinAsserts(asserts []Assert, allowed Assert) (all Assert, _ error) {
	for _, a := range asserts {
		all |= a
	}
	if all&^allowed != 0 {
		return 0, mpierr.New(ErrAssert, "this call does not take the assertion %#x", uint(all&^allowed))
	}
	return all, nil
}

// Fence is called by all ranks. It completes the accesses that all have made
// since the last Fence, and lets each access any other until the next.
func (w *Win) Fence(asserts ...Assert) error {
	return w.do("Fence", func() error {
		all, err := joinAsserts(asserts, ModeNoCheck|ModeNoStore|ModeNoPut|ModeNoPrecede|ModeNoSucceed)
		e := &w.epochs
		if err = cmp.Or(err, e.ended()); err != nil {
			return err
		}
		more := all&ModeNoSucceed == 0
		e.access = changing
		err = w.module.Fence(more)
		e.access, e.fenced, e.pending = noAccess, more, false
		return err
	})
}

// Post lets the ranks of origins access this rank, each from its Start to its
// Complete. It does not wait; Wait or Test ends the epoch.
func (w *Win) Post(origins Group, asserts ...Assert) error {
	return w.do("Post", func() error {
		_, assertErr := joinAsserts(asserts, ModeNoCheck|ModeNoStore|ModeNoPut)
		ranks, err := w.comm.ranksOf(origins)
		if err = cmp.Or(assertErr, err, w.epochs.exposureEnded()); err != nil {
			return err
		}
		w.epochs.exposed, w.epochs.origins = true, ranks
		for _, rank := range ranks {
			w.module.Post(rank)
		}
		return nil
	})
}

// Start waits until each rank of targets has called Post for this one, and
// begins an epoch of accesses to them.
func (w *Win) Start(targets Group, asserts ...Assert) error {
	return w.do("Start", func() error {
		_, assertErr := joinAsserts(asserts, ModeNoCheck)
		ranks, err := w.comm.ranksOf(targets)
		e := &w.epochs
		if err = cmp.Or(assertErr, err, e.begin()); err != nil {
			return err
		}
		e.access = changing
		if err := w.window.AwaitSigns(ranks, w.module.Posted); err != nil {
			e.access = noAccess
			return err
		}
		e.access, e.targets = byStart, ranks
		for _, rank := range ranks {
			e.ranks[rank] = granted
		}
		return nil
	})
}

// Complete completes the accesses since Start, and ends that epoch.
func (w *Win) Complete() error {
	return w.do("Complete", func() error {
		e := &w.epochs
		if e.access != byStart {
			return mpierr.New(ErrRMASync, "no epoch was begun with Start")
		}
		e.access = changing
		err := w.module.Flush(osc.All, false)
		if err := w.window.Err(); err != nil {
			return err
		}
		for _, rank := range e.targets {
			w.module.Complete(rank)
			e.ranks[rank] = denied
		}
		e.access = noAccess
		return err
	})
}

// Wait ends the epoch of Post, once all its origins have called Complete.
func (w *Win) Wait() error {
	return w.do("Wait", func() error {
		if !w.epochs.exposed {
			return errNotPosted
		}
		err := w.window.AwaitSigns(w.epochs.origins, w.module.Completed)
		w.epochs.exposed = false
		return err
	})
}

// Test is a Wait that reports whether it could end the epoch at once.
func (w *Win) Test() (ended bool, _ error) {
	err := w.do("Test", func() (err error) {
		if !w.epochs.exposed {
			return errNotPosted
		}
		over := w.comm.session.test(func() bool {
			if err = w.window.Err(); err == nil {
				ended, err = w.window.Heard(w.epochs.origins, w.module.Completed)
			}
			return ended || err != nil
		})
		if over {
			w.epochs.exposed = false
		}
		return err
	})
	return ended, err
}

var errNotPosted = mpierr.New(ErrRMASync, "no epoch was begun with Post")
