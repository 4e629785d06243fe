package mpi_test

import (
	"testing"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func TestAllreduceOne(t *testing.T) {
	mpitest.Run(t, 5, func(t testing.TB, world *mpi.Comm) {
		if sum, err := mpi.AllreduceOne(world, world.Rank(), mpi.Sum); err != nil || sum != 10 {
			t.Errorf("got %d, %v", sum, err)
		}
		all := make([]int, 5)
		if err := world.Allgather(mpi.Slice([]int{world.Rank()}), mpi.Slice(all)); err != nil || all[4] != 4 {
			t.Errorf("got %d, %v", all, err)
		}
		if _, err := world.Iallreduce(mpi.InPlace, mpi.Slice(all), mpi.Sum).Wait(); err != nil || all[4] != 20 {
			t.Errorf("got %d, %v", all, err)
		}
	})
}
