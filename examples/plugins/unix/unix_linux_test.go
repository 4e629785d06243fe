package unix_test

import (
	"testing"

	"github.com/ompi-go/ompi-go/examples/plugins/unix"
	"github.com/ompi-go/ompi-go/framework/btl/btltest"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func TestContract(t *testing.T) {
	if err := btltest.Check(unix.Factory()); err != nil {
		t.Fatal(err)
	}
}

func TestCompiledIn(t *testing.T) {
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		if sum, err := mpi.AllreduceOne(world, world.Rank()+1, mpi.Sum); err != nil || sum != 6 {
			t.Errorf("got %d, %v", sum, err)
		}
	}, mpi.WithComponents(unix.Factory()), mpi.WithParam("btl", "unix"))
}
