package mpi

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/coll"
)

// The arguments of the collectives that only move data.

func (a *arguments) barrier(c *Comm) *arguments {
	a.begin(c, coll.Barrier)
	return a
}

func (a *arguments) bcast(c *Comm, buf Buffer, root int) *arguments {
	a.sendType, a.recvType = buf.typ, buf.typ
	if a.beginRooted(c, coll.Bcast, root) != bystander {
		a.Recv = a.data(buf)
		a.Bytes = a.Recv.Len()
	}
	return a
}

func (a *arguments) gather(c *Comm, send, recv Buffer, root int) *arguments {
	a.sendType, a.recvType = send.typ, recv.typ
	switch a.beginRooted(c, coll.Gather, root) {
	case bystander:
	case leaf:
		a.sendBlock(send)
	case localRoot:
		a.gatherHere(c, send, recv)
	case remoteRoot:
		a.Recv, a.Bytes = a.data(recv), a.block(recv, c.peers.Len())
	}
	return a
}

func (a *arguments) sendBlock(send Buffer) {
	a.Send = a.data(send)
	a.Bytes = a.Send.Len()
}

// gatherHere is for a rank that gets every block of its own group.
func (a *arguments) gatherHere(c *Comm, send, recv Buffer) {
	a.Recv = a.data(recv)
	if a.takeInPlace(c, send) {
		a.Bytes = a.block(recv, c.Size())
		return
	}
	if a.sendBlock(send); send.fault != nil {
		a.Bytes = a.block(recv, c.Size())
	}
	a.alike(c, send, recv)
	a.fits(c.Size()*a.Bytes, a.Recv.Len(), "the blocks of all ranks take")
	a.apart()
}

func (a *arguments) gatherv(c *Comm, send, recv Buffer, counts, displs []int, root int) *arguments {
	a.sendType, a.recvType = send.typ, recv.typ
	switch a.beginRooted(c, coll.Gatherv, root) {
	case bystander:
	case leaf:
		a.sendBlock(send)
		a.ownBlockTravels()
	case localRoot:
		a.gathervHere(c, send, recv, counts, displs)
	case remoteRoot:
		a.Recv, a.RecvCounts = a.blocks(recvSide, recv, counts, displs, c.peers.Len())
		a.expect(counts, recv.typ)
	}
	return a
}

func (a *arguments) gathervHere(c *Comm, send, recv Buffer, counts, displs []int) {
	a.Recv, a.RecvCounts = a.blocks(recvSide, recv, counts, displs, c.Size())
	a.keepCounts(counts, recv, send)
	a.expect(counts, recv.typ)
	a.Bytes = a.RecvCounts[c.rank]
	if !a.takeInPlace(c, send) {
		a.Send = a.data(send)
		a.alike(c, send, recv)
		a.fits(a.Send.Len(), a.Bytes, "this rank's own block takes")
		a.apart()
	}
}

func (a *arguments) scatter(c *Comm, send, recv Buffer, root int) *arguments {
	a.sendType, a.recvType = send.typ, recv.typ
	switch a.beginRooted(c, coll.Scatter, root) {
	case bystander:
	case leaf:
		a.recvBlock(recv)
	case localRoot:
		a.Send, a.Bytes = a.data(send), a.blockLike(send, c.Size(), recv)
		a.keepOwnBlock(c, send, recv)
	case remoteRoot:
		a.Send, a.Bytes = a.data(send), a.block(send, c.peers.Len())
	}
	return a
}

func (a *arguments) recvBlock(recv Buffer) {
	a.Recv = a.data(recv)
	a.Bytes = a.Recv.Len()
}

// keepOwnBlock is for the root of a scatter, whose own block has a.Bytes.
func (a *arguments) keepOwnBlock(c *Comm, send, recv Buffer) {
	if !a.takeInPlace(c, recv) {
		a.Recv = a.data(recv)
		a.alike(c, send, recv)
		a.fits(a.Bytes, a.Recv.Len(), "this rank's own block takes")
		a.apart()
	}
}

