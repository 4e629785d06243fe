package collective

import (
	"slices"

	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/internal/core/ranks"
)

// Refusal is a component's reason for passing a call on.
type Refusal struct {
	Component, Reason string
}

// Selection says who serves an operation.
type Selection struct {
	Op                   coll.Op
	Component, Algorithm string    // empty if Err is set
	Declined             []Refusal // those that were asked before
	Err                  error
}

// Select tells how the stack would serve each operation on a communicator of the
// job's first size processes, for a blocking call with blocks of the given size
// and a commutative operator. It involves no communication.
func (rt *Runtime) Select(rank, size, bytes int) []Selection {
	c := rt.NewComm(Spec{Rank: rank, Members: ranks.Range(0, size)})
	defer c.Free()
	selections := make([]Selection, coll.NumOps)
	for op := range coll.NumOps {
		s := &selections[op]
		s.Op = op
		p, err := c.choose(c.callOf(typicalArgs(op, rank, size, bytes)), 0, &s.Declined)
		if s.Err = err; err == nil {
			s.Component, s.Algorithm = c.modules[p.module].entry.Name, p.Algorithm
		}
	}
	return selections
}

func typicalArgs(op coll.Op, rank, size, bytes int) *Args {
	a := &Args{Args: coll.Args{Op: op, Blocking: true}}
	if op.Reduces() {
		a.Grain, a.Commutative = 1, true
	}
	blocks := size
	if op.Neighborhood() {
		ring := []int{(rank + size - 1) % size, (rank + 1) % size}
		a.Neighbors, blocks = Neighbors{Sources: ring, Destinations: ring, Cartesian: true}, len(ring)
	}
	counts := slices.Repeat([]int{bytes}, blocks)
	switch op {
	case coll.Barrier:
	case coll.Alltoallv, coll.Alltoallw, coll.NeighborAlltoallv, coll.NeighborAlltoallw:
		a.SendCounts, a.RecvCounts = counts, counts
	case coll.ReduceScatter:
		a.RecvCounts = counts
	case coll.Allgatherv, coll.Gatherv, coll.NeighborAllgatherv:
		a.Bytes, a.RecvCounts = bytes, counts
	case coll.Scatterv:
		a.Bytes, a.SendCounts = bytes, counts
	case coll.NeighborAllgather, coll.NeighborAlltoall:
		a.Bytes, a.RemoteBytes = bytes, bytes
	default:
		a.Bytes = bytes
	}
	return a
}
