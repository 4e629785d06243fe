package mpi

import "sync/atomic"

// errorState says whether a session or a communicator can still be used. Changing
// it needs the instance's lock, and reading it does not.
type errorState struct {
	cause atomic.Pointer[error] // why not
}

// setErr sets what err returns, which may be nil again.
func (e *errorState) setErr(err error) {
	if err == nil {
		e.cause.Store(nil)
	} else {
		e.cause.Store(new(err))
	}
}

func (e *errorState) ok() bool { return e.cause.Load() == nil }

func (e *errorState) err() error {
	if cause := e.cause.Load(); cause != nil {
		return *cause
	}
	return nil
}
