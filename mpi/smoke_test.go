package mpi_test

import (
	"testing"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func TestRing(t *testing.T) {
	mpitest.Run(t, 4, func(t testing.TB, world *mpi.Comm) {
		next, prev := (world.Rank()+1)%4, (world.Rank()+3)%4
		for _, n := range []int{1, 100, 5000, 1 << 20} {
			out, in := make([]int32, n), make([]int32, n)
			out[n-1] = int32(world.Rank())
			if _, err := world.Sendrecv(mpi.Slice(out), next, 0, mpi.Slice(in), prev, 0); err != nil || in[n-1] != int32(prev) {
				t.Fatal(in[n-1], err)
			}
		}
	})
}
