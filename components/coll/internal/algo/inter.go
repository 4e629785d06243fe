package algo

import "github.com/ompi-go/ompi-go/framework/coll"

// InterBcast has the root send straight to each rank of the other group.
func InterBcast(b *coll.Builder, c *coll.Call, _ Tuning) {
	if !c.IsRoot() {
		b.Recv(c.Root, c.Recv())
		return
	}
	for peer := range c.RemoteSize {
		b.Send(peer, c.Recv())
	}
}

// InterReduce has the root reduce the other group's inputs in rank order.
func InterReduce(b *coll.Builder, c *coll.Call, _ Tuning) {
	if c.IsRoot() {
		reduceRemote(b, c, c.Output())
	} else {
		b.Send(c.Root, c.Input())
	}
}

// InterAllreduce gives each group the other's inputs, reduced.
func InterAllreduce(b *coll.Builder, c *coll.Call, _ Tuning) { reduceAcross(b, c, c.Output()) }

// InterReduceScatter gives each rank its block of the other group's inputs,
// reduced. Only its own group knows where that block is, so it gets them all.
func InterReduceScatter(b *coll.Builder, c *coll.Call, _ Tuning) {
	result := b.Temp(c.Input().Len)
	reduceAcross(b, c, result)
	b.Wait()
	b.Copy(c.Output(), recvBlocks(c).one(result, c.Rank))
}

// reduceAcross has rank 0 of each group reduce the other's inputs. Messages only
// pass between the groups, so the two swap results, and each hands out the other's.
func reduceAcross(b *coll.Builder, c *coll.Call, result coll.Range) {
	b.Send(0, c.Input())
	if c.Rank != 0 {
		b.Recv(0, result)
		return
	}
	reduceRemote(b, c, result)
	theirs := b.Temp(result.Len)
	b.Exchange(0, result, 0, theirs)
	for peer := 1; peer < c.RemoteSize; peer++ {
		b.Send(peer, theirs)
	}
}

func reduceRemote(b *coll.Builder, c *coll.Call, result coll.Range) {
	b.Recv(0, result)
	b.Wait()
	m := combiner{b: b}
	for peer := 1; peer < c.RemoteSize; peer++ {
		m.absorb(result, result, peer, true)
	}
}
