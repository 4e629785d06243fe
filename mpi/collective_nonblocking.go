package mpi

import "github.com/ompi-go/ompi-go/datatype"

// The nonblocking collectives advance while the caller computes. All ranks start
// them in the same order, and leave the buffers alone until the request is
// complete. Counts and displacements are copied.

// Ibarrier starts a Barrier.
func (c *Comm) Ibarrier() Request {
	return c.start("Ibarrier", new(arguments).barrier(c))
}

// Ibcast starts a Bcast.
func (c *Comm) Ibcast(buf Buffer, root int) Request {
	return c.start("Ibcast", new(arguments).bcast(c, buf, root))
}

// Igather starts a Gather.
func (c *Comm) Igather(send, recv Buffer, root int) Request {
	return c.start("Igather", new(arguments).gather(c, send, recv, root))
}

// Igatherv starts a Gatherv.
func (c *Comm) Igatherv(send, recv Buffer, counts, displs []int, root int) Request {
	return c.start("Igatherv", new(arguments).gatherv(c, send, recv, counts, displs, root))
}

// Iscatter starts a Scatter.
func (c *Comm) Iscatter(send, recv Buffer, root int) Request {
	return c.start("Iscatter", new(arguments).scatter(c, send, recv, root))
}

// Iscatterv starts a Scatterv.
func (c *Comm) Iscatterv(send Buffer, counts, displs []int, recv Buffer, root int) Request {
	return c.start("Iscatterv", new(arguments).scatterv(c, send, counts, displs, recv, root))
}

// Iallgather starts an Allgather.
func (c *Comm) Iallgather(send, recv Buffer) Request {
	return c.start("Iallgather", new(arguments).allgather(c, send, recv))
}

// Iallgatherv starts an Allgatherv.
func (c *Comm) Iallgatherv(send, recv Buffer, counts, displs []int) Request {
	return c.start("Iallgatherv", new(arguments).allgatherv(c, send, recv, counts, displs))
}

// Ialltoall starts an Alltoall.
func (c *Comm) Ialltoall(send, recv Buffer) Request {
	return c.start("Ialltoall", new(arguments).alltoall(c, send, recv))
}

// Ialltoallv starts an Alltoallv.
func (c *Comm) Ialltoallv(send Buffer, sendCounts, sendDispls []int, recv Buffer, recvCounts, recvDispls []int) Request {
	return c.start("Ialltoallv", new(arguments).alltoallv(c, send, sendCounts, sendDispls, recv, recvCounts, recvDispls))
}

// Ialltoallw starts an Alltoallw.
func (c *Comm) Ialltoallw(send Buffer, sendCounts, sendDispls []int, sendTypes []*datatype.Type,
	recv Buffer, recvCounts, recvDispls []int, recvTypes []*datatype.Type,
) Request {
	return c.start("Ialltoallw", new(arguments).alltoallw(c, send, sendCounts, sendDispls, sendTypes,
		recv, recvCounts, recvDispls, recvTypes))
}

// Ireduce starts a Reduce.
func (c *Comm) Ireduce(send, recv Buffer, op *Op, root int) Request {
	return c.start("Ireduce", new(arguments).reduce(c, send, recv, op, root))
}

// Iallreduce starts an Allreduce.
func (c *Comm) Iallreduce(send, recv Buffer, op *Op) Request {
	return c.start("Iallreduce", new(arguments).allreduce(c, send, recv, op))
}

// IreduceScatter starts a ReduceScatter.
func (c *Comm) IreduceScatter(send, recv Buffer, counts []int, op *Op) Request {
	return c.start("IreduceScatter", new(arguments).reduceScatter(c, send, recv, counts, op))
}

// IreduceScatterBlock starts a ReduceScatterBlock.
func (c *Comm) IreduceScatterBlock(send, recv Buffer, op *Op) Request {
	return c.start("IreduceScatterBlock", new(arguments).reduceScatterBlock(c, send, recv, op))
}

// Iscan starts a Scan.
func (c *Comm) Iscan(send, recv Buffer, op *Op) Request {
	return c.start("Iscan", new(arguments).scan(c, send, recv, op))
}

// Iexscan starts an Exscan.
func (c *Comm) Iexscan(send, recv Buffer, op *Op) Request {
	return c.start("Iexscan", new(arguments).exscan(c, send, recv, op))
}

// IneighborAllgather starts a NeighborAllgather.
func (c *Comm) IneighborAllgather(send, recv Buffer) Request {
	return c.start("IneighborAllgather", new(arguments).neighborAllgather(c, send, recv))
}

// IneighborAllgatherv starts a NeighborAllgatherv.
func (c *Comm) IneighborAllgatherv(send, recv Buffer, counts, displs []int) Request {
	return c.start("IneighborAllgatherv", new(arguments).neighborAllgatherv(c, send, recv, counts, displs))
}

// IneighborAlltoall starts a NeighborAlltoall.
func (c *Comm) IneighborAlltoall(send, recv Buffer) Request {
	return c.start("IneighborAlltoall", new(arguments).neighborAlltoall(c, send, recv))
}

// IneighborAlltoallv starts a NeighborAlltoallv.
func (c *Comm) IneighborAlltoallv(send Buffer, sendCounts, sendDispls []int, recv Buffer, recvCounts, recvDispls []int) Request {
	return c.start("IneighborAlltoallv", new(arguments).neighborAlltoallv(c, send, sendCounts, sendDispls, recv, recvCounts, recvDispls))
}

// IneighborAlltoallw starts a NeighborAlltoallw.
func (c *Comm) IneighborAlltoallw(send Buffer, sendCounts, sendDispls []int, sendTypes []*datatype.Type,
	recv Buffer, recvCounts, recvDispls []int, recvTypes []*datatype.Type,
) Request {
	return c.start("IneighborAlltoallw", new(arguments).neighborAlltoallw(c, send, sendCounts, sendDispls, sendTypes,
		recv, recvCounts, recvDispls, recvTypes))
}
