package mpi

import (
	"cmp"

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
		if err != nil {
			return err
		}
		return w.window.Epochs.Fence(all&ModeNoSucceed == 0)
	})
}

// Post lets the ranks of origins access this rank, each from its Start to its
// Complete. It does not wait; Wait or Test ends the epoch.
func (w *Win) Post(origins Group, asserts ...Assert) error {
	return w.do("Post", func() error {
		_, assertErr := joinAsserts(asserts, ModeNoCheck|ModeNoStore|ModeNoPut)
		ranks, err := w.comm.ranksOf(origins)
		if err = cmp.Or(assertErr, err); err != nil {
			return err
		}
		return w.window.Epochs.Post(ranks)
	})
}

// Start waits until each rank of targets has called Post for this one, and
// begins an epoch of accesses to them.
func (w *Win) Start(targets Group, asserts ...Assert) error {
	return w.do("Start", func() error {
		_, assertErr := joinAsserts(asserts, ModeNoCheck)
		ranks, err := w.comm.ranksOf(targets)
		if err = cmp.Or(assertErr, err); err != nil {
			return err
		}
		return w.window.Epochs.Start(ranks)
	})
}

// Complete completes the accesses since Start, and ends that epoch.
func (w *Win) Complete() error {
	return w.do("Complete", func() error { return w.window.Epochs.Complete() })
}

// Wait ends the epoch of Post, once all its origins have called Complete.
func (w *Win) Wait() error {
	return w.do("Wait", func() error { return w.window.Epochs.Wait() })
}

// Test is a Wait that reports whether it could end the epoch at once.
func (w *Win) Test() (ended bool, _ error) {
	err := w.do("Test", func() (err error) {
		w.comm.session.test(func() bool {
			ended, err = w.window.Epochs.Test()
			return ended || err != nil
		})
		return err
	})
	return ended, err
}
