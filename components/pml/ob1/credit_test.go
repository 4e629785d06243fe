package ob1_test

import (
	"testing"

	"github.com/ompi-go/ompi-go/components/pml/ob1"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// Every peer sends all its messages before rank 0 posts a receive, so one that waited would hang.
func TestInALargeJobEachPeerInUseTakes64EagerMessages(t *testing.T) {
	const jobRanks, ranks, messages, size = 10000, 9, 64, 16 << 10
	mpitest.Run(t, ranks, func(t testing.TB, world *mpi.Comm) {
		data := make([]byte, size)
		for i := 0; i < messages && world.Rank() > 0; i++ {
			data[size-1] = byte(i + world.Rank())
			if err := world.Send(mpi.Slice(data), 0, 0); err != nil {
				t.Fatal(err)
			}
		}
		if err := world.Barrier(); err != nil {
			t.Fatal(err)
		}
		for i := 0; i < messages*(ranks-1) && world.Rank() == 0; i++ {
			from := 1 + i/messages
			status, err := world.Recv(mpi.Slice(data), from, 0)
			if want := byte(i%messages + from); err != nil || status.Bytes != size || data[size-1] != want {
				t.Fatalf("message %d ends in %d, not %d: %+v, %v", i, data[size-1], want, status, err)
			}
		}
	}, mpi.WithComponents(ob1.FactoryOfAJob(jobRanks, 128<<20)))
}
