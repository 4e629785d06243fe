package mpi_test

import (
	"fmt"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// The even ranks and the odd ranks each take a sum of their own.
func ExampleComm_Split() {
	mpitest.Main(4, func(world *mpi.Comm) error {
		team, err := world.Split(world.Rank()%2, world.Rank())
		if err != nil {
			return err
		}
		defer team.Free()
		sum, err := mpi.AllreduceOne(team, world.Rank(), mpi.Sum)
		if err != nil {
			return err
		}
		fmt.Printf("rank %d is %d in a team whose sum is %d\n", world.Rank(), team.Rank(), sum)
		return nil
	})
	// Unordered output:
	// rank 0 is 0 in a team whose sum is 2
	// rank 1 is 0 in a team whose sum is 4
	// rank 2 is 1 in a team whose sum is 2
	// rank 3 is 1 in a team whose sum is 4
}

// One rank leads each node. The parameter makes two nodes of this machine.
func ExampleComm_SplitType() {
	mpitest.Main(4, func(world *mpi.Comm) error {
		node, err := world.SplitType(mpi.TypeShared, 0, nil)
		if err != nil {
			return err
		}
		defer node.Free()
		if node.Rank() == 0 {
			fmt.Println("rank", world.Rank(), "leads", node.Size(), "ranks")
		}
		return nil
	}, mpi.WithParam("topo_virtual_nodes", "2"))
	// Unordered output:
	// rank 0 leads 2 ranks
	// rank 2 leads 2 ranks
}

// Six ranks form a grid, and pass their numbers one row down. The top row has
// ProcNull above it, and so receives nothing.
func ExampleComm_CartCreate() {
	mpitest.Main(6, func(world *mpi.Comm) error {
		dims := make([]int, 2)
		if err := mpi.DimsCreate(world.Size(), dims); err != nil {
			return err
		}
		grid, err := world.CartCreate(dims, nil, false)
		if err != nil {
			return err
		}
		defer grid.Free()
		place, err := grid.CartCoords(grid.Rank())
		if err != nil {
			return err
		}
		up, down, err := grid.CartShift(0, 1)
		if err != nil {
			return err
		}
		mine, above := grid.Rank(), -1
		if _, err := grid.Sendrecv(mpi.Ptr(&mine), down, 0, mpi.Ptr(&above), up, 0); err != nil {
			return err
		}
		fmt.Println("rank", mine, "at", place, "has", above)
		return nil
	})
	// Unordered output:
	// rank 0 at [0 0] has -1
	// rank 1 at [0 1] has -1
	// rank 2 at [1 0] has 0
	// rank 3 at [1 1] has 1
	// rank 4 at [2 0] has 2
	// rank 5 at [2 1] has 3
}

// Two ranks with three goroutines each make a communicator of six.
func ExampleComm_Threads() {
	mpitest.Main(2, func(world *mpi.Comm) error {
		return world.Threads(3, func(threads *mpi.Comm) error {
			sum, err := mpi.AllreduceOne(threads, threads.Rank(), mpi.Sum)
			if err == nil && threads.Rank() == 0 {
				fmt.Println(threads.Size(), "ranks sum to", sum)
			}
			return err
		})
	})
	// Output: 6 ranks sum to 15
}
