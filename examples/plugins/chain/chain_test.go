package chain_test

import (
	"bytes"
	"testing"

	"github.com/ompi-go/ompi-go/examples/plugins/chain"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/coll/colltest"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func TestSchedules(t *testing.T) {
	if err := colltest.Check(chain.Factory(), colltest.Options{Ops: []coll.Op{coll.Bcast, coll.Barrier}}); err != nil {
		t.Fatal(err)
	}
}

func TestCompiledIn(t *testing.T) {
	want := []byte("passed on in pieces of five bytes")
	mpitest.Run(t, 4, func(t testing.TB, world *mpi.Comm) {
		got := make([]byte, len(want))
		if world.Rank() == 2 {
			copy(got, want)
		}
		if err := world.Bcast(mpi.Slice(got), 2); err != nil || !bytes.Equal(got, want) {
			t.Errorf("got %q, %v", got, err)
		}
	}, mpi.WithComponents(chain.Factory()), mpi.WithParam("coll_chain_segment_size", "5"))
}
