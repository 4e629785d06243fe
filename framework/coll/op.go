package coll

import "strconv"

// Op is a collective operation. The numbers are those of Open MPI's rules files.
type Op uint8

// The operations, with what their Send and Recv spaces hold. Blocks lie side by
// side in rank order with no gaps, whatever the user's displacements. Unless
// stated otherwise, a call in place has an empty Send space, and n is Size, or
// RemoteSize on an intercommunicator. [Call.Input] and [Call.Output] work all of
// this out.
const (
	// Allgather: Send is Bytes, and Recv is n blocks of Bytes (of RemoteBytes on
	// an intercommunicator). In place, this rank's block is already in Recv.
	Allgather Op = iota

	// Allgatherv is like Allgather, with RecvCounts as the blocks of Recv.
	Allgatherv

	// Allreduce: Send and Recv are Bytes. In place, the input is in Recv.
	Allreduce

	// Alltoall: Send and Recv are n blocks of Bytes (Recv of RemoteBytes on an
	// intercommunicator). In place, the input is in Recv.
	Alltoall

	// Alltoallv: Send is the blocks SendCounts, and Recv the blocks RecvCounts.
	// In place, the input is in Recv and SendCounts is not read.
	Alltoallv

	// Alltoallw is the same as Alltoallv once the data is packed.
	Alltoallw

	// Barrier: both spaces are empty.
	Barrier

	// Bcast: Send is empty, and Recv is Bytes. The root only reads it.
	Bcast

	// Exscan is like Allreduce, but rank 0 must leave Recv as it is.
	Exscan

	// Gather: Send is Bytes. Recv is n blocks of Bytes at the root, and empty
	// elsewhere. In place, which only the root can be, its block is already in Recv.
	Gather

	// Gatherv is like Gather, with RecvCounts as the blocks of the root's Recv.
	// Other ranks know only their own Bytes.
	Gatherv

	// Reduce: Send is Bytes. Recv is Bytes at the root, and empty elsewhere. In
	// place, which only the root can be, its input is in Recv.
	Reduce

	// ReduceScatter: Send is the Size blocks RecvCounts, and Recv is this
	// rank's block. In place, Recv holds the whole input, the result goes to its
	// start, and the rest of it may be overwritten.
	ReduceScatter

	// ReduceScatterBlock is like ReduceScatter, with Size blocks of Bytes.
	ReduceScatterBlock

	// Scan is like Allreduce.
	Scan

	// Scatter: Send is n blocks of Bytes at the root, and empty elsewhere. Recv is
	// Bytes. In place, which only the root can be, Send stays and Recv is empty.
	Scatter

	// Scatterv is like Scatter, with SendCounts as the blocks of the root's Send.
	// Other ranks know only their own Bytes.
	Scatterv

	// NeighborAllgather: Send is Bytes, and Recv a block of RemoteBytes for each of Sources.
	NeighborAllgather

	// NeighborAllgatherv: Send is Bytes, and Recv the blocks RecvCounts, one for each of Sources.
	NeighborAllgatherv

	// NeighborAlltoall: Send is a block of Bytes for each of Destinations, and
	// Recv a block of RemoteBytes for each of Sources.
	NeighborAlltoall

	// NeighborAlltoallv: Send is the blocks SendCounts, one for each of
	// Destinations, and Recv the blocks RecvCounts, one for each of Sources.
	NeighborAlltoallv

	// NeighborAlltoallw is the same as NeighborAlltoallv once the data is packed.
	NeighborAlltoallw

	// NumOps is the number of operations.
	NumOps
)

var opNames = [NumOps]string{
	"allgather", "allgatherv", "allreduce", "alltoall", "alltoallv", "alltoallw", "barrier", "bcast",
	"exscan", "gather", "gatherv", "reduce", "reduce_scatter", "reduce_scatter_block", "scan",
	"scatter", "scatterv", "neighbor_allgather", "neighbor_allgatherv", "neighbor_alltoall",
	"neighbor_alltoallv", "neighbor_alltoallw",
}

// String returns the name that parameters and metrics use, such as "reduce_scatter".
func (o Op) String() string {
	if o < NumOps {
		return opNames[o]
	}
	return "operation " + strconv.Itoa(int(o))
}

// Rooted reports whether the operation has a root.
func (o Op) Rooted() bool {
	return o == Bcast || o == Reduce || o == Gather || o == Gatherv || o == Scatter || o == Scatterv
}

// Reduces reports whether the operation has an operator.
func (o Op) Reduces() bool {
	return o == Reduce || o == Allreduce || o == ReduceScatter || o == ReduceScatterBlock || o == Scan || o == Exscan
}

// Neighborhood reports whether the operation runs over a topology's edges.
func (o Op) Neighborhood() bool { return o >= NeighborAllgather && o < NumOps }
