package algo

import (
	"slices"

	"github.com/ompi-go/ompi-go/framework/coll"
)

// BcastTree passes the data down a tree, in segments.
func BcastTree(shape Shape) Algorithm {
	return func(b *coll.Builder, c *coll.Call, t Tuning) {
		bcastDown(b, shape.tree(c, c.Root, t), c.Recv(), t.Segment)
	}
}

// bcastDown receives each segment while it passes on the one before.
func bcastDown(b *coll.Builder, node tree, data coll.Range, segmentSize int) {
	take := func(s segment) {
		if node.parent != coll.NoRank {
			b.Recv(node.parent, s.of(data))
		}
	}
	pass := func(s segment) {
		for _, child := range slices.Backward(node.children) { // the deepest first
			b.Send(child.top, s.of(data))
		}
	}
	cut := segments(data.Len, segmentSize, 1)
	if node.parent != coll.NoRank {
		take(cut.at(0))
		b.Wait()
	}
	turn := func(next, held segment) {
		take(next)
		pass(held)
		b.Wait()
	}
	if cut.full > 0 {
		b.Loop(cut.full-1, func() { turn(cut.from(1), cut.from(0)) })
		turn(cut.at(cut.full), cut.at(cut.full-1))
	}
	pass(cut.at(cut.full))
}

// BcastScatterAllgather scatters the data, and then gathers it everywhere in log n rounds.
func BcastScatterAllgather(b *coll.Builder, c *coll.Call, _ Tuning) {
	disseminate(b, c, c.Recv(), scatterInPlace(b, c), c.Root)
}

// BcastScatterRing scatters the data, and then passes the pieces round a ring.
func BcastScatterRing(b *coll.Builder, c *coll.Call, _ Tuning) {
	circulate(b, c, c.Recv(), scatterInPlace(b, c), c.Root)
}

// scatterInPlace gives each rank its own block of the root's Recv.
func scatterInPlace(b *coll.Builder, c *coll.Call) blocks {
	cut := evenly(c.Bytes, c.Size, 1)
	scatterDown(b, Shape(Binomial).tree(c, c.Root, Tuning{}), cut, func(from, to int) coll.Range {
		return cut.span(c.Recv(), from, to)
	})
	b.Wait()
	return cut
}
