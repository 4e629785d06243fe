package mpi

import "sync/atomic"

// fitness says whether a session or a communicator can still be used.
type fitness struct {
	err     error       // why not; the session's lock guards it
	spoiled atomic.Bool // err != nil, for calls that need the lock for nothing else
}

func (f *fitness) spoil(err error) {
	f.err = err
	f.spoiled.Store(err != nil)
}
