package algo

import "github.com/ompi-go/ompi-go/framework/coll"

// The algorithms of this file take Allgather and Allgatherv.

// AllgatherLinear gathers at rank 0, and broadcasts down a binomial tree.
func AllgatherLinear(b *coll.Builder, c *coll.Call, t Tuning) {
	if c.Rank == 0 {
		cut, output := placeOwn(b, c), c.Output()
		for peer := range others(c) {
			b.Recv(peer, cut.one(output, peer))
		}
	} else {
		b.Send(0, c.Input())
	}
	b.Wait()
	bcastDown(b, Shape(Binomial).tree(c, 0, t), c.Output(), t.Segment)
}

// AllgatherDirect sends this rank's block straight to every other. It takes intercommunicators too.
func AllgatherDirect(b *coll.Builder, c *coll.Call, t Tuning) {
	input := c.Input()
	exchangeAll(b, c, t.Requests, func(int) coll.Range { return input })
}

// AllgatherRing passes the blocks round a ring.
func AllgatherRing(b *coll.Builder, c *coll.Call, _ Tuning) {
	circulate(b, c, c.Output(), placeOwn(b, c), coll.NoRank)
}

// AllgatherBruck doubles the blocks that each rank holds in each round.
func AllgatherBruck(b *coll.Builder, c *coll.Call, _ Tuning) {
	disseminate(b, c, c.Output(), placeOwn(b, c), coll.NoRank)
}

// AllgatherDoubling swaps all that is held along each edge of a hypercube.
func AllgatherDoubling(b *coll.Builder, c *coll.Call, _ Tuning) {
	f, result := newFold(c, 0), c.Output()
	if f.sitsOut {
		b.Send(f.partner, c.Input())
		b.Wait()
		f.leave(b, result)
		return
	}
	cut := placeOwn(b, c)
	if f.partner != coll.NoRank {
		b.Recv(f.partner, cut.one(result, f.partner))
		b.Wait()
	}
	for bit := 1; bit < f.corners; bit *= 2 {
		heldBy := func(corner int) coll.Range {
			first := corner &^ (bit - 1)
			return cut.span(result, f.first(first), f.first(first+bit))
		}
		b.Exchange(f.across(bit), heldBy(f.corner), f.across(bit), heldBy(f.corner^bit))
	}
	f.leave(b, result)
}

// placeOwn copies this rank's block to its place in the output.
func placeOwn(b *coll.Builder, c *coll.Call) blocks {
	cut := recvBlocks(c)
	b.Copy(cut.one(c.Output(), c.Rank), c.Input())
	return cut
}

// circulate passes each rank's block of data round a ring. Nothing is sent to
// the rank complete, which has it all already.
func circulate(b *coll.Builder, c *coll.Call, data coll.Range, cut blocks, complete int) {
	next, previous := mod(c.Rank+1, c.Size), mod(c.Rank-1, c.Size)
	for step := range c.Size - 1 {
		if c.Rank != complete {
			b.Recv(previous, cut.one(data, mod(previous-step, c.Size)))
		}
		if next != complete {
			b.Send(next, cut.one(data, mod(c.Rank-step, c.Size)))
		}
		b.Wait()
	}
}

// disseminate does the work of circulate in log n rounds, as Bruck does. A run
// of blocks that goes round the end takes two messages, which spares rotating the data.
func disseminate(b *coll.Builder, c *coll.Call, data coll.Range, cut blocks, complete int) {
	for held := 1; held < c.Size; held *= 2 {
		count := min(held, c.Size-held)
		ahead, behind := mod(c.Rank+held, c.Size), mod(c.Rank-held, c.Size)
		if c.Rank != complete {
			for from, to := range cut.around(ahead, count) {
				b.Recv(ahead, cut.span(data, from, to))
			}
		}
		if behind != complete {
			for from, to := range cut.around(c.Rank, count) {
				b.Send(behind, cut.span(data, from, to))
			}
		}
		b.Wait()
	}
}
