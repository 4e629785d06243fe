package mpi_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func addInts(in, inout []int) {
	for i := range in {
		inout[i] += in[i]
	}
}

// The operator returns only after a whole collective on another communicator.
func TestUserOperatorHoldsUpNoOtherCall(t *testing.T) {
	blocking := func(c *mpi.Comm, x []int, op *mpi.Op) error { return c.Allreduce(mpi.InPlace, mpi.Slice(x), op) }
	for name, c := range map[string]struct {
		reduce func(*mpi.Comm, []int, *mpi.Op) error
		params []string
	}{
		"schedule": {blocking, []string{"coll", "^shm"}},
		"segment":  {blocking, []string{"coll_shm_warmup_calls", "0"}},
		"nonblocking": {reduce: func(c *mpi.Comm, x []int, op *mpi.Op) error {
			return mpi.WaitAll(c.Iallreduce(mpi.InPlace, mpi.Slice(x), op))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
				other, err := world.Dup()
				must(t, err)
				entered, released := make(chan struct{}), make(chan struct{})
				enter := sync.OnceFunc(func() { close(entered) })
				op := mpi.NewOp(func(in, inout []int) {
					enter()
					<-released
					addInts(in, inout)
				}, true)
				x, result := []int{world.Rank() + 1}, make(chan error)
				go func() { result <- c.reduce(world, x, op) }()
				<-entered
				must(t, other.Barrier())
				close(released)
				if must(t, <-result); x[0] != 3 {
					t.Errorf("the sum is %d", x[0])
				}
			}, withParams(c.params...)...)
		})
	}
}

func TestPinnedOperatorRunsOnlyInsideACall(t *testing.T) {
	for name, finish := range map[string]func(testing.TB, *mpi.Comm, mpi.Request){
		"Wait": func(testing.TB, *mpi.Comm, mpi.Request) {},
		"Test": func(_ testing.TB, _ *mpi.Comm, r mpi.Request) {
			for done := false; !done; _, done, _ = r.Test() {
			}
		},
		// Rank 3 sends only once it has the result, which needs rank 0's operator.
		"Recv": func(t testing.TB, world *mpi.Comm, r mpi.Request) {
			if world.Rank() == 0 {
				_, err := world.Recv(mpi.Buffer{}, 3, 0)
				must(t, err)
			}
			if world.Rank() == 3 {
				must(t, mpi.WaitAll(r))
				must(t, world.Send(mpi.Buffer{}, 0, 0))
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			mpitest.Run(t, 4, func(t testing.TB, world *mpi.Comm) {
				var computing atomic.Bool
				op := mpi.NewOp(func(in, inout []int) {
					if computing.Load() {
						t.Error("the operator ran while its rank was in no call")
					}
					addInts(in, inout)
				}, true).Pinned()
				x := []int{world.Rank()}
				r := world.Iallreduce(mpi.InPlace, mpi.Slice(x), op)
				computing.Store(true)
				time.Sleep(30 * time.Millisecond)
				computing.Store(false)
				finish(t, world, r)
				if must(t, mpi.WaitAll(r)); x[0] != 6 {
					t.Errorf("the sum is %d", x[0])
				}
			})
		})
	}
}
