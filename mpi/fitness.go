package mpi

import "sync/atomic"

// fitness says whether a session or a communicator can still be used. Changing
// it needs the session's lock, and reading it does not.
type fitness struct {
	cause atomic.Pointer[error] // why not
}

// spoil sets what err returns, which may be nil again.
func (f *fitness) spoil(err error) {
	if err == nil {
		f.cause.Store(nil)
	} else {
		f.cause.Store(new(err))
	}
}

func (f *fitness) fit() bool { return f.cause.Load() == nil }

func (f *fitness) err() error {
	if cause := f.cause.Load(); cause != nil {
		return *cause
	}
	return nil
}
