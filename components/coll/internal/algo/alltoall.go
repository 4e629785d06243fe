package algo

import "github.com/ompi-go/ompi-go/framework/coll"

// AlltoallDirect exchanges with Requests ranks at a time. It takes the v and w
// forms too, and intercommunicators if Requests is 0.
func AlltoallDirect(b *coll.Builder, c *coll.Call, t Tuning) {
	input, cut := c.Input(), sendBlocks(c)
	if c.InPlace {
		input = b.Temp(input.Len)
		b.Copy(input, c.Input())
	}
	exchangeAll(b, c, t.Requests, func(peer int) coll.Range { return cut.one(input, peer) })
}

// exchangeAll sends block(peer) to each peer and receives that peer's block of
// the output. Each rank starts at another peer, so that none is swamped.
//
// A window counts only the distances at which something moves. Ranks may thus
// cut theirs differently, but all go through the distances in one order.
func exchangeAll(b *coll.Builder, c *coll.Call, window int, block func(peer int) coll.Range) {
	n, cut, output := c.Peers(), recvBlocks(c), c.Output()
	if window <= 0 {
		window = n
	}
	next := 1
	if c.Inter() {
		next = 0
	}
	for next < n {
		first := next
		for open := 0; next < n && open < window; next++ {
			from := mod(c.Rank-next, n)
			if recvBlock(b, c, from, cut.one(output, from)) || window < n && travels(c, block(mod(c.Rank+next, n))) {
				open++
			}
		}
		for distance := first; distance < next; distance++ {
			to := mod(c.Rank+distance, n)
			sendBlock(b, c, to, block(to))
		}
		if next < n {
			b.Wait()
		}
	}
	if !c.Inter() && !c.InPlace {
		b.Copy(cut.one(output, c.Rank), block(c.Rank))
	}
}

// inPlaceRoom is how much an exchange in place saves at a time, unless one block is more.
const inPlaceRoom = 256 << 10

// AlltoallPairwise exchanges with one rank at a time. In place it takes as many
// pairs at once as fit a bounded room. It takes the v and w forms too.
func AlltoallPairwise(b *coll.Builder, c *coll.Call, _ Tuning) {
	if !c.InPlace {
		AlltoallDirect(b, c, Tuning{Requests: 1})
		return
	}
	cut, data := recvBlocks(c), c.Output()
	room, used := b.Temp(max(cut.largest(), min(data.Len-cut.one(data, c.Rank).Len, inPlaceRoom))), 0
	for round := range c.Size {
		peer := mod(round-c.Rank, c.Size)
		block := cut.one(data, peer)
		if peer == c.Rank || !travels(c, block) {
			continue
		}
		if used+block.Len > room.Len {
			b.Wait()
			used = 0
		}
		saved := room.Slice(used, used+block.Len)
		used += block.Len
		b.Copy(saved, block)
		b.Recv(peer, block)
		b.Send(peer, saved)
	}
}

// AlltoallBruck takes log n rounds: in each, the blocks whose distance to go has
// that round's bit set move on by it.
func AlltoallBruck(b *coll.Builder, c *coll.Call, _ Tuning) {
	n, size, input := c.Size, c.Bytes, c.Input()
	byDistance := b.Temp(n * size)
	b.Copy(byDistance.Slice(0, (n-c.Rank)*size), input.Slice(c.Rank*size, n*size))
	b.Copy(byDistance.Slice((n-c.Rank)*size, n*size), input.Slice(0, c.Rank*size))

	outgoing, incoming := b.Temp(n/2*size), b.Temp(n/2*size)
	for bit := 1; bit < n; bit *= 2 {
		// The blocks that move come in runs of bit, and the last run may be short.
		run, runs, rest := bit*size, n/(2*bit), max(n%(2*bit)-bit, 0)*size
		eachRun := func(message coll.Range, move func(spread, packed coll.Range)) {
			b.Loop(runs, func() { move(byDistance.Block(1, run).Advancing(2*run), message.Block(0, run).Advancing(run)) })
			move(byDistance.Slice(n*size-rest, n*size), message.Slice(runs*run, runs*run+rest))
		}
		moved := runs*run + rest
		eachRun(outgoing, func(spread, packed coll.Range) { b.Copy(packed, spread) })
		b.Exchange(mod(c.Rank+bit, n), outgoing.Slice(0, moved), mod(c.Rank-bit, n), incoming.Slice(0, moved))
		eachRun(incoming, b.Copy)
	}

	// Block i has come from i ranks behind.
	unwind := func(first, count int) {
		b.Loop(count, func() {
			b.Copy(c.Output().Block(mod(c.Rank-first, n), size).Advancing(-size), byDistance.Block(first, size).Advancing(size))
		})
	}
	unwind(0, c.Rank+1)
	unwind(c.Rank+1, n-c.Rank-1)
}
