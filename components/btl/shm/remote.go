package shm

import (
	"errors"
	"sync/atomic"
	"syscall"
	"unsafe"

	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/cma"
)

// shortAccess is where the system call stops costing more than a ring's second copy.
const shortAccess = 4 << 10

var errNoRegion = errors.New("the peer has no region that holds the access")

type direction bool

const (
	reading direction = false
	writing direction = true
)

// remote is the btl.Remote of an endpoint. It has no atomics: the kernel only copies.
type remote struct {
	regions   *regions
	localRank int // of the peer

	directory *directory
	hazard    *atomic.Uint32
	inHeap    bool // the peer is in this address space
}

// RemoteLimits finds out whether the kernel lets this process into the peer.
func (r *remote) RemoteLimits() (btl.RemoteLimits, error) {
	all := r.regions
	if err := all.usable(); err != nil {
		return btl.RemoteLimits{}, err
	}
	r.directory, r.hazard = all.directory(r.localRank), &all.hazards(r.localRank)[all.self]
	if r.inHeap = all.host.Memory.InHeap(); r.inHeap {
		return btl.RemoteLimits{Size: cma.MaxCopy}, nil
	}
	return btl.RemoteLimits{Size: cma.MaxCopy, Short: shortAccess}, r.directory.owner.Probe()
}

// isGone reports whether a local rank's process has ended, even if nobody has waited for it yet.
func (r *regions) isGone(localRank int) bool {
	return !r.host.Memory.InHeap() && errors.Is(r.directory(localRank).owner.Probe(), syscall.ESRCH)
}

func (r *remote) Put(data []byte, to btl.Address, loan btl.Loan) bool {
	loan.Return(r.access(writing, data, to))
	return true
}

func (r *remote) Get(data []byte, from btl.Address, loan btl.Loan) bool {
	loan.Return(r.access(reading, data, from))
	return true
}

// Flush has nothing to wait for: each access has ended with an atomic store, which is a memory barrier.
func (*remote) Flush(loan btl.Loan) bool {
	loan.Return(nil)
	return true
}

func (r *remote) access(way direction, data []byte, at btl.Address) (err error) {
	var k key
	if copy(k.bytes(), at.Key) != keySize || k.slot >= maxRegions || k.serial == 0 || at.Offset < 0 || at.Offset > k.size-len(data) {
		return errNoRegion
	}
	address := k.address + at.Offset
	r.hazard.Store(k.slot + 1)
	switch {
	case r.directory.slots[k.slot].Load() != k.serial:
		err = errNoRegion
	case !r.inHeap && way == writing:
		err = r.directory.owner.Write(data, address)
	case !r.inHeap:
		err = r.directory.owner.Read(data, address)
	case way == writing:
		copy(inThisProcess(address, len(data)), data)
	default:
		copy(data, inThisProcess(address, len(data)))
	}
	r.hazard.Store(0)
	return err
}

// inThisProcess returns memory that a region keeps alive. The race detector's check of pointers cannot know that.
//
//go:nocheckptr
func inThisProcess(address, size int) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(nil, address)), size)
}
