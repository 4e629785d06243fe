package cmpi

import (
	"math"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Arguments that describe data. A fault in one stays inside its Buffer, because only
// package mpi knows whether it counts on this rank.

func (c *call) data(address, count, dtype Word) mpi.Buffer {
	switch t := c.types.find(handle(dtype)); {
	case t != nil && address >= firstPage && count >= 0:
		return uncheckedBuffer(address, int(count), t.Type)
	case address == MPI_IN_PLACE:
		return mpi.InPlace
	case t != nil:
		return buffer(address, int(count), t.Type)
	case count == 0 && handle(dtype) == MPI_DATATYPE_NULL:
		return mpi.Buffer{}
	}
	return raw.Faulty(c.types.unknown(handle(dtype)))
}

func (c *call) root(w Word) int {
	c.notRoot = c.within.IsInter() || int(w) != c.within.Rank()
	switch {
	case w >= 0:
	case w == MPI_ROOT:
		c.notRoot = !c.within.IsInter()
		return mpi.Root
	case w == MPI_PROC_NULL:
		return mpi.ProcNull
	default:
		c.fail(mpierr.New(mpi.ErrRoot, "the root %d is negative", asGiven(w)))
	}
	return int(w)
}

// blockCount returns how many blocks a collective has on one side.
func (c *call) blockCount(neighbors int) int {
	if c.neighborly {
		return neighbors
	}
	return c.within.peerCount()
}

// outgoing and incoming read a buffer whose count is that of one of its equal blocks.
func (c *call) outgoing(address, count, dtype Word) mpi.Buffer {
	return c.data(address, count*Word(c.blockCount(c.destinations)), dtype)
}

func (c *call) incoming(address, count, dtype Word) mpi.Buffer {
	return c.data(address, count*Word(c.blockCount(c.sources)), dtype)
}

// blocks is one side of a v or w collective. In C they may lie anywhere around the
// address; here the buffer starts at the lowest and ends with the highest.
type blocks struct {
	buffer         mpi.Buffer
	counts, displs []int
	types          []*datatype.Type
}

func (c *call) outgoingv(address, counts, displs, dtype Word) blocks {
	return c.varying(address, counts, displs, dtype, c.blockCount(c.destinations))
}

func (c *call) incomingv(address, counts, displs, dtype Word) blocks {
	return c.varying(address, counts, displs, dtype, c.blockCount(c.sources))
}

func (c *call) varying(address, counts, displs, dtype Word, n int) blocks {
	if c.notRoot || address == MPI_IN_PLACE {
		return blocks{buffer: mpi.InPlace}
	}
	b := blocks{counts: c.borrowedCounts(counts, n), displs: c.borrowedCounts(displs, n)}
	if c.err != nil {
		return b
	}
	low, high := b.rebase(func(i int) (int, int) { return 0, b.counts[i] })
	if t, err := c.types.get(handle(dtype)); err == nil {
		address += Word(low * (t.upper() - t.lower()))
	}
	b.buffer = c.data(address, Word(high-low), dtype)
	return b
}

// rebase returns the bounds of all blocks, and makes the displacements count from the
// lower one. reach gives the bounds of a block, from its own displacement.
func (b *blocks) rebase(reach func(i int) (from, to int)) (low, high int) {
	low, high = math.MaxInt, math.MinInt
	for i, count := range b.counts {
		if count > 0 {
			from, to := reach(i)
			low, high = min(low, b.displs[i]+from), max(high, b.displs[i]+to)
		}
	}
	if low > high {
		return 0, 0
	}
	for i := range b.displs {
		b.displs[i] -= low
	}
	return low, high
}

func (c *call) outgoingw(address, counts, displs, types Word) blocks {
	return c.typed(address, counts, displs, types, c.blockCount(c.destinations), c.widened(cInt))
}

func (c *call) incomingw(address, counts, displs, types Word) blocks {
	return c.typed(address, counts, displs, types, c.blockCount(c.sources), c.widened(cInt))
}

// outgoingFar and incomingFar are for MPI_Neighbor_alltoallw, whose displacements are always MPI_Aint.
func (c *call) outgoingFar(address, counts, displs, types Word) blocks {
	return c.typed(address, counts, displs, types, c.destinations, cAint)
}

func (c *call) incomingFar(address, counts, displs, types Word) blocks {
	return c.typed(address, counts, displs, types, c.sources, cAint)
}

func (c *call) typed(address, counts, displs, types Word, n int, displWidth width) blocks {
	if address == MPI_IN_PLACE {
		return blocks{buffer: mpi.InPlace}
	}
	b := blocks{counts: c.counts(counts, n), displs: c.numbers(displs, n, displWidth), types: make([]*datatype.Type, n)}
	if !c.readable(types, n) {
		return b
	}
	for i, h := range c.handles(types, n) {
		if b.counts[i] == 0 {
			continue // its type may be null
		}
		t := c.dtype(Word(h))
		if t == nil {
			return b
		}
		if b.types[i] = t.Type; t.Size() == 0 {
			b.counts[i] = 0
		}
	}
	low, high := b.rebase(func(i int) (int, int) {
		_, extent := b.types[i].Extent()
		lb, span := b.types[i].TrueExtent()
		last := (b.counts[i] - 1) * extent
		return lb + min(last, 0), lb + span + max(last, 0)
	})
	b.buffer = bytesAt(address+Word(low), high-low)
	return b
}
