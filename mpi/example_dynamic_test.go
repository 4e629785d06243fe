package mpi_test

import (
	"context"
	"fmt"
	"os"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// The ranks of each node make a communicator, with no word to the others.
func ExampleSession_CommFromGroup() {
	mpitest.Main(4, func(world *mpi.Comm) error {
		group, err := world.Session().Group("ompi-go://node/1")
		if err != nil {
			return err
		}
		node, err := world.Session().CommFromGroup(group, "example.com/solver")
		if node != nil {
			fmt.Println(world.Rank(), "is rank", node.Rank(), "of its node")
		}
		return err
	}, mpi.WithParam("topo_virtual_nodes", "2"))
	// Unordered output:
	// 2 is rank 0 of its node
	// 3 is rank 1 of its node
}

// A program starts four more of itself, and sums their ranks.
func ExampleComm_Spawn() {
	mpi.Main(func(world *mpi.Comm) error {
		ctx := context.Background()
		if parent := world.Session().Parent(); parent != nil {
			if _, err := mpi.AllreduceOne(parent, world.Rank(), mpi.Sum); err != nil {
				return err
			}
			return parent.Disconnect(ctx)
		}
		children, err := world.Spawn(ctx, 0, mpi.Program{Command: os.Args[0], Ranks: 4})
		if err != nil {
			return err
		}
		sum, err := mpi.AllreduceOne(children, 0, mpi.Sum)
		if err != nil {
			return err
		}
		fmt.Println(sum)
		return children.Disconnect(ctx)
	})
}
