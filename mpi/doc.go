// Package mpi is the Message Passing Interface for Go programs.
//
// A job is a number of processes, called ranks, that run the same program:
//
//	func main() {
//		mpi.Main(func(world *mpi.Comm) error {
//			mine := []float64{float64(world.Rank()), 1}
//			return world.Allreduce(mpi.InPlace, mpi.Slice(mine), mpi.Sum)
//		})
//	}
//
// "mpirun-go -n 4 ." builds it and starts four ranks, and Slurm or Hydra can
// start them too. With no launcher it is a job of one rank.
//
// Calls have the names and the semantics of the MPI standard. They take their data
// as a [Buffer], which [Slice] and [Ptr] make. All are safe from any goroutine,
// and every error is an [*Error] whose class [errors.Is] matches.
//
// # Where to start
//
//   - To begin and end: [Main], or [Init] and [Session.Finalize].
//   - From one rank to another: [Comm.Send], [Comm.Recv], [Comm.Sendrecv], [Comm.Probe].
//   - Without blocking: [Comm.Isend], [Comm.Irecv], [Request], [WaitAll], [WaitAny].
//   - Among all ranks: [Comm.Bcast], [Comm.Allreduce], [Comm.Gather], [Comm.Alltoall].
//     Each has a nonblocking form, as [Comm.Iallreduce], and a persistent one, as [Comm.AllreduceInit].
//   - Strings, maps and structs with pointers: [SendValue], [RecvValue], [BcastValue].
//   - Data that is not contiguous: [Typed], with package [datatype].
//   - Subsets and grids of ranks: [Comm.Split], [Comm.SplitType], [Comm.CartCreate].
//   - Another rank's memory: [WinAllocate], [Win.Put], [Win.Get], [Win.FetchAndOp].
//   - After a rank has died: [Comm.Revoke], [Comm.Shrink], [Comm.Agree].
//   - More ranks, and other jobs: [Comm.Spawn], [Comm.Accept], [Comm.Connect], [Session.CommFromGroup].
//   - In tests: [github.com/ompi-go/ompi-go/mpi/mpitest].
//
// The examples here call mpitest.Main, which runs several ranks in one process.
// In a program, give the same function to [Main].
package mpi