func (a *arguments) scatterv(c *Comm, send Buffer, counts, displs []int, recv Buffer, root int) *arguments {
	a.sendType, a.recvType = send.typ, recv.typ
	role := a.beginRooted(c, coll.Scatterv, root)
	switch role {
	case bystander:
	case leaf:
		a.recvBlock(recv)
		a.ownBlockTravels()
	case localRoot, remoteRoot:
		a.Send, a.SendCounts = a.blocks(sendSide, send, counts, displs, c.peers.Len())
	}
	if role == localRoot {
		a.Bytes = a.SendCounts[c.rank]
		a.keepOwnBlock(c, send, recv)
	}
	if a.tellAll(a.SendCounts); role == localRoot {
		a.Bytes = a.SendCounts[c.rank]
	}
	return a
}

func (a *arguments) allgather(c *Comm, send, recv Buffer) *arguments {
	a.sendType, a.recvType = send.typ, recv.typ
	switch {
	case !a.begin(c, coll.Allgather):
	case c.inter:
		a.sendBlock(send)
		a.recvBlocks(recv, c.peers.Len())
	default:
		a.gatherHere(c, send, recv)
	}
	return a
}

// recvBlocks is for n blocks whose size need not be that of those sent.
func (a *arguments) recvBlocks(recv Buffer, n int) {
	a.Recv, a.RemoteBytes = a.data(recv), a.block(recv, n)
	a.apart()
}

func (a *arguments) allgatherv(c *Comm, send, recv Buffer, counts, displs []int) *arguments {
	a.sendType, a.recvType = send.typ, recv.typ
	switch {
	case !a.begin(c, coll.Allgatherv):
	case c.inter:
		a.sendBlock(send)
		a.recvBlocksv(recv, counts, displs, c.peers.Len())
		a.ownBlockTravels()
		a.expect(counts, recv.typ)
	default:
		a.gathervHere(c, send, recv, counts, displs)
	}
	return a
}

func (a *arguments) recvBlocksv(recv Buffer, counts, displs []int, n int) {
	a.Recv, a.RecvCounts = a.blocks(recvSide, recv, counts, displs, n)
	a.apart()
}

func (a *arguments) alltoall(c *Comm, send, recv Buffer) *arguments {
	a.sendType, a.recvType = send.typ, recv.typ
	switch {
	case !a.begin(c, coll.Alltoall):
	case c.inter:
		a.Send, a.Bytes = a.data(send), a.block(send, c.peers.Len())
		a.recvBlocks(recv, c.peers.Len())
	case a.takeInPlace(c, send) || send.fault != nil:
		if !a.InPlace {
			a.data(send)
		}
		a.Recv, a.Bytes = a.data(recv), a.block(recv, c.Size())
	default:
		a.Send, a.Recv, a.Bytes = send.data(), a.data(recv), a.block(send, c.Size())
		a.alike(c, send, recv)
		a.fits(a.Send.Len(), a.Recv.Len(), "the blocks of all ranks take")
		a.apart()
	}
	return a
}

func (a *arguments) alltoallv(c *Comm, send Buffer, sendCounts, sendDispls []int, recv Buffer, recvCounts, recvDispls []int) *arguments {
	a.sendType, a.recvType = send.typ, recv.typ
	if a.begin(c, coll.Alltoallv) {
		if !a.takeInPlace(c, send) {
			a.Send, a.SendCounts = a.blocks(sendSide, send, sendCounts, sendDispls, c.peers.Len())
		}
		a.recvBlocksv(recv, recvCounts, recvDispls, c.peers.Len())
		a.alike(c, send, recv)
		a.matchBlocks(c, recvCounts, recv.typ)
	}
	return a
}

