package algo

import (
	"iter"
	"slices"

	"github.com/ompi-go/ompi-go/framework/coll"
)

// GatherLinear has every rank send straight to the root. It takes Gatherv and intercommunicators too.
func GatherLinear(b *coll.Builder, c *coll.Call, _ Tuning) {
	if !c.IsRoot() {
		sendBlock(b, c, c.Root, c.Input())
		return
	}
	cut, output := recvBlocks(c), c.Output()
	for peer := range others(c) {
		recvBlock(b, c, peer, cut.one(output, peer))
	}
	if !c.Inter() {
		b.Copy(cut.one(output, c.Rank), c.Input())
	}
}

// GatherOnRequest has the root ask each rank in turn, so that no block arrives before it has a place.
func GatherOnRequest(b *coll.Builder, c *coll.Call, _ Tuning) {
	if !c.IsRoot() {
		b.Recv(c.Root, nothing)
		b.Wait()
		b.Send(c.Root, c.Input())
		return
	}
	cut, output := recvBlocks(c), c.Output()
	b.Copy(cut.one(output, c.Rank), c.Input())
	for peer := range others(c) {
		b.Exchange(peer, nothing, peer, cut.one(output, peer))
	}
}

// GatherBinomial collects each subtree's blocks at its top.
func GatherBinomial(b *coll.Builder, c *coll.Call, t Tuning) {
	node, cut := Shape(Binomial).tree(c, c.Root, t), recvBlocks(c)
	at := store(b, c, node, c.Output(), c.Input())
	for _, child := range node.children {
		for from, to := range cut.around(child.top, child.size) {
			b.Recv(child.top, at(from, to))
		}
	}
	b.Copy(at(c.Rank, c.Rank+1), c.Input())
	if node.parent != coll.NoRank {
		b.Wait()
		for from, to := range cut.around(node.top, node.size) {
			b.Send(node.parent, at(from, to))
		}
	}
}

// ScatterLinear has the root send straight to Requests ranks at a time. It takes
// Scatterv and intercommunicators too.
func ScatterLinear(b *coll.Builder, c *coll.Call, t Tuning) {
	if !c.IsRoot() {
		recvBlock(b, c, c.Root, c.Output())
		return
	}
	cut, input, started := sendBlocks(c), c.Input(), 0
	for peer := range others(c) {
		sendBlock(b, c, peer, cut.one(input, peer))
		if started++; t.Requests > 0 && started%t.Requests == 0 {
			b.Wait()
		}
	}
	if !c.Inter() && !c.InPlace {
		b.Copy(c.Output(), cut.one(input, c.Rank))
	}
}

// ScatterBinomial sends each subtree's blocks to its top.
func ScatterBinomial(b *coll.Builder, c *coll.Call, t Tuning) {
	node := Shape(Binomial).tree(c, c.Root, t)
	at := store(b, c, node, c.Input(), c.Output())
	scatterDown(b, node, sendBlocks(c), at)
	if !c.InPlace {
		b.Copy(c.Output(), at(c.Rank, c.Rank+1))
	}
}

func scatterDown(b *coll.Builder, node tree, cut blocks, at func(from, to int) coll.Range) {
	if node.parent != coll.NoRank {
		for from, to := range cut.around(node.top, node.size) {
			b.Recv(node.parent, at(from, to))
		}
		b.Wait()
	}
	for _, child := range slices.Backward(node.children) {
		for from, to := range cut.around(child.top, child.size) {
			b.Send(child.top, at(from, to))
		}
	}
}

// store returns where a rank keeps the blocks of its subtree: the root in all,
// a leaf in own, and any other in Temp.
func store(b *coll.Builder, c *coll.Call, node tree, all, own coll.Range) func(from, to int) coll.Range {
	room, first := own, c.Rank
	switch {
	case node.parent == coll.NoRank:
		room, first = all, 0
	case node.size > 1:
		room = b.Temp(node.size * c.Bytes)
	}
	return func(from, to int) coll.Range {
		place := mod(from-first, c.Size)
		return room.Slice(place*c.Bytes, (place+to-from)*c.Bytes)
	}
}

// others yields every peer but this rank itself.
func others(c *coll.Call) iter.Seq[int] {
	return func(yield func(int) bool) {
		for peer := range c.Peers() {
			if (c.Inter() || peer != c.Rank) && !yield(peer) {
				return
			}
		}
	}
}
