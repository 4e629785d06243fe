// Command ring has each rank pass a message to the next, and prints nothing.
package main

import "github.com/ompi-go/ompi-go/mpi"

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		rank, size := world.Rank(), world.Size()
		_, err := world.Sendrecv(mpi.Slice([]int{rank}), (rank+1)%size, 0, mpi.Slice(make([]int, 1)), (rank+size-1)%size, 0)
		return err
	})
}
