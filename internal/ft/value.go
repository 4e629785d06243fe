package ft

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/ompi-go/ompi-go/framework/proc"
)

// Value is what a member brings to an agreement, and what all take from it.
type Value struct {
	Flags        [2]uint64 // the bits that all have set
	Context      uint64    // the highest
	Acknowledged []int     // the members that all have listed
	Failed       []int     // the members that any has found dead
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

// An encoded Value is three words, the number of Acknowledged, and the names in both lists.
const (
	valueHead = 3*8 + 4
	nameSize  = 8 + 4
)

func maxValue(procs int) int { return valueHead + 2*nameSize*procs }

func (v *Value) encode(procs *proc.Table) (b []byte) {
	le := binary.LittleEndian
	for _, word := range []uint64{v.Flags[0], v.Flags[1], v.Context} {
		b = le.AppendUint64(b, word)
	}
	b = le.AppendUint32(b, uint32(len(v.Acknowledged)))
	for _, peer := range slices.Concat(v.Acknowledged, v.Failed) {
		name := procs.Name(peer)
		b = le.AppendUint32(le.AppendUint64(b, uint64(name.Job)), uint32(name.Rank))
	}
	return b
}

var errBadValue = errors.New("a value that is malformed")

func decodeValue(b []byte, procs *proc.Table) (*Value, error) {
	if len(b) < valueHead || (len(b)-valueHead)%nameSize != 0 {
		return nil, errBadValue
	}
	le := binary.LittleEndian
	var peers []int
	for name := range slices.Chunk(b[valueHead:], nameSize) {
		peer, known := procs.Peer(proc.Name{Job: proc.Job(le.Uint64(name)), Rank: int(le.Uint32(name[8:]))})
		if peers = append(peers, peer); !known {
			return nil, errBadValue
		}
	}
	n := int(le.Uint32(b[valueHead-4:]))
	if n > len(peers) {
		return nil, errBadValue
	}
	return &Value{
		Flags: [2]uint64{le.Uint64(b), le.Uint64(b[8:])}, Context: le.Uint64(b[16:]),
		Acknowledged: peers[:n:n], Failed: peers[n:],
	}, nil
}
