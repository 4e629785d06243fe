package algo

import "github.com/ompi-go/ompi-go/framework/coll"

// ReduceScatterTree reduces up a tree to rank 0, which sends each rank its block.
func ReduceScatterTree(shape Shape) Algorithm {
	return func(b *coll.Builder, c *coll.Call, t Tuning) {
		var result coll.Range
		if c.Rank == 0 {
			result = b.Temp(c.Input().Len)
		}
		reduceUp(b, c, shape.tree(c, 0, t), result, t.Segment)
		if c.Rank != 0 {
			b.Recv(0, c.Output())
			return
		}
		cut := recvBlocks(c)
		for peer := 1; peer < c.Size; peer++ {
			b.Send(peer, cut.one(result, peer))
		}
		b.Copy(c.Output(), cut.one(result, 0))
	}
}

// ReduceScatterHalving is recursive halving, far ranks first. It needs a commutative operator.
func ReduceScatterHalving(b *coll.Builder, c *coll.Call, _ Tuning) { halveAndDeliver(b, c, false) }

// ReduceScatterButterfly is recursive halving, near ranks first, which keeps
// rank order at the cost of one more message.
func ReduceScatterButterfly(b *coll.Builder, c *coll.Call, _ Tuning) { halveAndDeliver(b, c, true) }

func halveAndDeliver(b *coll.Builder, c *coll.Call, nearFirst bool) {
	f, m, cut := newFold(c, 0), combiner{b: b}, recvBlocks(c)
	// This corner is left with that one's block, and that one with this one's.
	mirror := f.corner
	if nearFirst {
		mirror = f.reversed(mirror)
	}
	if f.sitsOut {
		f.enter(&m, c, nothing)
		b.Recv(f.holder(mirror), c.Output())
		return
	}
	work := b.Temp(c.Input().Len)
	offset := func(corner int) int { return cut.offset(f.first(corner)) }
	result, _ := f.halve(&m, f.enter(&m, c, work), work, offset, nearFirst)
	if mirror != f.corner {
		b.Recv(f.holder(mirror), c.Output())
	}
	for owner := f.first(mirror); owner < f.first(mirror+1); owner++ {
		block := result.Slice(cut.offset(owner)-offset(mirror), cut.offset(owner+1)-offset(mirror))
		if owner == c.Rank {
			b.Copy(c.Output(), block)
		} else {
			b.Send(owner, block)
		}
	}
}

// ReduceScatterRing sends each block once round a ring. It needs a commutative operator.
func ReduceScatterRing(b *coll.Builder, c *coll.Call, _ Tuning) {
	cut := recvBlocks(c)
	var filling, sending coll.Range
	if c.InPlace || c.Size > 2 {
		filling, sending = b.Temp(cut.largest()), b.Temp(cut.largest())
	}
	result := reduceRound(&combiner{b: b}, c, c.Input(), cut, func(block int) coll.Range {
		if block == c.Rank && !c.InPlace {
			return c.Output()
		}
		filling, sending = sending, filling
		return filling.Slice(0, cut.offset(block+1)-cut.offset(block))
	})
	b.Copy(c.Output(), result)
}
