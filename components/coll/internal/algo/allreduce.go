package algo

import (
	"slices"

	"github.com/ompi-go/ompi-go/framework/coll"
)

// AllreduceTree reduces up a tree to rank 0, and broadcasts down it.
func AllreduceTree(shape Shape) Algorithm {
	return func(b *coll.Builder, c *coll.Call, t Tuning) {
		node := shape.tree(c, 0, t)
		reduceUp(b, c, node, c.Output(), t.Segment)
		bcastDown(b, node, c.Output(), t.Segment)
	}
}

// AllreduceDoubling exchanges the whole vector along each edge of a hypercube.
// Both ends put the lower ranks on the left, and so get the same bits.
func AllreduceDoubling(b *coll.Builder, c *coll.Call, _ Tuning) {
	f, m, result := newFold(c, 0), combiner{b: b}, c.Output()
	mine := f.enter(&m, c, result)
	if !f.sitsOut {
		for bit := 1; bit < f.corners; bit *= 2 {
			m.trade(result, mine, mine, f.across(bit), f.corner&bit == 0)
			mine = result
		}
		b.Copy(result, mine)
	}
	f.leave(b, result)
}

// AllreduceRabenseifner reduces a block on each rank by recursive halving, and
// then gathers the blocks everywhere by recursive doubling.
func AllreduceRabenseifner(b *coll.Builder, c *coll.Call, _ Tuning) {
	f, result := newFold(c, 0), c.Output()
	for _, round := range slices.Backward(scatterReduced(b, c, f, result)) {
		peer := f.across(round.bit)
		b.Exchange(peer, round.kept.of(result), peer, round.gone.of(result))
	}
	f.leave(b, result)
}

// AllreduceRing reduces a block on each rank round a ring, and then passes the
// blocks round it. With a Segment, it takes the vector in pieces whose blocks
// are of that size. It needs a commutative operator.
func AllreduceRing(b *coll.Builder, c *coll.Call, t Tuning) {
	m := combiner{b: b}
	pieces := segments(c.Bytes, min(t.Segment, c.Bytes)*c.Size, c.Grain)
	pieces.each(b, func(s segment) {
		cut, result := evenly(s.size, c.Size, c.Grain), s.of(c.Output())
		m.landing(cut.one(result, 0), cut.one(s.of(c.Input()), 0)) // one scratch for all: the first block is the largest
		mine := reduceRound(&m, c, s.of(c.Input()), cut, func(block int) coll.Range { return cut.one(result, block) })
		b.Copy(cut.one(result, c.Rank), mine)
		circulate(b, c, result, cut, coll.NoRank)
	})
}

// reduceRound sends each block of input once round the ring, to end at its own
// rank, and returns where this rank's is. Partial results are put at place(block).
func reduceRound(m *combiner, c *coll.Call, input coll.Range, cut blocks, place func(block int) coll.Range) coll.Range {
	next, previous := mod(c.Rank+1, c.Size), mod(c.Rank-1, c.Size)
	partial := cut.one(input, previous)
	for step := range c.Size - 1 {
		block := mod(c.Rank-2-step, c.Size)
		mine, dst := cut.one(input, block), place(block)
		theirs := m.landing(dst, mine)
		m.b.Exchange(next, partial, previous, theirs)
		m.b.Reduce(dst, theirs, mine)
		partial = dst
	}
	return partial
}
