package algo

import "github.com/ompi-go/ompi-go/framework/coll"

// Neighbors does any neighbourhood operation, with one message along each edge.
func Neighbors(b *coll.Builder, c *coll.Call, _ Tuning) {
	output, cut := c.Output(), blocksOf(c.RecvCounts, len(c.Sources), c.RemoteBytes)
	for i, peer := range c.Sources {
		if peer != coll.NoRank {
			b.Recv(peer, cut.one(output, i))
		}
	}
	input, cut := c.Input(), blocksOf(c.SendCounts, len(c.Destinations), c.Bytes)
	for i := range c.Destinations {
		if c.Cartesian {
			i ^= 1 // a rank that is both below and above first receives what is sent up
		}
		block := input
		if c.Op != coll.NeighborAllgather && c.Op != coll.NeighborAllgatherv {
			block = cut.one(input, i)
		}
		if peer := c.Destinations[i]; peer != coll.NoRank {
			b.Send(peer, block)
		}
	}
}
