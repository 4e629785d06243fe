package ob1_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/ompi-go/ompi-go/components/pml/ob1"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func TestOnlyTheFirstCanceledSendIsSearchedFor(t *testing.T) {
	const sends = 5000
	var inspector ob1.Inspector
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		requests := make([]mpi.Request, sends)
		for tag := range requests {
			requests[tag] = world.Issend(mpi.Buffer{}, 0, tag)
		}
		for left, request := range slices.Backward(requests) {
			if err := request.Cancel(); err != nil {
				t.Fatal(err)
			}
			if _, err := request.Wait(); !errors.Is(err, mpi.ErrCanceled) {
				t.Fatalf("send %d ends with %v", left, err)
			}
			if indexed := inspector.Indexed(0); indexed != left {
				t.Fatalf("%d of the %d sends left are indexed", indexed, left)
			}
		}
	}, mpi.WithComponents(inspector.Factory()))
}
