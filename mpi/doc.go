// Package mpi is the Message Passing Interface for Go programs.
//
// A job is a number of processes, called ranks, that mpirun-go or a cluster's
// launcher starts together. Each runs the same program:
//
//	func main() {
//		mpi.Main(func(world *mpi.Comm) error {
//			mine := []float64{float64(world.Rank()), 1}
//			return world.Allreduce(mpi.InPlace, mpi.Slice(mine), mpi.Sum)
//		})
//	}
//
// Calls take their data as a [Buffer], and follow the MPI standard in all else.
// Every one is safe from any goroutine, and every error is an [*Error].
package mpi
