package main

import (
	"log"
	"strings"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
)

// mistake makes a collective fail on rank 1. The test knows the numbers of the lines.
func mistake(world *mpi.Comm, kind, ending string) (err error) {
	odd := 0
	if world.Rank() == 1 {
		odd = 1
	}
	even, uneven := mpi.Slice(make([]int, 4)), mpi.Slice(make([]int, 4+odd))
	switch kind {
	case "count":
		err = world.Allreduce(mpi.InPlace, uneven, mpi.Sum)
	case "nonblocking":
		request := world.Iallreduce(mpi.InPlace, uneven, mpi.Sum)
		_, err = request.Wait()
	case "buffer":
		err = world.Allreduce(even, uneven, mpi.Sum)
	case "color":
		_, err = world.Split(-odd, 0)
	case "value":
		_, err = mpi.AllgatherValue(world, []func(){nil, main}[odd])
	case "everywhere":
		err = world.Allreduce(even, even, mpi.Sum)
	case "persistent":
		persistent, _ := world.AllreduceInit(mpi.InPlace, uneven, mpi.Sum, nil)
		_, err = persistent.Start().Wait()
	case "operator":
		for range 40 { // until shared memory serves
			_ = world.Barrier()
		}
		fragile := mpi.NewOp(func(_, _ []int) { _ = 1 / (1 - odd) }, true)
		err = world.Allreduce(mpi.InPlace, mpi.Slice(make([]int, 100_000)), fragile)
	}
	switch {
	case ending == "ignore":
		return nil
	case ending == "main":
		return err
	case strings.Contains(err.Error(), "its own error"):
		log.Fatal(err)
	}
	time.Sleep(time.Hour) // a rank that knows the cause keeps it to itself
	return nil
}
