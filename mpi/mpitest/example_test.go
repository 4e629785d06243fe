package mpitest_test

import (
	"fmt"
	"testing"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// Four ranks on two pretended nodes, so that the test takes the paths of a cluster.
func ExampleRun() {
	_ = func(t *testing.T) { // in your package: func TestSum(t *testing.T)
		mpitest.Run(t, 4, func(t testing.TB, world *mpi.Comm) {
			sum, err := mpi.AllreduceOne(world, world.Rank(), mpi.Sum)
			if err != nil || sum != 6 {
				t.Fatalf("got %d, %v", sum, err)
			}
		}, mpi.WithParam("topo_virtual_nodes", "2"))
	}
}

func ExampleMain() {
	mpitest.Main(3, func(world *mpi.Comm) error {
		fmt.Println("rank", world.Rank(), "of", world.Size())
		return world.Barrier()
	})
	// Unordered output:
	// rank 0 of 3
	// rank 1 of 3
	// rank 2 of 3
}
