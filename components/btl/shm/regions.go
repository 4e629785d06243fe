package shm

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/cma"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/overlay"
)

// maxRegions is how many regions a process can have at once.
const maxRegions = 1000

// directory is what one process tells its node about its regions. The kernel would
// copy to any address, so it is this that makes a registration end. A hazard word
// for each local rank follows it, which names the slot in use as a hazard pointer would.
//
// Ordering rule: an origin stores its hazard word, and then loads the slot. To
// deregister is to clear the slot, and then load the hazard words. All are
// sequentially consistent, so at least one of the two sees the other.
type directory struct {
	owner cma.Process // written before its BTL has started
	_     [overlay.CacheLine]byte
	slots [maxRegions]atomic.Uint32 // a region's serial number, or 0
}

// key is the content of a region's key.
type key struct {
	address, size int
	slot, serial  uint32
}

const keySize = int(unsafe.Sizeof(key{}))

func (k *key) bytes() []byte { return unsafe.Slice((*byte)(unsafe.Pointer(k)), keySize) }

// regions is the remote-memory side of the component.
type regions struct {
	enabled bool
	host    *btl.Host
	segment node.Segment
	stride  int
	self    int // the local rank
	serial  uint32
	used    uint32    // how many slots have ever been taken
	spare   []*region // those of them that are free again
}

func (r *regions) start(host *btl.Host) (err error) {
	local := host.Topology.Local()
	r.host, r.self = host, host.Topology.LocalRank(host.Rank)
	r.stride = (overlay.SizeOf[directory]() + len(local)*overlay.SizeOf[atomic.Uint32]() + overlay.CacheLine - 1) &^ (overlay.CacheLine - 1)
	if r.segment, err = host.Memory.Alloc("btl shm regions", local, len(local)*r.stride); err != nil {
		return err
	}
	r.directory(r.self).owner = cma.Self()
	return nil
}

func (r *regions) close() {
	if r.segment != nil {
		r.segment.Release()
	}
}

func (r *regions) usable() error {
	switch {
	case !r.enabled:
		return errors.New("btl_shm_remote_memory is off")
	case r.segment == nil:
		return errors.New("no other process shares memory with this one")
	}
	return nil
}

func (r *regions) directory(localRank int) *directory {
	return overlay.Value[directory](r.segment.Bytes()[localRank*r.stride:])
}

// hazards returns, for each local rank, one more than the slot of a directory that it is accessing, or 0.
func (r *regions) hazards(localRank int) []atomic.Uint32 {
	return overlay.Slice[atomic.Uint32](r.segment.Bytes()[localRank*r.stride+overlay.SizeOf[directory]():], len(r.host.Topology.Local()))
}

// Register implements btl.Registrar.
func (c *component) Register(memory []byte) (btl.Region, error) {
	r := &c.regions
	switch err := r.usable(); {
	case err != nil:
		return nil, err
	case len(r.spare) > 0:
	case r.used == maxRegions:
		return nil, fmt.Errorf("%d regions are registered already", maxRegions)
	default:
		r.spare = append(r.spare, &region{regions: r, key: key{slot: r.used}})
		r.used++
	}
	g := r.spare[len(r.spare)-1]
	r.spare, r.serial = r.spare[:len(r.spare)-1], max(r.serial+1, 1)
	g.memory, g.key = memory, key{overlay.Address(memory), len(memory), g.key.slot, r.serial}
	r.directory(r.self).slots[g.key.slot].Store(r.serial)
	return g, nil
}

// region is a btl.Region.
type region struct {
	regions *regions
	memory  []byte // kept from the garbage collector
	key     key
}

func (g *region) Key() []byte { return g.key.bytes() }

// Deregister waits for the copies that are under way, each of which is one system call.
func (g *region) Deregister() {
	const nap = 20 * time.Microsecond
	r := g.regions
	r.directory(r.self).slots[g.key.slot].Store(0)
	hazards := r.hazards(r.self)
	for i := range hazards {
		for hazards[i].Load() == g.key.slot+1 && !r.isGone(i) {
			time.Sleep(nap)
		}
	}
	g.memory, r.spare = nil, append(r.spare, g)
}
