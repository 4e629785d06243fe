package mpi_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func ExampleComm_Bcast() {
	mpitest.Main(3, func(world *mpi.Comm) error {
		weights := make([]float64, 3) // as long on every rank
		if world.Rank() == 0 {
			copy(weights, []float64{0.25, 0.5, 0.25})
		}
		if err := world.Bcast(mpi.Slice(weights), 0); err != nil {
			return err
		}
		fmt.Println("rank", world.Rank(), weights)
		return nil
	})
	// Unordered output:
	// rank 0 [0.25 0.5 0.25]
	// rank 1 [0.25 0.5 0.25]
	// rank 2 [0.25 0.5 0.25]
}

// The ranks add up their histograms, bin by bin.
func ExampleComm_Allreduce() {
	mpitest.Main(3, func(world *mpi.Comm) error {
		bins := []int{1, world.Rank(), 10 * world.Rank()}
		if err := world.Allreduce(mpi.InPlace, mpi.Slice(bins), mpi.Sum); err != nil {
			return err
		}
		fmt.Println("rank", world.Rank(), bins)
		return nil
	})
	// Unordered output:
	// rank 0 [3 3 30]
	// rank 1 [3 3 30]
	// rank 2 [3 3 30]
}

// MinLoc finds the lowest value, and the rank that has it.
func ExampleAllreduceOne() {
	costs := []float64{4.5, 1.25, 3}
	mpitest.Main(3, func(world *mpi.Comm) error {
		mine := mpi.Loc[float64]{Value: costs[world.Rank()], Index: world.Rank()}
		best, err := mpi.AllreduceOne(world, mine, mpi.MinLoc)
		if err != nil {
			return err
		}
		if best.Index == world.Rank() {
			fmt.Println("rank", world.Rank(), "wins with", best.Value)
		}
		return nil
	})
	// Output: rank 1 wins with 1.25
}

// One reduction finds both ends of a range.
func ExampleNewOp() {
	type span struct{ Low, High float64 }
	cover := mpi.NewOp(func(in, inout []span) {
		for i := range in {
			inout[i] = span{min(in[i].Low, inout[i].Low), max(in[i].High, inout[i].High)}
		}
	}, true)
	mpitest.Main(3, func(world *mpi.Comm) error {
		x := float64(world.Rank())
		mine, all := span{x - 1, x + 1}, span{}
		if err := world.Reduce(mpi.Ptr(&mine), mpi.Ptr(&all), cover, 0); err != nil {
			return err
		}
		if world.Rank() == 0 {
			fmt.Printf("%+v\n", all)
		}
		return nil
	})
	// Output: {Low:-1 High:3}
}

func ExampleComm_Gather() {
	mpitest.Main(3, func(world *mpi.Comm) error {
		mine := []int{10 * world.Rank(), 10*world.Rank() + 1}
		var all []int // only the root needs it
		if world.Rank() == 0 {
			all = make([]int, len(mine)*world.Size())
		}
		if err := world.Gather(mpi.Slice(mine), mpi.Slice(all), 0); err != nil {
			return err
		}
		if world.Rank() == 0 {
			fmt.Println(all)
		}
		return nil
	})
	// Output: [0 1 10 11 20 21]
}

// The ranks' parts differ in length, so the root first gathers the lengths.
func ExampleComm_Gatherv() {
	mpitest.Main(3, func(world *mpi.Comm) error {
		mine := slices.Repeat([]int{world.Rank()}, world.Rank()+1)
		length, counts := len(mine), make([]int, world.Size())
		if err := world.Gather(mpi.Ptr(&length), mpi.Slice(counts), 0); err != nil {
			return err
		}
		total := 0
		for _, count := range counts {
			total += count
		}
		all := make([]int, total)
		if err := world.Gatherv(mpi.Slice(mine), mpi.Slice(all), counts, nil, 0); err != nil {
			return err
		}
		if world.Rank() == 0 {
			fmt.Println(counts, all)
		}
		return nil
	})
	// Output: [1 2 3] [0 1 1 2 2 2]
}

// Each rank holds a row of a matrix, and ends with a column.
func ExampleComm_Alltoall() {
	mpitest.Main(3, func(world *mpi.Comm) error {
		first := 10 * world.Rank()
		row, column := []int{first, first + 1, first + 2}, make([]int, world.Size())
		if err := world.Alltoall(mpi.Slice(row), mpi.Slice(column)); err != nil {
			return err
		}
		fmt.Println("rank", world.Rank(), row, "->", column)
		return nil
	})
	// Unordered output:
	// rank 0 [0 1 2] -> [0 10 20]
	// rank 1 [10 11 12] -> [1 11 21]
	// rank 2 [20 21 22] -> [2 12 22]
}

// The sum advances while the rank does other work.
func ExampleComm_Iallreduce() {
	mpitest.Main(2, func(world *mpi.Comm) error {
		gradient := []float32{0.5, float32(world.Rank())}
		request := world.Iallreduce(mpi.InPlace, mpi.Slice(gradient), mpi.Sum)
		// Work that leaves gradient alone goes here.
		if _, err := request.Wait(); err != nil {
			return err
		}
		fmt.Println("rank", world.Rank(), gradient)
		return nil
	})
	// Unordered output:
	// rank 0 [1 1]
	// rank 1 [1 1]
}

// A solver sets up its test of convergence once, and starts it in each step.
func ExampleComm_AllreduceInit() {
	mpitest.Main(4, func(world *mpi.Comm) error {
		residual, worst := float64(world.Rank()+1), 0.0
		check, err := world.AllreduceInit(mpi.Ptr(&residual), mpi.Ptr(&worst), mpi.Max, nil)
		if err != nil {
			return err
		}
		defer check.Free()
		for step := 1; step == 1 || worst >= 1; step++ {
			residual /= 2
			if _, err := check.Start().Wait(); err != nil {
				return err
			}
			if world.Rank() == 0 {
				fmt.Println("step", step, "worst", worst)
			}
		}
		return nil
	})
	// Output:
	// step 1 worst 2
	// step 2 worst 1
	// step 3 worst 0.5
}

// The other ranks need not know the size of what the root has read.
func ExampleBcastValue() {
	mpitest.Main(2, func(world *mpi.Comm) error {
		var inputs []string
		if world.Rank() == 0 {
			inputs = strings.Fields("north.dat south.dat")
		}
		inputs, err := mpi.BcastValue(world, inputs, 0)
		if err != nil {
			return err
		}
		fmt.Println("rank", world.Rank(), "takes", inputs[world.Rank()])
		return nil
	})
	// Unordered output:
	// rank 0 takes north.dat
	// rank 1 takes south.dat
}

// One rank prints for all, so that the lines come in order.
func ExampleGatherValue() {
	mpitest.Main(3, func(world *mpi.Comm) error {
		lines, err := mpi.GatherValue(world, fmt.Sprintf("rank %d is ready", world.Rank()), 0)
		for _, line := range lines { // none but on the root
			fmt.Println(line)
		}
		return err
	})
	// Output:
	// rank 0 is ready
	// rank 1 is ready
	// rank 2 is ready
}
