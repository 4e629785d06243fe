package onesided

import (
	"unsafe"

	"github.com/google/btree"

	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/framework/overlay"
	"github.com/ompi-go/ompi-go/mpierr"
)

// region is memory that is attached to a dynamic window.
type region struct {
	address int
	memory  []byte
}

func (r region) end() int { return r.address + len(r.memory) }

// regions do not overlap, and are ordered by address.
type regions = btree.BTreeG[region]

func newRegions() *regions {
	const degree = 16
	return btree.NewG(degree, func(a, b region) bool { return a.address < b.address })
}

// regionFrom returns the last region that starts at or before an address, or an empty one.
func (w *Window) regionFrom(address int) (found region) {
	w.regions.DescendLessOrEqual(region{address: address}, func(r region) bool {
		found = r
		return false
	})
	return found
}

// Attach adds memory to a dynamic window, and returns its address.
func (w *Window) Attach(memory []byte) (int, error) {
	added := region{overlay.Address(memory), memory}
	if len(memory) == 0 {
		return added.address, nil
	}
	if r := w.regionFrom(added.end() - 1); r.end() > added.address {
		return 0, mpierr.New(mpierr.RMAAttach, "the %d bytes at %#x overlap the %d that are attached at %#x",
			len(memory), added.address, len(r.memory), r.address)
	}
	w.regions.ReplaceOrInsert(added)
	return added.address, nil
}

// Detach removes what was attached at the start of memory. Like Attach, it
// passes over memory that is empty.
func (w *Window) Detach(memory []byte) error {
	if len(memory) == 0 {
		return nil
	}
	if _, found := w.regions.Delete(region{address: overlay.Address(memory)}); !found {
		return mpierr.New(mpierr.RMARange, "no memory was attached at %#x", overlay.Address(memory))
	}
	return nil
}

// attached returns the region in which a target starts, if any, with those that
// continue it in flat memory, and the target's offset in it.
func (w *Window) attached(at osc.Target) ([]byte, int) {
	lo, hi, ok := reach(&at)
	if !ok || at.Rank != w.rank || w.regions == nil {
		return nil, 0
	}
	first := w.regionFrom(lo)
	end := first.end()
	for w.foreign && end < hi {
		next, touches := w.regions.Get(region{address: end})
		if !touches {
			break
		}
		end = next.end()
	}
	return unsafe.Slice(unsafe.SliceData(first.memory), end-first.address), at.Offset - first.address
}
