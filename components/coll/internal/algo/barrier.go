package algo

import "github.com/ompi-go/ompi-go/framework/coll"

// BarrierDissemination signals the rank 1, 2, 4 and so on places ahead.
func BarrierDissemination(b *coll.Builder, c *coll.Call, _ Tuning) {
	for distance := 1; distance < c.Size; distance *= 2 {
		b.Exchange(mod(c.Rank+distance, c.Size), nothing, mod(c.Rank-distance, c.Size), nothing)
	}
}

// BarrierDoubleRing sends a token twice round a ring: to count the ranks, and to release them.
func BarrierDoubleRing(b *coll.Builder, c *coll.Call, _ Tuning) {
	if c.Size == 1 {
		return
	}
	next, previous := mod(c.Rank+1, c.Size), mod(c.Rank-1, c.Size)
	b.Loop(2, func() {
		if c.Rank == 0 {
			b.Exchange(next, nothing, previous, nothing)
			return
		}
		b.Recv(previous, nothing)
		b.Wait()
		b.Send(next, nothing)
	})
}
