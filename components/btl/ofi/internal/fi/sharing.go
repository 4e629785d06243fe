//go:build libfabric && cgo

package fi

import (
	"bytes"
	"errors"
	"slices"
)

// sharingProvider lets the endpoints of one process, as under mpitest, use each other's
// mappings of their segments. It unmaps one's own when that is closed, so none is closed before the last.
const sharingProvider = "shm"

// retire closes e as soon as that is safe. It needs the process's lock.
func (e *Endpoint) retire() (err error) {
	if e.Provider != sharingProvider {
		return e.release()
	}
	if e.retired = true; slices.ContainsFunc(process.sharers, func(e *Endpoint) bool { return !e.retired }) {
		return nil
	}
	for _, e := range process.sharers {
		err = errors.Join(err, e.release())
	}
	process.sharers = nil
	return err
}

// respell gives an endpoint of this process another name for the same segment. Release 2.6 sets
// up only half of a connection to one that it recognizes, and then takes wild pointers from it.
func (e *Endpoint) respell(name []byte) []byte {
	if e.Provider != sharingProvider {
		return name
	}
	process.Lock()
	defer process.Unlock()
	if !slices.ContainsFunc(process.sharers, func(e *Endpoint) bool { return bytes.Equal(e.Name, name) }) {
		return name
	}
	return bytes.Replace(name, []byte("://"), []byte(":///"), 1)
}
