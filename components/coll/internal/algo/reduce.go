package algo

import (
	"slices"

	"github.com/ompi-go/ompi-go/framework/coll"
)

// ReduceTree reduces up a tree, in segments.
func ReduceTree(shape Shape) Algorithm {
	return func(b *coll.Builder, c *coll.Call, t Tuning) {
		if c.Commutative || c.Root == 0 {
			reduceUp(b, c, shape.tree(c, c.Root, t), c.Output(), t.Segment)
			return
		}
		// Only a tree from rank 0 is in rank order.
		var result coll.Range
		if c.Rank == 0 {
			result = b.Temp(c.Bytes)
		}
		reduceUp(b, c, shape.tree(c, 0, t), result, t.Segment)
		switch c.Rank {
		case 0:
			b.Send(c.Root, result)
		case c.Root:
			b.Wait()
			b.Recv(0, c.Output())
		}
	}
}

// reduceUp reduces the inputs into result at the root. A segment's send to the
// parent overlaps the first receive of the next.
func reduceUp(b *coll.Builder, c *coll.Call, node tree, result coll.Range, segmentSize int) {
	input := c.Input()
	cut := segments(input.Len, segmentSize, c.Grain)
	switch {
	case node.parent == coll.NoRank:
		m := combiner{b: b}
		cut.each(b, func(s segment) {
			mine := s.of(input)
			for _, child := range node.children {
				m.absorb(s.of(result), mine, child.top, true)
				mine = s.of(result)
			}
			b.Copy(s.of(result), mine)
		})
	case len(node.children) == 0:
		cut.each(b, func(s segment) {
			b.Send(node.parent, s.of(input))
			b.Wait()
		})
	default:
		partials, landings := b.Temp(cut.size), b.Temp(cut.size)
		cut.each(b, func(s segment) {
			mine, partial, theirs := s.of(input), partials.Slice(0, s.size), landings.Slice(0, s.size)
			for _, child := range node.children {
				b.Recv(child.top, theirs)
				b.Wait()
				b.Reduce(partial, mine, theirs)
				mine = partial
			}
			b.Send(node.parent, partial)
		})
	}
}

// ReduceHypercube reduces the whole vector along the edges of a hypercube, towards the root. It groups
// the operands as AllreduceDoubling, both Rabenseifners and ReduceScatterButterfly do, and gives the same bits.
func ReduceHypercube(b *coll.Builder, c *coll.Call, _ Tuning) {
	f, m, work := newFold(c, c.Root), combiner{b: b}, c.Output()
	toRoot := f.corner ^ f.cornerOf(c.Root)
	if !c.IsRoot() && !f.sitsOut && (f.partner != coll.NoRank || toRoot&1 == 0) {
		work = b.Temp(c.Bytes)
	}
	mine := f.enter(&m, c, work)
	if f.sitsOut {
		return
	}
	for bit := 1; bit < f.corners; bit *= 2 {
		if toRoot&bit != 0 {
			b.Send(f.across(bit), mine)
			return
		}
		m.absorb(work, mine, f.across(bit), f.corner&bit == 0)
		mine = work
	}
	b.Copy(work, mine)
}

// ReduceRabenseifner reduces a block on each rank by recursive halving, and
// then gathers the blocks back along the same edges.
func ReduceRabenseifner(b *coll.Builder, c *coll.Call, _ Tuning) {
	f, work := newFold(c, c.Root), c.Output()
	if !c.IsRoot() && !f.sitsOut {
		work = b.Temp(c.Bytes)
	}
	for _, round := range slices.Backward(scatterReduced(b, c, f, work)) {
		if (f.corner^f.cornerOf(c.Root))&round.bit != 0 {
			b.Wait()
			b.Send(f.across(round.bit), round.kept.of(work))
			return
		}
		b.Recv(f.across(round.bit), round.gone.of(work))
	}
}

// scatterReduced leaves each corner with a block of the result, at its place in work.
func scatterReduced(b *coll.Builder, c *coll.Call, f fold, work coll.Range) []halving {
	m := combiner{b: b}
	mine := f.enter(&m, c, work)
	if f.sitsOut {
		return nil
	}
	if f.corners == 1 {
		b.Copy(work, mine)
	}
	_, rounds := f.halve(&m, mine, work, evenly(c.Bytes, f.corners, c.Grain).offset, true)
	return rounds
}
