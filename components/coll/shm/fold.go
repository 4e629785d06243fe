package shm

import (
	"math/bits"

	"github.com/ompi-go/ompi-go/components/coll/internal/algo"
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/overlay"
)

// A reduction groups its operands by one tree, through the segment and by messages, so its bits
// do not change when the segment comes into use. The first members pair up until a power of two
// is left, and then neighbours are reduced, level by level.

// scratch is memory that grows to what is asked of it.
type scratch []byte

func (s *scratch) room(n int) datatype.Data {
	if len(*s) < n {
		*s = overlay.Aligned(max(n, 2*len(*s)))
	}
	return datatype.Bytes((*s)[:n])
}

// fold reduces the members' operands into dst, which may be own. The others' start where theirs says.
func (t *team) fold(dst, own datatype.Data, theirs func(t *team, member int) []byte) error {
	n, kernel := own.Len(), &t.args.Kernel
	if n == 0 {
		return nil
	}
	operand := func(member int) datatype.Data {
		if member == t.rank {
			return own
		}
		return datatype.Bytes(theirs(t, member)).Slice(0, n)
	}
	if t.size == 2 {
		return kernel.Apply(dst, operand(0), operand(1))
	}

	// lefts holds the subtrees that wait for their right halves, each in the scratch of its index.
	var lefts [maxLevels]datatype.Data
	waiting, corners := 0, 1<<(bits.Len(uint(t.size))-1)
	for corner, member := 0, 0; corner < corners; corner, member = corner+1, member+1 {
		merges := bits.TrailingZeros(^uint(corner))
		if corner < t.size-corners {
			lefts[waiting] = operand(member)
			waiting, member, merges = waiting+1, member+1, merges+1
		}
		right := operand(member)
		for ; merges > 0; merges-- {
			// The result takes the place of the right half, which spares a user's operator a copy.
			result := dst
			if waiting > 1 || corner < corners-1 {
				result = t.partials[waiting].room(n)
			}
			if err := kernel.Apply(result, lefts[waiting-1], right); err != nil {
				return err
			}
			t.partials[waiting-1], t.partials[waiting] = t.partials[waiting], t.partials[waiting-1]
			right, waiting = result, waiting-1
		}
		lefts[waiting] = right
		waiting++
	}
	return nil
}

// longReduction is the size from which an allreduce by messages is cut into blocks.
const longReduction = 16 << 10

// byMessages returns the schedule of a reduction while there is no segment.
// For two ranks there is none: any component gives the same bits.
func byMessages(call *coll.Call) coll.Schedule {
	var algorithm algo.Algorithm
	switch long := call.Bytes >= longReduction; {
	case call.Size == 2 || !call.Op.Reduces():
		return coll.Schedule{}
	case call.Op == coll.Allreduce && long:
		algorithm = algo.AllreduceRabenseifner
	case call.Op == coll.Allreduce:
		algorithm = algo.AllreduceDoubling
	case call.Op == coll.Reduce: // at any size, so that it ends even if the ranks disagree on that
		algorithm = algo.ReduceHypercube
	case call.Op == coll.Scan, call.Op == coll.Exscan:
		algorithm = algo.ScanDoubling
	default:
		algorithm = algo.ReduceScatterButterfly
	}
	return algorithm.Plan("", call, algo.Tuning{}).Schedule
}
