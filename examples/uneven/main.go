// Uneven is a solver in outline, with a fault for the profile to find: one rank has more work than the others.
//
//	go run ./cmd/mpirun-go -n 4 --profile --trace uneven.svg ./examples/uneven
package main

import (
	"time"

	"github.com/ompi-go/ompi-go/mpi"
)

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		for range 3 {
			if err := step(world); err != nil {
				return err
			}
		}
		return nil
	})
}

func step(world *mpi.Comm) error {
	defer world.Session().Region("step")()
	rank, size := world.Rank(), world.Size()
	work := 20 * time.Millisecond
	if rank == size/2 {
		work *= 3
	}
	time.Sleep(2 * work)

	border, halo := make([]float64, 512), make([]float64, 512)
	if _, err := world.Sendrecv(mpi.Slice(border), (rank+1)%size, 0, mpi.Slice(halo), (rank+size-1)%size, 0); err != nil {
		return err
	}
	time.Sleep(work)
	_, err := mpi.AllreduceOne(world, halo[0], mpi.Max)
	return err
}
