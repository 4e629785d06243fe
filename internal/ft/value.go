package ft

import (
	"encoding/binary"
	"errors"
	"slices"
)

// Value is what a member brings to an agreement, and what all take from it.
type Value struct {
	Flags        [2]uint64 // the bits that all have set
	Context      uint64    // the highest
	Acknowledged []int     // the processes that all have listed
	Failed       []int     // the processes that any has found dead, in ascending order
}

// merge adds another's value. Neither the order nor a repetition matters.
func (v *Value) merge(other *Value) {
	v.Flags[0] &= other.Flags[0]
	v.Flags[1] &= other.Flags[1]
	v.Context = max(v.Context, other.Context)
	v.Acknowledged = slices.DeleteFunc(v.Acknowledged, func(proc int) bool { return !slices.Contains(other.Acknowledged, proc) })
	v.addFailed(other.Failed...)
}

func (v *Value) addFailed(procs ...int) {
	v.Failed = append(v.Failed, procs...)
	slices.Sort(v.Failed)
	v.Failed = slices.Compact(v.Failed)
}

// An encoded Value is three words, the number of Acknowledged, and both lists.
const valueHead = 3*8 + 4

func maxValue(size int) int { return valueHead + 2*4*size }

func (v *Value) encode() (b []byte) {
	le := binary.LittleEndian
	for _, word := range []uint64{v.Flags[0], v.Flags[1], v.Context} {
		b = le.AppendUint64(b, word)
	}
	for _, n := range slices.Concat([]int{len(v.Acknowledged)}, v.Acknowledged, v.Failed) {
		b = le.AppendUint32(b, uint32(n))
	}
	return b
}

var errBadValue = errors.New("a value that is malformed")

func decodeValue(b []byte, size int) (*Value, error) {
	if len(b) < valueHead || len(b)%4 != 0 {
		return nil, errBadValue
	}
	le := binary.LittleEndian
	var procs []int
	for word := range slices.Chunk(b[valueHead:], 4) {
		if procs = append(procs, int(le.Uint32(word))); procs[len(procs)-1] >= size {
			return nil, errBadValue
		}
	}
	n := int(le.Uint32(b[valueHead-4:]))
	if n > len(procs) {
		return nil, errBadValue
	}
	return &Value{
		Flags: [2]uint64{le.Uint64(b), le.Uint64(b[8:])}, Context: le.Uint64(b[16:]),
		Acknowledged: procs[:n:n], Failed: procs[n:],
	}, nil
}
