//go:build !linux

package memfd

import (
	"errors"
	"runtime"

	"github.com/ompi-go/ompi-go/internal/shmem/initshm"
)

// absent is the carrier of a system without memory files. Shared memory stays
// off there, so only Usable, InHeap and Close are ever called.
type absent struct{ initshm.Carrier }

// NewCarrier returns a carrier that is not usable.
func NewCarrier() initshm.Carrier { return absent{} }

func (absent) Usable() error {
	return errors.New("anonymous shared memory needs Linux, and this is " + runtime.GOOS)
}

func (absent) InHeap() bool { return false }
func (absent) Close()       {}