func (a *arguments) alltoallw(c *Comm, send Buffer, sendCounts, sendDispls []int, sendTypes []*datatype.Type,
	recv Buffer, recvCounts, recvDispls []int, recvTypes []*datatype.Type,
) *arguments {
	if a.begin(c, coll.Alltoallw) {
		if !a.takeInPlace(c, send) {
			a.SendCounts = a.typedBlocks(sendSide, send, sendCounts, sendDispls, sendTypes, c.peers.Len())
		}
		a.RecvCounts = a.typedBlocks(recvSide, recv, recvCounts, recvDispls, recvTypes, c.peers.Len())
		if a.apart(); a.Fault == nil && !a.InPlace && !c.inter && a.SendCounts[c.rank] > 0 && a.RecvCounts[c.rank] > 0 {
			a.alike(c, Buffer{typ: sendTypes[c.rank]}, Buffer{typ: recvTypes[c.rank]}) // other blocks may be of any type
		}
		a.matchBlocks(c, recvCounts, recvTypes...)
	}
	return a
}

// matchBlocks checks the block that a rank sends to itself, and after any Fault settles which others travel.
func (a *arguments) matchBlocks(c *Comm, recvCounts []int, recvTypes ...*datatype.Type) {
	own := !c.inter && !a.InPlace
	if own {
		a.fits(a.SendCounts[c.rank], a.RecvCounts[c.rank], "this rank's own block takes")
	}
	a.tellAll(a.SendCounts)
	if a.expect(recvCounts, recvTypes...); own {
		a.SendCounts[c.rank] = a.RecvCounts[c.rank]
	}
}

func (a *arguments) neighborAllgather(c *Comm, send, recv Buffer) *arguments {
	a.sendType, a.recvType = send.typ, recv.typ
	if a.beginNeighbors(c, coll.NeighborAllgather) {
		a.sendBlock(send)
		a.recvBlocks(recv, len(a.Neighbors.Sources))
		a.alike(c, send, recv)
	}
	return a
}

func (a *arguments) neighborAllgatherv(c *Comm, send, recv Buffer, counts, displs []int) *arguments {
	a.sendType, a.recvType = send.typ, recv.typ
	if a.beginNeighbors(c, coll.NeighborAllgatherv) {
		a.sendBlock(send)
		a.recvBlocksv(recv, counts, displs, len(a.Neighbors.Sources))
		a.alike(c, send, recv)
	}
	return a
}

func (a *arguments) neighborAlltoall(c *Comm, send, recv Buffer) *arguments {
	a.sendType, a.recvType = send.typ, recv.typ
	if a.beginNeighbors(c, coll.NeighborAlltoall) {
		a.Send, a.Bytes = a.data(send), a.block(send, len(a.Neighbors.Destinations))
		a.recvBlocks(recv, len(a.Neighbors.Sources))
		a.alike(c, send, recv)
	}
	return a
}

func (a *arguments) neighborAlltoallv(c *Comm, send Buffer, sendCounts, sendDispls []int, recv Buffer, recvCounts, recvDispls []int) *arguments {
	a.sendType, a.recvType = send.typ, recv.typ
	if a.beginNeighbors(c, coll.NeighborAlltoallv) {
		a.Send, a.SendCounts = a.blocks(sendSide, send, sendCounts, sendDispls, len(a.Neighbors.Destinations))
		a.recvBlocksv(recv, recvCounts, recvDispls, len(a.Neighbors.Sources))
		a.alike(c, send, recv)
	}
	return a
}

func (a *arguments) neighborAlltoallw(c *Comm, send Buffer, sendCounts, sendDispls []int, sendTypes []*datatype.Type,
	recv Buffer, recvCounts, recvDispls []int, recvTypes []*datatype.Type,
) *arguments {
	if a.beginNeighbors(c, coll.NeighborAlltoallw) {
		a.SendCounts = a.typedBlocks(sendSide, send, sendCounts, sendDispls, sendTypes, len(a.Neighbors.Destinations))
		a.RecvCounts = a.typedBlocks(recvSide, recv, recvCounts, recvDispls, recvTypes, len(a.Neighbors.Sources))
		a.apart()
	}
	return a
}
