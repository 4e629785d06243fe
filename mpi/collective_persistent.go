package mpi

import "github.com/ompi-go/ompi-go/datatype"

// All ranks make the persistent collectives of a communicator in the same order,
// and may then start them in any. Each start reads the buffers anew; counts and
// displacements are copied when it is made. Making one waits for nobody. If it
// fails on some rank, each start fails on the others.

// BarrierInit returns a persistent Barrier.
func (c *Comm) BarrierInit(info Info) (*Persistent, error) {
	return c.persist("BarrierInit", new(arguments).barrier(c), info)
}

// BcastInit returns a persistent Bcast.
func (c *Comm) BcastInit(buf Buffer, root int, info Info) (*Persistent, error) {
	return c.persist("BcastInit", new(arguments).bcast(c, buf, root), info)
}

// GatherInit returns a persistent Gather.
func (c *Comm) GatherInit(send, recv Buffer, root int, info Info) (*Persistent, error) {
	return c.persist("GatherInit", new(arguments).gather(c, send, recv, root), info)
}

// GathervInit returns a persistent Gatherv.
func (c *Comm) GathervInit(send, recv Buffer, counts, displs []int, root int, info Info) (*Persistent, error) {
	return c.persist("GathervInit", new(arguments).gatherv(c, send, recv, counts, displs, root), info)
}

// ScatterInit returns a persistent Scatter.
func (c *Comm) ScatterInit(send, recv Buffer, root int, info Info) (*Persistent, error) {
	return c.persist("ScatterInit", new(arguments).scatter(c, send, recv, root), info)
}

// ScattervInit returns a persistent Scatterv.
func (c *Comm) ScattervInit(send Buffer, counts, displs []int, recv Buffer, root int, info Info) (*Persistent, error) {
	return c.persist("ScattervInit", new(arguments).scatterv(c, send, counts, displs, recv, root), info)
}

// AllgatherInit returns a persistent Allgather.
func (c *Comm) AllgatherInit(send, recv Buffer, info Info) (*Persistent, error) {
	return c.persist("AllgatherInit", new(arguments).allgather(c, send, recv), info)
}

// AllgathervInit returns a persistent Allgatherv.
func (c *Comm) AllgathervInit(send, recv Buffer, counts, displs []int, info Info) (*Persistent, error) {
	return c.persist("AllgathervInit", new(arguments).allgatherv(c, send, recv, counts, displs), info)
}

// AlltoallInit returns a persistent Alltoall.
func (c *Comm) AlltoallInit(send, recv Buffer, info Info) (*Persistent, error) {
	return c.persist("AlltoallInit", new(arguments).alltoall(c, send, recv), info)
}

// AlltoallvInit returns a persistent Alltoallv.
func (c *Comm) AlltoallvInit(send Buffer, sendCounts, sendDispls []int, recv Buffer, recvCounts, recvDispls []int, info Info) (*Persistent, error) {
	return c.persist("AlltoallvInit", new(arguments).alltoallv(c, send, sendCounts, sendDispls, recv, recvCounts, recvDispls), info)
}

// AlltoallwInit returns a persistent Alltoallw.
func (c *Comm) AlltoallwInit(send Buffer, sendCounts, sendDispls []int, sendTypes []*datatype.Type,
	recv Buffer, recvCounts, recvDispls []int, recvTypes []*datatype.Type, info Info,
) (*Persistent, error) {
	return c.persist("AlltoallwInit", new(arguments).alltoallw(c, send, sendCounts, sendDispls, sendTypes,
		recv, recvCounts, recvDispls, recvTypes), info)
}

// ReduceInit returns a persistent Reduce.
func (c *Comm) ReduceInit(send, recv Buffer, op *Op, root int, info Info) (*Persistent, error) {
	return c.persist("ReduceInit", new(arguments).reduce(c, send, recv, op, root), info)
}

// AllreduceInit returns a persistent Allreduce.
func (c *Comm) AllreduceInit(send, recv Buffer, op *Op, info Info) (*Persistent, error) {
	return c.persist("AllreduceInit", new(arguments).allreduce(c, send, recv, op), info)
}

// ReduceScatterInit returns a persistent ReduceScatter.
func (c *Comm) ReduceScatterInit(send, recv Buffer, counts []int, op *Op, info Info) (*Persistent, error) {
	return c.persist("ReduceScatterInit", new(arguments).reduceScatter(c, send, recv, counts, op), info)
}

// ReduceScatterBlockInit returns a persistent ReduceScatterBlock.
func (c *Comm) ReduceScatterBlockInit(send, recv Buffer, op *Op, info Info) (*Persistent, error) {
	return c.persist("ReduceScatterBlockInit", new(arguments).reduceScatterBlock(c, send, recv, op), info)
}

// ScanInit returns a persistent Scan.
func (c *Comm) ScanInit(send, recv Buffer, op *Op, info Info) (*Persistent, error) {
	return c.persist("ScanInit", new(arguments).scan(c, send, recv, op), info)
}

// ExscanInit returns a persistent Exscan.
func (c *Comm) ExscanInit(send, recv Buffer, op *Op, info Info) (*Persistent, error) {
	return c.persist("ExscanInit", new(arguments).exscan(c, send, recv, op), info)
}

// NeighborAllgatherInit returns a persistent NeighborAllgather.
func (c *Comm) NeighborAllgatherInit(send, recv Buffer, info Info) (*Persistent, error) {
	return c.persist("NeighborAllgatherInit", new(arguments).neighborAllgather(c, send, recv), info)
}

// NeighborAllgathervInit returns a persistent NeighborAllgatherv.
func (c *Comm) NeighborAllgathervInit(send, recv Buffer, counts, displs []int, info Info) (*Persistent, error) {
	return c.persist("NeighborAllgathervInit", new(arguments).neighborAllgatherv(c, send, recv, counts, displs), info)
}

// NeighborAlltoallInit returns a persistent NeighborAlltoall.
func (c *Comm) NeighborAlltoallInit(send, recv Buffer, info Info) (*Persistent, error) {
	return c.persist("NeighborAlltoallInit", new(arguments).neighborAlltoall(c, send, recv), info)
}

// NeighborAlltoallvInit returns a persistent NeighborAlltoallv.
func (c *Comm) NeighborAlltoallvInit(send Buffer, sendCounts, sendDispls []int, recv Buffer, recvCounts, recvDispls []int, info Info) (*Persistent, error) {
	return c.persist("NeighborAlltoallvInit", new(arguments).neighborAlltoallv(c, send, sendCounts, sendDispls, recv, recvCounts, recvDispls), info)
}

// NeighborAlltoallwInit returns a persistent NeighborAlltoallw.
func (c *Comm) NeighborAlltoallwInit(send Buffer, sendCounts, sendDispls []int, sendTypes []*datatype.Type,
	recv Buffer, recvCounts, recvDispls []int, recvTypes []*datatype.Type, info Info,
) (*Persistent, error) {
	return c.persist("NeighborAlltoallwInit", new(arguments).neighborAlltoallw(c, send, sendCounts, sendDispls, sendTypes,
		recv, recvCounts, recvDispls, recvTypes), info)
}
