package onesided

import (
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Epochs says which accesses a rank may make in a window, and be the target of.
// Its methods are the calls that synchronize, once their arguments are checked.
type Epochs struct {
	window *Window
	module osc.Module // the window forgets it on closing, perhaps while a call here waits

	access access
	ranks  []permit
	locks  int // ranks that are locked, or are being locked or unlocked

	fenced  bool // a Fence lets accesses follow, if no other epoch begins
	pending bool // and some have

	targets []int // of Start
	origins []int // of Post
	exposed bool
}

// access is the call that began the access epoch, if it was not Fence.
type access uint8

const (
	noAccess access = iota
	byLock
	byLockAll
	byStart
	changing // a call that begins or ends it is waiting
)

// permit is the state of one rank in an epoch of Lock or Start.
type permit uint8

const (
	denied permit = iota
	granted
	inTransition
)

// Admit reports whether a rank may be accessed, and notes that it has been.
func (e *Epochs) Admit(rank int) bool {
	switch e.access {
	case noAccess:
		e.pending = e.fenced
		return e.fenced
	case byLock, byStart:
		return e.ranks[rank] == granted
	default:
		return e.access == byLockAll
	}
}

// passive reports whether a rank is locked.
func (e *Epochs) passive(rank int) bool {
	return e.access == byLockAll || e.access == byLock && e.ranks[rank] == granted
}

// begin returns an error unless an access epoch may begin.
func (e *Epochs) begin() error {
	if e.pending {
		return mpierr.New(mpierr.RMASync, "accesses have been made since the last Fence: end that epoch with another Fence")
	}
	return e.accessEnded()
}

func (e *Epochs) accessEnded() error {
	switch e.access {
	case noAccess:
		return nil
	case byLock:
		return mpierr.New(mpierr.RMASync, "this rank still holds locks on %d ranks: call Unlock first", e.locks)
	case byLockAll:
		return mpierr.New(mpierr.RMASync, "the epoch of LockAll is still open: call UnlockAll first")
	case byStart:
		return mpierr.New(mpierr.RMASync, "the epoch of Start is still open: call Complete first")
	default:
		return mpierr.New(mpierr.RMASync, "another goroutine is beginning or ending an epoch")
	}
}

func (e *Epochs) exposureEnded() error {
	if e.exposed {
		return mpierr.New(mpierr.RMASync, "the epoch of Post is still open: call Wait first")
	}
	return nil
}

// Ended returns an error if any epoch but that of a Fence is open.
func (e *Epochs) Ended() error {
	if err := e.accessEnded(); err != nil {
		return err
	}
	return e.exposureEnded()
}

// dropLock forgets the lock on a rank.
func (e *Epochs) dropLock(rank int) {
	e.ranks[rank] = denied
	if e.locks--; e.locks == 0 {
		e.access = noAccess
	}
}
