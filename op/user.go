package op

import (
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpierr"
)

const (
	// maxGaps bounds the memory that staging one item takes beyond its data.
	maxGaps = 4 << 30
	// stageAlign suits every type of Go and C.
	stageAlign = 16
)

func (o *Op) bindUser(t *datatype.Type) (Kernel, error) {
	unit := o.elem
	if unit == nil {
		unit = t
	}
	if !t.Repeats(unit) {
		return Kernel{}, mpierr.New(mpierr.Op, "the operator reduces %v, and %v is not made of those", unit, t)
	}
	if low, high := reach(unit); uint(high)-uint(low) > uint(unit.Size())+maxGaps {
		return Kernel{}, mpierr.New(mpierr.Op, "an item of %v reaches from byte %d to byte %d, too far to lay out "+
			"for a user's operator; use displacements relative to the buffer, not absolute addresses", unit, low, high)
	}
	return Kernel{op: o, unit: unit}, nil
}

// reach returns the displacements that a user's function may touch in one item:
// its data, its padding, and the origin, since Go allows no pointer that leads
// outside its allocation.
func reach(t *datatype.Type) (low, high int) {
	lb, extent := t.Extent()
	trueLB, trueExtent := t.TrueExtent()
	return min(0, lb, lb+extent, trueLB), max(1, lb, lb+extent, trueLB+trueExtent)
}

// stageLayout says how items are laid out in a stage.
type stageLayout struct {
	unit   *datatype.Type
	items  int // in one block
	origin int // the offset of displacement 0
	size   int
}

func stageLayoutOf(unit *datatype.Type) stageLayout {
	low, high := reach(unit)
	origin := (-low + stageAlign - 1) &^ (stageAlign - 1)
	l := stageLayout{unit: unit, items: 1, origin: origin, size: origin + high}
	// Items that overlap, interleave or run backwards are staged one at a time.
	_, extent := unit.Extent()
	if _, trueExtent := unit.TrueExtent(); extent >= trueExtent && l.size < stageSize {
		l.items += (stageSize - l.size) / extent
		l.size += (l.items - 1) * extent
	}
	return l
}

// load lays d out in room, which it grows if it must, and returns the address of displacement 0.
func (l stageLayout) load(room *[]byte, d datatype.Data) unsafe.Pointer {
	if len(*room) < l.size {
		*room = make([]byte, l.size)
	}
	origin := unsafe.Pointer(&(*room)[l.origin])
	datatype.Copy(datatype.At(origin, d.Len()/l.unit.Size(), l.unit), d)
	return origin
}

// usable returns the address of d if a user's function can take it as it lies:
// packed bytes that are aligned, and are also the layout of unit. Otherwise it returns nil.
func usable(d datatype.Data, unit *datatype.Type) unsafe.Pointer {
	b, ok := d.Contiguous()
	size := unit.Size()
	low, high := reach(unit)
	_, extent := unit.Extent()
	align := min(size&-size, 8) // an alignment divides the size
	if !ok || low != 0 || high != size || extent != size || uintptr(address(b))&uintptr(align-1) != 0 {
		return nil
	}
	if _, ok := datatype.At(address(b), 1, unit).Contiguous(); !ok {
		return nil
	}
	return address(b)
}

func (k Kernel) applyUser(dst, left, right datatype.Data) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case error:
			err = mpierr.New(mpierr.Op, "the %v panicked: %w", k.op, cause)
		default:
			err = mpierr.New(mpierr.Op, "the %v panicked: %v", k.op, cause)
		}
	}()
	in, inout := usable(left, k.unit), usable(dst, k.unit)
	if in == nil || inout == nil || in == inout {
		k.applyUserStaged(dst, left, right, in)
		return nil
	}
	if dst != right {
		datatype.Copy(dst, right)
	}
	k.callUser(in, inout, dst.Len()/k.unit.Size())
	return nil
}

func (k Kernel) callUser(in, inout unsafe.Pointer, count int) {
	if k.lock != nil {
		k.lock.Unlock()
		defer k.lock.Lock()
	}
	k.op.user(in, inout, count, k.unit)
}

// applyUserStaged reduces a block at a time. leftInPlace is usable(left).
func (k Kernel) applyUserStaged(dst, left, right datatype.Data, leftInPlace unsafe.Pointer) {
	s, _ := stages.Get().(*stage)
	defer stages.Put(s)
	l, size := stageLayoutOf(k.unit), k.unit.Size()
	for from := 0; from < dst.Len(); from += l.items * size {
		count := min(l.items, (dst.Len()-from)/size)
		to := from + count*size
		var in unsafe.Pointer
		if leftInPlace != nil {
			in = unsafe.Add(leftInPlace, from)
		} else {
			in = l.load(&s.left, left.Slice(from, to))
		}
		inout := l.load(&s.right, right.Slice(from, to))
		k.callUser(in, inout, count)
		datatype.Copy(dst.Slice(from, to), datatype.At(inout, count, k.unit))
	}
}
