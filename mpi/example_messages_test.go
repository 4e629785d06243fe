package mpi_test

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// A struct of numbers needs no datatype.
func ExampleComm_Send() {
	type particle struct {
		ID       int32
		Position [2]float64
	}
	const tag = 7
	mpitest.Main(2, func(world *mpi.Comm) error {
		if world.Rank() == 0 {
			leaving := []particle{{1, [2]float64{0.5, 2}}, {2, [2]float64{1.5, 3}}}
			return world.Send(mpi.Slice(leaving), 1, tag)
		}
		arrived := make([]particle, 2)
		if _, err := world.Recv(mpi.Slice(arrived), 0, tag); err != nil {
			return err
		}
		fmt.Println(arrived)
		return nil
	})
	// Output: [{1 [0.5 2]} {2 [1.5 3]}]
}

// Rank 0 takes the others' results as they come. The status says whose each is.
func ExampleComm_Recv() {
	mpitest.Main(3, func(world *mpi.Comm) error {
		result := 100 * world.Rank()
		if world.Rank() != 0 {
			return world.Send(mpi.Ptr(&result), 0, 0)
		}
		for range world.Size() - 1 {
			status, err := world.Recv(mpi.Ptr(&result), mpi.AnySource, mpi.AnyTag)
			if err != nil {
				return err
			}
			fmt.Println(result, "from rank", status.Source)
		}
		return nil
	})
	// Unordered output:
	// 100 from rank 1
	// 200 from rank 2
}

// Each rank passes a value round a ring. With Send and then Recv, long
// messages would all wait for each other.
func ExampleComm_Sendrecv() {
	mpitest.Main(3, func(world *mpi.Comm) error {
		rank, size := world.Rank(), world.Size()
		next, previous := (rank+1)%size, (rank+size-1)%size
		mine, got := 10*rank, 0
		if _, err := world.Sendrecv(mpi.Ptr(&mine), next, 0, mpi.Ptr(&got), previous, 0); err != nil {
			return err
		}
		fmt.Println("rank", rank, "got", got)
		return nil
	})
	// Unordered output:
	// rank 0 got 20
	// rank 1 got 0
	// rank 2 got 10
}

// Ranks in a line swap their edge cells. ProcNull stands for the neighbour that
// the first and the last rank lack.
func ExampleComm_Isend() {
	mpitest.Main(3, func(world *mpi.Comm) error {
		rank := world.Rank()
		left, right := rank-1, rank+1
		if left < 0 {
			left = mpi.ProcNull
		}
		if right == world.Size() {
			right = mpi.ProcNull
		}
		cells := []int{0, 10*rank + 1, 10*rank + 2, 0} // two of its own, between two ghosts
		requests := []mpi.Request{
			world.Irecv(mpi.Ptr(&cells[0]), left, 0),
			world.Irecv(mpi.Ptr(&cells[3]), right, 0),
			world.Isend(mpi.Ptr(&cells[1]), left, 0),
			world.Isend(mpi.Ptr(&cells[2]), right, 0),
		}
		// Work that needs no ghost goes here.
		if err := mpi.WaitAll(requests...); err != nil {
			return err
		}
		fmt.Println("rank", rank, cells)
		return nil
	})
	// Unordered output:
	// rank 0 [0 1 2 11]
	// rank 1 [2 11 12 21]
	// rank 2 [12 21 22 0]
}

// A request can be one case of a select. Here nobody sends, so the receive is given up.
func ExampleComm_Irecv() {
	mpitest.Main(1, func(world *mpi.Comm) error {
		inbox := make([]byte, 64)
		request := world.Irecv(mpi.Slice(inbox), mpi.AnySource, 0)
		select {
		case <-request.Done():
		case <-time.After(time.Millisecond):
			if err := request.Cancel(); err != nil {
				return err
			}
		}
		_, err := request.Wait() // a message may have beaten the Cancel
		fmt.Println("canceled:", errors.Is(err, mpi.ErrCanceled))
		return nil
	})
	// Output: canceled: true
}

// Rank 0 handles each answer as soon as it is there.
func ExampleWaitAny() {
	mpitest.Main(3, func(world *mpi.Comm) error {
		if world.Rank() != 0 {
			answer := 1.5 * float64(world.Rank())
			return world.Send(mpi.Ptr(&answer), 0, 0)
		}
		answers := make([]float64, world.Size())
		requests := make([]mpi.Request, world.Size()) // the zero one for rank 0 is skipped
		for rank := 1; rank < world.Size(); rank++ {
			requests[rank] = world.Irecv(mpi.Ptr(&answers[rank]), rank, 0)
		}
		for {
			rank, _, err := mpi.WaitAny(requests)
			if err != nil || rank == mpi.Undefined {
				return err
			}
			fmt.Println("rank", rank, "says", answers[rank])
		}
	})
	// Unordered output:
	// rank 1 says 1.5
	// rank 2 says 3
}

// The receiver learns a message's length before it makes room for it.
func ExampleComm_Probe() {
	mpitest.Main(2, func(world *mpi.Comm) error {
		if world.Rank() == 0 {
			return world.Send(mpi.Slice([]int{2, 3, 5, 7, 11}), 1, 0)
		}
		status, err := world.Probe(context.Background(), mpi.AnySource, mpi.AnyTag)
		if err != nil {
			return err
		}
		n, err := mpi.Count[int](status)
		if err != nil {
			return err
		}
		primes := make([]int, n)
		if _, err := world.Recv(mpi.Slice(primes), status.Source, status.Tag); err != nil {
			return err
		}
		fmt.Println(primes)
		return nil
	})
	// Output: [2 3 5 7 11]
}

// A column of a matrix is sent from where it lies, and received as a plain slice.
func ExampleTyped() {
	mpitest.Main(2, func(world *mpi.Comm) error {
		const rows, columns = 3, 4
		if world.Rank() == 0 {
			matrix := []float64{
				0, 1, 2, 3,
				10, 11, 12, 13,
				20, 21, 22, 23,
			}
			column, err := datatype.Vector(rows, 1, columns, datatype.Float64)
			if err != nil {
				return err
			}
			return world.Send(mpi.Typed(matrix[2:], 1, column), 1, 0)
		}
		third := make([]float64, rows)
		if _, err := world.Recv(mpi.Slice(third), 0, 0); err != nil {
			return err
		}
		fmt.Println(third)
		return nil
	})
	// Output: [2 12 22]
}

// A value with strings, maps or pointers is no Buffer, and goes this way.
func ExampleSendValue() {
	type task struct {
		Name    string
		Weights map[string]float64
	}
	mpitest.Main(2, func(world *mpi.Comm) error {
		if world.Rank() == 0 {
			return mpi.SendValue(world, task{"fit", map[string]float64{"bias": 0.5}}, 1, 0)
		}
		t, status, err := mpi.RecvValue[task](context.Background(), world, mpi.AnySource, 0)
		if err != nil {
			return err
		}
		fmt.Printf("%+v from rank %d\n", t, status.Source)
		return nil
	})
	// Output: {Name:fit Weights:map[bias:0.5]} from rank 0
}
