package onesided

import (
	"math/bits"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/mpierr"
)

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
