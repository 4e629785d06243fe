package mpi

import "github.com/ompi-go/ompi-go/mpierr"

// epochs says which accesses a rank may make in a window, and be the target of.
type epochs struct {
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
	inFlux
)

// admit reports whether a rank may be accessed, and notes that it has been.
func (e *epochs) admit(rank int) bool {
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
func (e *epochs) passive(rank int) bool {
	return e.access == byLockAll || e.access == byLock && e.ranks[rank] == granted
}

// begin returns an error unless an access epoch may begin.
func (e *epochs) begin() error {
	if e.pending {
		return mpierr.New(ErrRMASync, "accesses have been made since the last Fence: end that epoch with another Fence")
	}
	return e.accessEnded()
}

func (e *epochs) accessEnded() error {
	switch e.access {
	case noAccess:
		return nil
	case byLock:
		return mpierr.New(ErrRMASync, "this rank still holds locks on %d ranks: call Unlock first", e.locks)
	case byLockAll:
		return mpierr.New(ErrRMASync, "the epoch of LockAll is still open: call UnlockAll first")
	case byStart:
		return mpierr.New(ErrRMASync, "the epoch of Start is still open: call Complete first")
	default:
		return mpierr.New(ErrRMASync, "another goroutine is beginning or ending an epoch")
	}
}

func (e *epochs) exposureEnded() error {
	if e.exposed {
		return mpierr.New(ErrRMASync, "the epoch of Post is still open: call Wait first")
	}
	return nil
}

// ended returns an error if any epoch but that of a Fence is open.
func (e *epochs) ended() error {
	if err := e.accessEnded(); err != nil {
		return err
	}
	return e.exposureEnded()
}

// dropLock forgets the lock on a rank.
func (e *epochs) dropLock(rank int) {
	e.ranks[rank] = denied
	if e.locks--; e.locks == 0 {
		e.access = noAccess
	}
}
