package mpi

import "github.com/ompi-go/ompi-go/datatype"

// Every rank of a communicator makes the same collective calls, in the same order.
// Calls that goroutines make at once have no order, and fail the communicator.
// A buffer that holds one block for each rank is passed whole.

// Barrier returns once every rank has called it.
func (c *Comm) Barrier() error {
	return c.run("Barrier", new(arguments).barrier(c))
}

// Bcast copies the root's buf to every other rank's.
func (c *Comm) Bcast(buf Buffer, root int) error {
	return c.run("Bcast", new(arguments).bcast(c, buf, root))
}

// Gather puts each rank's send into that rank's block of the root's recv. Only the
// root uses recv. If its send is InPlace, its block is already there.
func (c *Comm) Gather(send, recv Buffer, root int) error {
	return c.run("Gather", new(arguments).gather(c, send, recv, root))
}

// Gatherv is Gather with blocks of any size and place: that of rank i has
// counts[i] items of recv, from item displs[i] on. Nil displs put them side by
// side. Only the root uses recv, counts and displs.
func (c *Comm) Gatherv(send, recv Buffer, counts, displs []int, root int) error {
	return c.run("Gatherv", new(arguments).gatherv(c, send, recv, counts, displs, root))
}

// Scatter puts each rank's block of the root's send into that rank's recv. Only
// the root uses send. If its recv is InPlace, its block stays where it is.
func (c *Comm) Scatter(send, recv Buffer, root int) error {
	return c.run("Scatter", new(arguments).scatter(c, send, recv, root))
}

// Scatterv is Scatter with blocks of any size and place, given as for Gatherv.
func (c *Comm) Scatterv(send Buffer, counts, displs []int, recv Buffer, root int) error {
	return c.run("Scatterv", new(arguments).scatterv(c, send, counts, displs, recv, root))
}

// Allgather is a Gather whose result every rank gets. With InPlace as send on all
// ranks, each one's block is already in its recv.
func (c *Comm) Allgather(send, recv Buffer) error {
	return c.run("Allgather", new(arguments).allgather(c, send, recv))
}

// Allgatherv is a Gatherv whose result every rank gets.
func (c *Comm) Allgatherv(send, recv Buffer, counts, displs []int) error {
	return c.run("Allgatherv", new(arguments).allgatherv(c, send, recv, counts, displs))
}

// Alltoall puts block j of rank i's send into block i of rank j's recv. With
// InPlace as send on all ranks, the blocks are taken from recv.
func (c *Comm) Alltoall(send, recv Buffer) error {
	return c.run("Alltoall", new(arguments).alltoall(c, send, recv))
}

// Alltoallv is Alltoall with blocks of any size and place, given as for Gatherv.
func (c *Comm) Alltoallv(send Buffer, sendCounts, sendDispls []int, recv Buffer, recvCounts, recvDispls []int) error {
	return c.run("Alltoallv", new(arguments).alltoallv(c, send, sendCounts, sendDispls, recv, recvCounts, recvDispls))
}

// Alltoallw is Alltoallv with a datatype for each block, and displacements in
// bytes from the start of the buffer. The types must be built from the buffer's
// basic type, unless it holds bytes.
func (c *Comm) Alltoallw(send Buffer, sendCounts, sendDispls []int, sendTypes []*datatype.Type,
	recv Buffer, recvCounts, recvDispls []int, recvTypes []*datatype.Type,
) error {
	return c.run("Alltoallw", new(arguments).alltoallw(c, send, sendCounts, sendDispls, sendTypes,
		recv, recvCounts, recvDispls, recvTypes))
}

// Reduce combines every rank's send with op, item by item, into the root's recv.
// Only the root uses recv. If its send is InPlace, its input is there.
func (c *Comm) Reduce(send, recv Buffer, op *Op, root int) error {
	return c.run("Reduce", new(arguments).reduce(c, send, recv, op, root))
}

// Allreduce is a Reduce whose result every rank gets, equal to the last bit. With
// InPlace as send on all ranks, the input is in recv.
func (c *Comm) Allreduce(send, recv Buffer, op *Op) error {
	return c.run("Allreduce", new(arguments).allreduce(c, send, recv, op))
}

// ReduceScatter reduces every rank's send, and gives rank i the next counts[i]
// items of the result. With InPlace as send on all ranks, recv holds the whole
// input and gets the rank's block at its start.
func (c *Comm) ReduceScatter(send, recv Buffer, counts []int, op *Op) error {
	return c.run("ReduceScatter", new(arguments).reduceScatter(c, send, recv, counts, op))
}

// ReduceScatterBlock is ReduceScatter with equal blocks.
func (c *Comm) ReduceScatterBlock(send, recv Buffer, op *Op) error {
	return c.run("ReduceScatterBlock", new(arguments).reduceScatterBlock(c, send, recv, op))
}

// Scan gives rank i the reduction of the sends of ranks 0 to i. With InPlace as
// send, the input is in recv.
func (c *Comm) Scan(send, recv Buffer, op *Op) error {
	return c.run("Scan", new(arguments).scan(c, send, recv, op))
}

// Exscan is Scan without the rank's own input. It leaves the recv of rank 0 as it
// is.
func (c *Comm) Exscan(send, recv Buffer, op *Op) error {
	return c.run("Exscan", new(arguments).exscan(c, send, recv, op))
}

// NeighborAllgather sends send to each destination in c's topology, and receives a
// block of recv from each source. On a Cartesian grid the neighbours are the rank
// below and the rank above in each dimension; the block of one that is ProcNull is
// not touched.
func (c *Comm) NeighborAllgather(send, recv Buffer) error {
	return c.run("NeighborAllgather", new(arguments).neighborAllgather(c, send, recv))
}

// NeighborAllgatherv is NeighborAllgather with blocks of any size and place, given
// as for Gatherv.
func (c *Comm) NeighborAllgatherv(send, recv Buffer, counts, displs []int) error {
	return c.run("NeighborAllgatherv", new(arguments).neighborAllgatherv(c, send, recv, counts, displs))
}

// NeighborAlltoall is NeighborAllgather with a block of send for each destination.
func (c *Comm) NeighborAlltoall(send, recv Buffer) error {
	return c.run("NeighborAlltoall", new(arguments).neighborAlltoall(c, send, recv))
}

// NeighborAlltoallv is NeighborAlltoall with blocks of any size and place, given
// as for Gatherv.
func (c *Comm) NeighborAlltoallv(send Buffer, sendCounts, sendDispls []int, recv Buffer, recvCounts, recvDispls []int) error {
	return c.run("NeighborAlltoallv", new(arguments).neighborAlltoallv(c, send, sendCounts, sendDispls, recv, recvCounts, recvDispls))
}

// NeighborAlltoallw is NeighborAlltoallv with a datatype for each block, given as
// for Alltoallw.
func (c *Comm) NeighborAlltoallw(send Buffer, sendCounts, sendDispls []int, sendTypes []*datatype.Type,
	recv Buffer, recvCounts, recvDispls []int, recvTypes []*datatype.Type,
) error {
	return c.run("NeighborAlltoallw", new(arguments).neighborAlltoallw(c, send, sendCounts, sendDispls, sendTypes,
		recv, recvCounts, recvDispls, recvTypes))
}
