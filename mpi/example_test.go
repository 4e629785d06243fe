package mpi_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// The ranks share out the steps of an integral, and add up their parts.
func Example() {
	mpitest.Main(4, func(world *mpi.Comm) error {
		const steps = 10000
		part := 0.0
		for i := world.Rank(); i < steps; i += world.Size() {
			x := (float64(i) + 0.5) / steps
			part += 4 / (1 + x*x) / steps
		}
		pi, err := mpi.AllreduceOne(world, part, mpi.Sum)
		if err != nil {
			return err
		}
		if world.Rank() == 0 {
			fmt.Printf("%.6f\n", pi)
		}
		return nil
	})
	// Output: 3.141593
}

// Started with no launcher, as here, a program is a job of one rank.
// Under "mpirun-go -n 4" it prints four lines.
func ExampleMain() {
	mpi.Main(func(world *mpi.Comm) error {
		fmt.Println("rank", world.Rank(), "of", world.Size())
		return nil
	})
	// Output: rank 0 of 1
}

// Init is for a program that handles failures itself.
func ExampleInit() {
	session, err := mpi.Init(mpi.WithParam("mpi_stall_report", "5m"))
	if err != nil {
		log.Fatal(err)
	}
	world := session.World()
	fmt.Println("rank", world.Rank(), "of", world.Size())
	if err := session.Finalize(); err != nil {
		log.Fatal(err)
	}
	// Output: rank 0 of 1
}

// An error has a class, names its call, and leaves the communicator usable.
func ExampleError() {
	mpitest.Main(2, func(world *mpi.Comm) error {
		if world.Rank() == 0 {
			return world.Send(mpi.Slice([]int32{1, 2, 3}), 1, 0)
		}
		short := make([]int32, 2)
		_, err := world.Recv(mpi.Slice(short), 0, 0)
		if !errors.Is(err, mpi.ErrTruncate) {
			return err
		}
		if e, ok := errors.AsType[*mpi.Error](err); ok {
			fmt.Printf("%s: %v, after %v\n", e.Call, e.Class, short)
		}
		return nil
	})
	// Output: Recv: message truncated, after [1 2]
}
