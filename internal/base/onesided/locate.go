package onesided

import (
	"cmp"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/framework/overlay"
	"github.com/ompi-go/ompi-go/mpierr"
)

// region is memory that is attached to a dynamic window.
type region struct {
	address int
	memory  []byte
}

// Attach adds memory to a dynamic window, and returns its address.
func (w *Window) Attach(memory []byte) (int, error) {
	address := overlay.Address(memory)
	if len(memory) == 0 {
		return address, nil
	}
	i, _ := w.findRegion(address)
	for _, r := range w.regions[max(i-1, 0):min(i+1, len(w.regions))] {
		if address < r.address+len(r.memory) && r.address < address+len(memory) {
			return 0, mpierr.New(mpierr.RMAAttach, "the %d bytes at %#x overlap the %d that are attached at %#x",
				len(memory), address, len(r.memory), r.address)
		}
	}
	w.regions = slices.Insert(w.regions, i, region{address, memory})
	return address, nil
}

// Detach removes what was attached at the start of memory. Like Attach, it
// passes over memory that is empty.
func (w *Window) Detach(memory []byte) error {
	switch i, found := w.findRegion(overlay.Address(memory)); {
	case len(memory) == 0:
	case found:
		w.regions = slices.Delete(w.regions, i, i+1)
	default:
		return mpierr.New(mpierr.RMARange, "no memory was attached at %#x", overlay.Address(memory))
	}
	return nil
}

func (w *Window) findRegion(address int) (int, bool) {
	return slices.BinarySearchFunc(w.regions, address, func(r region, address int) int { return cmp.Compare(r.address, address) })
}

// reach returns the lowest byte of a target that has data, and the byte after
// its highest. It fails if there is no data, or if anything overflows.
func reach(at *osc.Target) (lo, hi int, ok bool) {
	_, extent := at.Type.Extent()
	lb, span := at.Type.TrueExtent()
	// With every term below 2^61 the sums cannot overflow.
	const limit = 1 << 61
	overSize, size := bits.Mul64(uint64(at.Count), uint64(at.Type.Size()))
	overLast, last := bits.Mul64(uint64(at.Count-1), magnitude(extent))
	if overSize|overLast != 0 || size == 0 || size|last|magnitude(lb)|uint64(span)|uint64(at.Offset) >= limit {
		return 0, 0, false
	}
	lo = at.Offset + lb
	if extent < 0 {
		return lo - int(last), lo + span, true
	}
	return lo, lo + span + int(last), true
}

func magnitude(n int) uint64 { return uint64(max(n, -n)) }

// Check returns an error unless a target has data, and all of it inside its
// rank's part. In a dynamic window only that rank can tell.
func (w *Window) Check(at osc.Target) error {
	lo, hi, ok := reach(&at)
	if ok && (lo >= 0 && hi <= w.parts[at.Rank].Size || w.flavor == osc.FlavorDynamic) {
		return nil
	}
	return w.outside(at)
}

func (w *Window) outside(at osc.Target) error {
	lo, hi, ok := reach(&at)
	switch {
	case !ok:
		return mpierr.New(mpierr.RMARange, "%d items of %v at byte %d cannot lie in any window", at.Count, at.Type, at.Offset)
	case w.flavor == osc.FlavorDynamic:
		return mpierr.New(mpierr.RMARange, "rank %d has attached no memory that holds all from address %#x to %#x", at.Rank, lo, hi)
	default:
		return mpierr.New(mpierr.RMARange, "the access reaches from byte %d to byte %d, but rank %d has %d bytes in the window",
			lo, hi, at.Rank, w.parts[at.Rank].Size)
	}
}

// Locate implements osc.Window.
func (w *Window) Locate(at osc.Target) (datatype.Data, error) {
	memory, offset := w.Memory(at.Rank), at.Offset
	if w.flavor == osc.FlavorDynamic {
		memory, offset = w.attached(at)
	}
	data, err := datatype.Within(memory, offset, at.Count, at.Type)
	if err != nil {
		return data, w.outside(at)
	}
	return data, nil
}

// attached returns the region in which a target starts, if any, with those that
// continue it in flat memory, and the target's offset in it.
func (w *Window) attached(at osc.Target) ([]byte, int) {
	lo, hi, ok := reach(&at)
	i, found := w.findRegion(lo)
	if !found {
		i--
	}
	if !ok || i < 0 || at.Rank != w.rank {
		return nil, 0
	}
	first := w.regions[i]
	end := first.address + len(first.memory)
	for i++; w.foreign && end < hi && i < len(w.regions) && w.regions[i].address == end; i++ {
		end += len(w.regions[i].memory)
	}
	return unsafe.Slice(&first.memory[0], end-first.address), at.Offset - first.address
}

// Put implements osc.Window.
func (w *Window) Put(origin datatype.Data, at osc.Target, done osc.Completion) error {
	target, err := w.Locate(at)
	if err == nil {
		datatype.Copy(target, origin)
		complete(done)
	}
	return err
}

// Get implements osc.Window.
func (w *Window) Get(result datatype.Data, at osc.Target, done osc.Completion) error {
	target, err := w.Locate(at)
	if err == nil {
		datatype.Copy(result, target)
		complete(done)
	}
	return err
}

func complete(done osc.Completion) {
	if done != nil {
		done.Done(nil)
	}
}
