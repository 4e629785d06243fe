package onesided

import (
	"encoding/binary"
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/framework/overlay"
	"github.com/ompi-go/ompi-go/mpierr"
	"github.com/ompi-go/ompi-go/op"
)

// word is one element that the processor's atomics fit. Its value is the low
// end of a uint64, which counts on a little-endian machine, as all targets are.
type word []byte

func fitsAtomic(cell []byte) bool {
	n := len(cell)
	return (n == 8 || n == 4) && overlay.Address(cell)&(n-1) == 0
}

func (w word) wide() *uint64   { return (*uint64)(unsafe.Pointer(unsafe.SliceData(w))) }
func (w word) narrow() *uint32 { return (*uint32)(unsafe.Pointer(unsafe.SliceData(w))) }

func (w word) load() uint64 {
	if len(w) == 8 {
		return atomic.LoadUint64(w.wide())
	}
	return uint64(atomic.LoadUint32(w.narrow()))
}

func (w word) compareAndSwap(before, after uint64) bool {
	if len(w) == 8 {
		return atomic.CompareAndSwapUint64(w.wide(), before, after)
	}
	return atomic.CompareAndSwapUint32(w.narrow(), uint32(before), uint32(after))
}

func (w word) add(v uint64) (before uint64) {
	if len(w) == 8 {
		return atomic.AddUint64(w.wide(), v) - v
	}
	return uint64(atomic.AddUint32(w.narrow(), uint32(v))) - v
}

func (w word) swap(v uint64) (before uint64) {
	if len(w) == 8 {
		return atomic.SwapUint64(w.wide(), v)
	}
	return uint64(atomic.SwapUint32(w.narrow(), uint32(v)))
}

func addsIntegers(o *op.Op, t *datatype.Type) bool {
	return o == op.Sum && (t == datatype.Int64 || t == datatype.Int32 || t == datatype.Uint64 || t == datatype.Uint32)
}

// TryWord is the fast path to accumulate one element of the predefined type t
// into cell, which lies in the Memory of rank, under the same rule as TryApply.
// Unless result is nil, it gets what was there. TryWord does nothing and returns
// false unless the processor's atomics fit the cell, the operator is predefined
// on t, no process is in the way, and the window is Sound.
func (w *Window) TryWord(rank int, cell []byte, t *datatype.Type, o *op.Op, operand, result unsafe.Pointer) bool {
	shared := w.views != nil
	if base, _, _ := t.SinglePredefined(); base != t || !fitsAtomic(cell) || !w.Sound() || shared && !w.gates.enter(w.viewOf(rank)) {
		return false
	}
	ok := w.manager.combineAt(cell, t, o, operand, result)
	if shared {
		w.gates.leave()
	}
	return ok
}

// TryCount is TryWord for a sum of 64-bit integers, by far the commonest, in a
// window whose ranks all share memory. It returns what the cell held before.
func (w *Window) TryCount(rank int, cell []byte, n uint64) (before uint64, ok bool) {
	if len(cell) != 8 || !fitsAtomic(cell) || len(w.views) != len(w.parts) || !w.Sound() || !w.gates.enter(rank) {
		return 0, false
	}
	before = atomic.AddUint64(word(cell).wide(), n) - n
	w.gates.leave()
	return before, true
}

func (s *scratch) combineAt(cell word, base *datatype.Type, o *op.Op, operand, result unsafe.Pointer) bool {
	v := uint64(*(*uint32)(operand))
	if len(cell) == 8 {
		v = *(*uint64)(operand)
	}
	before, ok := s.combine(cell, base, o, v)
	switch {
	case !ok || result == nil:
	case len(cell) == 8:
		*(*uint64)(result) = before
	default:
		*(*uint32)(result) = uint32(before)
	}
	return ok
}

// combine sets cell to itself ∘ operand, unless o is not predefined on base.
func (s *scratch) combine(cell word, base *datatype.Type, o *op.Op, operand uint64) (before uint64, ok bool) {
	switch {
	case addsIntegers(o, base):
		return cell.add(operand), true
	case o == op.NoOp:
		return cell.load(), true
	case o == op.Replace:
		return cell.swap(operand), true
	case o == op.Sum && base == datatype.Float64:
		for {
			before = cell.load()
			if cell.compareAndSwap(before, math.Float64bits(math.Float64frombits(before)+math.Float64frombits(operand))) {
				return before, true
			}
		}
	case !o.Predefined():
		return 0, false
	}
	kernel, err := o.Bind(base)
	left, right := datatype.Bytes(s.word[:len(cell)]), datatype.Bytes(s.operand[:len(cell)])
	binary.LittleEndian.PutUint64(s.operand[:], operand)
	for err == nil {
		before = cell.load()
		binary.LittleEndian.PutUint64(s.word[:], before)
		if err = kernel.Apply(left, left, right); err == nil && cell.compareAndSwap(before, binary.LittleEndian.Uint64(s.word[:])) {
			return before, true
		}
	}
	return 0, false
}

// reduceWord is reduce by the processor's atomics.
func (s *scratch) reduceWord(cell word, base *datatype.Type, u *osc.Update) error {
	var before uint64
	if u.Compare.Len() > 0 {
		expected, after := s.valueOf(u.Compare), s.valueOf(u.Origin)
		for before = cell.load(); before == expected && !cell.compareAndSwap(before, after); {
			before = cell.load()
		}
	} else if v, ok := s.combine(cell, base, u.Op, s.valueOf(u.Origin)); ok {
		before = v
	} else {
		return mpierr.New(mpierr.Op, "%v cannot accumulate %v", u.Op, base)
	}
	binary.LittleEndian.PutUint64(s.operand[:], before)
	u.Result.Unpack(s.operand[:len(cell)])
	return nil
}

// valueOf returns the value of the 4 or 8 bytes of d.
func (s *scratch) valueOf(d datatype.Data) uint64 {
	if d.Pack(s.operand[:]) == 4 {
		return uint64(binary.LittleEndian.Uint32(s.operand[:]))
	}
	return binary.LittleEndian.Uint64(s.operand[:])
}
