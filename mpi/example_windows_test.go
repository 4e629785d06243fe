package mpi_test

import (
	"fmt"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// Between two fences, each rank writes into the next one's memory.
func ExampleWinAllocate() {
	mpitest.Main(3, func(world *mpi.Comm) error {
		win, mine, err := mpi.WinAllocate[int](world, 4, nil)
		if err != nil {
			return err
		}
		if err := win.Fence(); err != nil {
			return err
		}
		next := (world.Rank() + 1) % world.Size()
		gift := []int{10 * next, 10*next + 1}
		if err := win.Put(mpi.Slice(gift), mpi.Target{Rank: next, Disp: 2}); err != nil {
			return err
		}
		if err := win.Fence(); err != nil {
			return err
		}
		fmt.Println("rank", world.Rank(), mine)
		return win.Free()
	})
	// Unordered output:
	// rank 0 [0 0 0 1]
	// rank 1 [0 0 10 11]
	// rank 2 [0 0 20 21]
}

// Rank 1 reads from a slice of rank 0's, which takes no part in that.
func ExampleWin_Get() {
	mpitest.Main(2, func(world *mpi.Comm) error {
		var table []float64
		if world.Rank() == 0 {
			table = []float64{0, 0.5, 1, 1.5}
		}
		win, err := mpi.WinCreate(world, mpi.Slice(table), nil)
		if err != nil {
			return err
		}
		if world.Rank() == 1 {
			if err := win.Lock(mpi.LockShared, 0); err != nil {
				return err
			}
			middle := make([]float64, 2)
			if err := win.Get(mpi.Slice(middle), mpi.Target{Rank: 0, Disp: 1}); err != nil {
				return err
			}
			if err := win.Unlock(0); err != nil { // only now has middle been filled
				return err
			}
			fmt.Println(middle)
		}
		return win.Free()
	})
	// Output: [0.5 1]
}

// A counter on rank 0 gives each rank another ticket.
func ExampleWin_FetchAndOp() {
	mpitest.Main(3, func(world *mpi.Comm) error {
		win, _, err := mpi.WinAllocate[int](world, 1, nil)
		if err != nil {
			return err
		}
		if err := win.Lock(mpi.LockShared, 0); err != nil {
			return err
		}
		one, ticket := 1, 0
		if err := win.FetchAndOp(mpi.Ptr(&one), mpi.Ptr(&ticket), mpi.Target{Rank: 0}, mpi.Sum); err != nil {
			return err
		}
		if err := win.Unlock(0); err != nil {
			return err
		}
		fmt.Println("ticket", ticket)
		return win.Free()
	})
	// Unordered output:
	// ticket 0
	// ticket 1
	// ticket 2
}

// The ranks of a node keep one copy of a table, and read it as a plain slice.
func ExampleWinAllocateShared() {
	mpitest.Main(2, func(world *mpi.Comm) error {
		node, err := world.SplitType(mpi.TypeShared, 0, nil)
		if err != nil {
			return err
		}
		defer node.Free()
		length := 0
		if node.Rank() == 0 {
			length = 5
		}
		win, mine, err := mpi.WinAllocateShared[int](node, length, nil)
		if err != nil {
			return err
		}
		for i := range mine {
			mine[i] = i * i
		}
		if err := win.Fence(); err != nil {
			return err
		}
		squares, err := mpi.SharedQuery[int](win, 0)
		if err != nil {
			return err
		}
		fmt.Println("rank", world.Rank(), squares)
		return win.Free()
	})
	// Unordered output:
	// rank 0 [0 1 4 9 16]
	// rank 1 [0 1 4 9 16]
}
