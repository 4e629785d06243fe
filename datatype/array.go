package datatype

import (
	"slices"

	"github.com/ompi-go/ompi-go/mpierr"
)

// Order says how a multidimensional array is laid out.
type Order int

// The array orders.
const (
	OrderC       Order = iota // the last index varies fastest, as in Go
	OrderFortran              // the first index varies fastest
)

// Distribution says how [Darray] deals one dimension out to processes.
type Distribution int

// The distributions.
const (
	DistributeNone   Distribution = iota // not divided
	DistributeBlock                      // one block each
	DistributeCyclic                     // blocks in turn
)

// DefaultDarg asks [Darray] for the usual block length: an even share for
// DistributeBlock, and 1 for DistributeCyclic.
const DefaultDarg = 0

// Subarray returns the part of an array of base, with the given sizes, that has
// subsizes[d] items from index starts[d] in each dimension d. Its extent is that
// of the whole array.
func Subarray(sizes, subsizes, starts []int, order Order, base *Type) (*Type, error) {
	dims := len(sizes)
	c := call(CombinerSubarray, slices.Concat([]int{dims}, sizes, subsizes, starts, []int{int(order)}), nil, base)
	if len(subsizes) != dims || len(starts) != dims {
		return nil, c.fail(mpierr.Arg, "%d sizes, %d subsizes and %d starts; give one of each for every dimension",
			dims, len(subsizes), len(starts))
	}
	cuts := make([]cut, dims)
	for d, size := range sizes {
		if size < 0 || subsizes[d] < 0 || starts[d] < 0 || starts[d] > size-subsizes[d] {
			return nil, c.fail(mpierr.Arg, "in dimension %d, %d items from index %d do not fit a size of %d",
				d, subsizes[d], starts[d], size)
		}
		cuts[d] = cut{size: size, first: starts[d], tail: subsizes[d]}
	}
	return c.deriveArray(cuts, order)
}

// Darray returns the part of an array of base, with the global sizes gsizes, that
// falls to one of size processes. They form a grid with the sides psizes, ranked
// in C order. Dimension d is dealt out as distribs[d] says, in blocks of dargs[d]
// items. The extent is that of the whole array.
func Darray(size, rank int, gsizes []int, distribs []Distribution, dargs, psizes []int, order Order, base *Type) (*Type, error) {
	dims := len(gsizes)
	c := call(CombinerDarray, slices.Concat([]int{size, rank, dims}, gsizes, convert[int](distribs), dargs, psizes, []int{int(order)}), nil, base)
	if len(distribs) != dims || len(dargs) != dims || len(psizes) != dims {
		return nil, c.fail(mpierr.Arg, "%d sizes, %d distributions, %d block lengths and %d grid sides; give one of each for every dimension",
			dims, len(distribs), len(dargs), len(psizes))
	}
	if rank < 0 || rank >= size {
		return nil, c.fail(mpierr.Rank, "rank %d is not one of %d processes", rank, size)
	}
	cuts := make([]cut, dims)
	rest := size // processes in the dimensions after d
	for d, procs := range psizes {
		if procs < 1 || rest%procs != 0 || d == dims-1 && rest != procs {
			return nil, c.fail(mpierr.Arg, "a grid with the sides %v does not hold %d processes", slices.Clone(psizes), size)
		}
		rest /= procs
		blocklen, err := c.dealtBlock(d, gsizes[d], distribs[d], dargs[d], procs)
		if err != nil {
			return nil, err
		}
		cuts[d] = deal(gsizes[d], blocklen, procs, rank/rest%procs)
	}
	return c.deriveArray(cuts, order)
}

// dealtBlock returns the block length with which a cyclic distribution of
// dimension d equals the one asked for.
func (c *Contents) dealtBlock(d, size int, how Distribution, darg, procs int) (int, error) {
	if size < 0 {
		return 0, c.fail(mpierr.Arg, "dimension %d has the size %d", d, size)
	}
	share := (max(size, 1)-1)/procs + 1
	switch {
	case how == DistributeNone && procs != 1:
		return 0, c.fail(mpierr.Arg, "dimension %d is not distributed, so its grid side must be 1, not %d", d, procs)
	case how == DistributeNone, how == DistributeBlock && darg == DefaultDarg:
		return share, nil
	case how != DistributeBlock && how != DistributeCyclic:
		return 0, c.fail(mpierr.Arg, "dimension %d has the unknown distribution %d", d, how)
	case darg < 0:
		return 0, c.fail(mpierr.Arg, "dimension %d has the block length %d", d, darg)
	case how == DistributeBlock && darg < share:
		return 0, c.fail(mpierr.Arg, "in dimension %d, %d blocks of %d do not cover %d items", d, procs, darg, size)
	}
	return max(darg, 1), nil
}

// cut selects indices from one dimension of an array: blocks runs of blocklen,
// period apart from first on, and then one more run of tail.
type cut struct{ size, first, blocks, blocklen, period, tail int }

// deal returns the share of process coord when size items go to procs processes
// in turn, blocklen at a time.
func deal(size, blocklen, procs, coord int) cut {
	full := size / blocklen
	c := cut{size: size, blocks: full / procs, blocklen: blocklen}
	if coord > full {
		return c
	}
	c.first = coord * blocklen
	if procs <= full {
		c.period = procs * blocklen
	}
	switch {
	case coord < full%procs:
		c.blocks++
	case coord == full%procs:
		c.tail = size % blocklen
	}
	return c
}

// deriveArray applies a cut to each dimension, from the fastest to the slowest.
func (c *Contents) deriveArray(cuts []cut, order Order) (*Type, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	switch {
	case len(cuts) == 0:
		return nil, c.fail(mpierr.Arg, "the array has no dimensions")
	case order == OrderC:
		slices.Reverse(cuts)
	case order != OrderFortran:
		return nil, c.fail(mpierr.Arg, "order %d is neither OrderC nor OrderFortran", order)
	}
	part, step := c.Types[0].shape, c.Types[0].extent
	for _, cut := range cuts {
		var b builder
		b.overflow = part.overflow
		whole := b.mul(cut.size, step) // if this fits, so does every offset below it
		block := part.repeated(cut.blocklen, step, 0)
		b.block(&block, cut.blocks, cut.period*step, cut.first*step)
		b.block(&part, cut.tail, step, (cut.first+cut.blocks*cut.period)*step)
		selected := b.finish()
		part, step = selected.resized(0, whole), whole
	}
	return c.derive(part)
}

func convert[To, From ~int](from []From) []To {
	to := make([]To, len(from))
	for i, v := range from {
		to[i] = To(v)
	}
	return to
}
