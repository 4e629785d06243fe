package soft

import (
	"encoding/binary"
	"slices"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
)

func isAtomic(op ptl.AtomicOp, width int) bool {
	return op <= ptl.CompareSwap && (width == 4 || width == 8)
}

// FetchAtomic implements ptl.NI.
func (ni *NI) FetchAtomic(op ptl.Operation, atomic ptl.AtomicOp, compare uint64) error {
	if !isAtomic(atomic, op.Length) {
		return ptl.ErrArgInvalid
	}
	op.HeaderData = compare
	return ni.issue(&op, atomicRecord, atomic)
}

// apply does an atomic at its target, and returns the old value. It is the NI's lock that makes
// it indivisible, so, as with a NIC, the processor's own atomics are not kept out.
func (ni *NI) apply(from ptl.Process, r *record, operand []byte) (old []byte, _ ptl.Status) {
	a, status := ni.match(from, r)
	defer ni.complete(a, nil)
	memory := a.memory()
	if len(memory) != len(operand) { // an integer is not truncated
		return nil, status
	}
	old = slices.Clone(memory)
	x, y := load(memory), load(operand)
	switch r.atomic {
	case ptl.Sum:
		x += y
	case ptl.BitAnd:
		x &= y
	case ptl.BitOr:
		x |= y
	case ptl.BitXor:
		x ^= y
	case ptl.Swap:
		x = y
	case ptl.CompareSwap:
		if x == r.headerData {
			x = y
		}
	}
	if len(memory) == 4 {
		binary.NativeEndian.PutUint32(memory, uint32(x))
	} else {
		binary.NativeEndian.PutUint64(memory, x)
	}
	return old, status
}

func load(integer []byte) uint64 {
	if len(integer) == 4 {
		return uint64(binary.NativeEndian.Uint32(integer))
	}
	return binary.NativeEndian.Uint64(integer)
}
