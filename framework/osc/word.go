package osc

import (
	"encoding/binary"
	"sync/atomic"
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/overlay"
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

// TryAdd is the short way to sum one integer of the type t into cell, which lies
// in the Memory of rank, under the same rule as TryApply. It does nothing and
// returns false if t or the alignment does not allow that, or a process is in the way.
func (w *Window) TryAdd(rank int, cell []byte, t *datatype.Type, addend uint64) (before uint64, ok bool) {
	switch {
	case !addsIntegers(op.Sum, t) || !fitsAtomic(cell):
		return 0, false
	case w.views == nil:
		return word(cell).add(addend), true
	case !w.gates.enter(w.viewOf(rank)):
		return 0, false
	}
	before = word(cell).add(addend)
	w.gates.leave()
	return before, true
}

// reduceWord is reduce by the processor's atomics.
func (s *scratch) reduceWord(cell word, base *datatype.Type, u *Update) error {
	var before uint64
	switch {
	case addsIntegers(u.Op, base):
		before = cell.add(s.valueOf(u.Origin))
	case u.Op == op.NoOp:
		before = cell.load()
	case u.Compare.Len() > 0:
		expected, after := s.valueOf(u.Compare), s.valueOf(u.Origin)
		for before = cell.load(); before == expected && !cell.compareAndSwap(before, after); {
			before = cell.load()
		}
	case u.Op == op.Replace:
		before = cell.swap(s.valueOf(u.Origin))
	default:
		kernel, err := u.Op.Bind(base)
		if err != nil {
			return err
		}
		after := datatype.Bytes(s.word[:len(cell)])
		for swapped := false; !swapped; {
			before = cell.load()
			binary.LittleEndian.PutUint64(s.word[:], before)
			if err := kernel.Apply(after, after, u.Origin); err != nil {
				return err
			}
			swapped = cell.compareAndSwap(before, s.valueOf(after))
		}
	}
	binary.LittleEndian.PutUint64(s.sample[:], before)
	u.Result.Unpack(s.sample[:])
	return nil
}

// valueOf returns the value of the 4 or 8 bytes of d.
func (s *scratch) valueOf(d datatype.Data) uint64 {
	if d.Pack(s.sample[:]) == 4 {
		return uint64(binary.LittleEndian.Uint32(s.sample[:]))
	}
	return binary.LittleEndian.Uint64(s.sample[:])
}
