package colltest

import "github.com/ompi-go/ompi-go/framework/coll"

// The Cartesian topology has a periodic dimension of all ranks, a periodic one
// of a single rank, and an open one. The graph has a double edge to the next
// rank, an edge to the third, and a loop. Small sizes make more edges coincide.
var (
	gridSteps  = []int{-1, 1, 0, 0, -1, 1}
	graphSteps = []int{1, 3, 1, 0}
)

// destination returns where the given edge leads from rank.
func (s *scenario) destination(rank, edge int) int {
	n := len(s.members)
	if !s.cartesian {
		return (rank + graphSteps[edge]) % n
	}
	to := rank + gridSteps[edge]
	if open := edge >= 4; open && (to < 0 || to >= n) {
		return coll.NoRank
	}
	return (to + n) % n
}

// source returns the rank that fills the given block of rank, and by which of its edges.
func (s *scenario) source(rank, block int) (from, edge int) {
	if s.cartesian {
		return s.destination(rank, block), block ^ 1
	}
	n := len(s.members)
	return (rank + n - graphSteps[block]%n) % n, block
}

func (s *scenario) setNeighbors(c *coll.Call) {
	degree := len(graphSteps)
	if c.Cartesian = s.cartesian; s.cartesian {
		degree = len(gridSteps)
	}
	c.Destinations = list(degree, func(edge int) int { return s.destination(c.Rank, edge) })
	c.Sources = list(degree, func(block int) int {
		from, _ := s.source(c.Rank, block)
		return from
	})
	if s.op == coll.NeighborAllgather || s.op == coll.NeighborAlltoall {
		c.Bytes, c.RemoteBytes = s.bytes, s.bytes
		return
	}
	count := func(from, edge int) int {
		if s.op == coll.NeighborAllgatherv {
			edge = 0
		}
		return s.uneven(max(from, 0), edge)
	}
	c.RecvCounts = list(degree, func(block int) int { return count(s.source(c.Rank, block)) })
	if s.op == coll.NeighborAllgatherv {
		c.Bytes = count(c.Rank, 0)
	} else {
		c.SendCounts = list(degree, func(edge int) int { return count(c.Rank, edge) })
	}
}
