package mpi_test

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func TestThreadsAreRanks(t *testing.T) {
	counts := []int{2, 1, 3}
	runOnNodes(t, "AAB", func(t testing.TB, world *mpi.Comm) {
		var last *mpi.Comm
		for range 2 {
			must(t, world.Threads(counts[world.Rank()], func(tc *mpi.Comm) error {
				hosts, own := make([]int, tc.Size()), world.Rank()
				if err := tc.Allgather(mpi.Ptr(&own), mpi.Slice(hosts)); err != nil || !slices.Equal(hosts, []int{0, 0, 1, 2, 2, 2}) {
					return fmt.Errorf("the ranks are on the processes %v: %w", hosts, err)
				}
				me, left := tc.Rank(), 0
				status, err := tc.Sendrecv(mpi.Ptr(&me), (me+1)%6, 0, mpi.Ptr(&left), mpi.AnySource, 0)
				if err != nil || left != (me+5)%6 || status.Source != left {
					return fmt.Errorf("got %d from rank %d: %w", left, status.Source, err)
				}
				checkCollectives(t, tc, 0, []form{blockingForm}, 0, 5000)
				half, err := tc.Split(me%2, 0)
				if err != nil {
					return err
				}
				if sum, err := mpi.AllreduceOne(half, me, mpi.Sum); err != nil || sum != 6+me%2*3 {
					return fmt.Errorf("the half's sum is %d: %w", sum, err)
				}
				if me == 0 {
					last = half
				}
				return nil
			}))
		}
		if world.Rank() == 0 {
			wantClass(t, last.Barrier(), mpi.ErrComm)
		}
	}, stacks["shm"]...)
}

func TestAFailedThreadReleasesTheOthers(t *testing.T) {
	errPaper := errors.New("out of paper")
	runOnNodes(t, "AAB", func(t testing.TB, world *mpi.Comm) {
		err := world.Threads(2, func(tc *mpi.Comm) error {
			dup, err := tc.Dup()
			switch {
			case err != nil:
				return err
			case tc.Rank() == 3:
				return errPaper
			case tc.Rank()%2 == 0:
				return second(dup.Recv(mpi.Buffer{}, 3, 0))
			}
			return tc.Barrier()
		})
		if wantWords(t, err, "rank 3"); world.Rank() == 1 {
			wantClass(t, err, errPaper)
		} else {
			wantClass(t, err, mpi.ErrProcAborted)
		}
		must(t, world.Barrier())
	})
}

func TestThreadsPassesAPanicOn(t *testing.T) {
	runOnNodes(t, "A", func(t testing.TB, world *mpi.Comm) {
		defer func() { wantWords(t, fmt.Errorf("%v", recover()), "rank 1", "out of ink") }()
		_ = world.Threads(2, func(tc *mpi.Comm) error {
			if tc.Rank() == 1 {
				panic("out of ink")
			}
			return tc.Barrier()
		})
	})
}

func TestABadThreadCountFailsOnAllRanks(t *testing.T) {
	runOnNodes(t, "AA", func(t testing.TB, world *mpi.Comm) {
		wantClass(t, world.Threads(world.Rank(), (*mpi.Comm).Barrier), mpi.ErrArg)
		wantClass(t, world.Threads(1, nil), mpi.ErrArg)
	})
}

func TestRanksDivideTheCPUsThatTheyShare(t *testing.T) {
	if hw.Quota(os.DirFS("/")) < 6 {
		t.Skip("a cgroup's quota leaves the ranks less than their bindings")
	}
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		mpi.PretendBinding(world.Session(), hw.Binding{CPUs: [][]int{{0, 1}, {0, 1}, {70, 71}}[world.Rank()]})
		wantEqual(t, surely(world.CPUs()), min([]int{1, 1, 2}[world.Rank()], runtime.GOMAXPROCS(0)))
	})
}
