package mpi_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func wantSum(t testing.TB, c *mpi.Comm, mine, want int) {
	t.Helper()
	if sum, err := mpi.AllreduceOne(c, mine, mpi.Sum); err != nil || sum != want {
		t.Errorf("the sum is %d, %v; want %d", sum, err, want)
	}
}

func TestRevokeEndsWhatIsPending(t *testing.T) {
	overEachTransport(t, 5, func(t *testing.T, world *mpi.Comm) {
		c, err := world.Dup()
		must(t, err)
		freed, err := world.Dup()
		must(t, err)
		var pending []mpi.Request
		if c.Rank() != 3 {
			pending = []mpi.Request{
				c.Irecv(mpi.Buffer{}, 3, 0), c.Irecv(mpi.Buffer{}, mpi.AnySource, 0), c.Issend(mpi.Buffer{}, 3, 1),
				c.Isend(mpi.Slice(make([]byte, 1<<20)), 3, 1), c.Ibarrier(), freed.Ibarrier(), freed.Irecv(mpi.Buffer{}, 3, 0),
			}
			must(t, freed.Free())
		}
		must(t, world.Barrier())
		if c.Rank() == 3 {
			must(t, errors.Join(c.Revoke(), c.Revoke(), freed.Revoke()))
		}
		blocking := []func() error{
			c.Barrier,
			func() error { return second(c.Probe(context.Background(), 3, 0)) },
			func() error { return second(c.CreateGroup(c.Group(), 0)) },
		}
		if c.Rank() == 4 { // below rank 1 in CreateGroup's tree
			wantClass(t, blocking[2](), mpi.ErrRevoked)
		}
		wantClass(t, blocking[c.Rank()%2](), mpi.ErrRevoked)
		for _, r := range pending {
			wantClass(t, second(r.Wait()), mpi.ErrRevoked)
		}
		wantWords(t, c.Send(mpi.Buffer{}, 0, 0), "communicator revoked", "rank 3")
		wantClass(t, second(c.Dup()), mpi.ErrRevoked)

		must(t, errors.Join(c.SetName("old"), second(c.Info())))
		if flag, err := c.Agree(6 | c.Rank()&1); flag != 6 || err != nil {
			t.Errorf("Agree gave %d, %v", flag, err)
		}
		next, err := c.Shrink()
		must(t, err)
		wantSum(t, next, 1, 5)
		wantSum(t, world, 1, 5)
		must(t, c.Free())
		wantClass(t, c.Revoke(), mpi.ErrComm)
		wantClass(t, second(c.Shrink()), mpi.ErrComm)
	})
}

func TestRevokeOvertakesCreation(t *testing.T) {
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		if world.Rank() != 0 { // rank 0 is the root of a Dup, and waits for nobody
			time.Sleep(20 * time.Millisecond)
		}
		c, err := world.Dup()
		must(t, err)
		later, request := world.Idup()
		must(t, second(request.Wait()))
		if world.Rank() == 0 {
			must(t, errors.Join(c.Revoke(), later.Revoke(), world.Session().Self().Revoke()))
		}
		wantClass(t, second(c.Recv(mpi.Buffer{}, 0, 0)), mpi.ErrRevoked)
		wantClass(t, second(later.Recv(mpi.Buffer{}, 0, 0)), mpi.ErrRevoked)
		wantUnusable(t, c, "revoked")
		wantUnusable(t, later, "revoked")
		must(t, world.Barrier())
		if err := world.Session().Self().Barrier(); errors.Is(err, mpi.ErrRevoked) != (world.Rank() == 0) {
			t.Errorf("after rank 0 has revoked its Self, a barrier gives %v", err)
		}
	})
}

func TestShrinkAnIntercommunicator(t *testing.T) {
	mortalRanks(t, 5, recovery, func(world *mpi.Comm) {
		side := world.Rank() % 2
		half, err := world.Split(side, 0)
		must(t, err)
		inter, err := half.IntercommCreate(0, world, 1-side, 0)
		must(t, err)
		if flag, err := inter.Agree(4 + side); err != nil || flag != 5-side {
			t.Errorf("Agree gave side %d the flag %d, %v", side, flag, err)
		}
		if world.Rank() == 0 {
			die(world)
			return
		}
		next, err := inter.Shrink()
		must(t, err)
		if !next.IsInter() || next.Rank() != (world.Rank()-1)/2 || !slices.Equal(inter.Failed(), []int{0}[:side]) {
			t.Errorf("rank %d has become rank %d, and counts %v as dead", world.Rank(), next.Rank(), inter.Failed())
		}
		wantSum(t, next, world.Rank(), []int{1 + 3, 2 + 4}[side])
	})
}

func TestAgreeAmongThreads(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		errGiveUp := errors.New("no")
		err := world.Threads(3, func(tc *mpi.Comm) error {
			if flag, err := tc.Agree(^(1 << tc.Rank())); flag != ^0b111111 || err != nil {
				t.Errorf("Agree gave %b, %v", flag, err)
			}
			if tc.Barrier() != nil || tc.Rank() == 4 {
				return errGiveUp
			}
			return second(tc.Shrink())
		})
		if !errors.Is(err, errGiveUp) && !errors.Is(err, mpi.ErrProcAborted) {
			t.Errorf("Threads gave %v", err)
		}
	})
}

// Ranks near the root of the tree die in the middle of a run of agreements.
func TestSurvivorsAgreeThroughDeaths(t *testing.T) {
	const ranks, victims = 24, 7
	for seed := range 4 {
		var (
			mu        sync.Mutex
			histories = map[string][]int{}
		)
		mortalRanks(t, ranks, recovery, func(world *mpi.Comm) {
			random := rand.New(rand.NewPCG(uint64(seed), uint64(world.Rank())))
			if world.Rank() < victims {
				time.AfterFunc(time.Duration(random.Int64N(int64(150*time.Millisecond))), func() { die(world) })
			}
			var history []byte
			for c := world; c.Size() > ranks-victims; {
				flag, err := c.Agree(^(1 << random.IntN(63)))
				history = fmt.Append(history, flag, err == nil)
				if err != nil {
					if c, err = c.Shrink(); err != nil {
						if world.Rank() >= victims {
							t.Error(err)
						}
						return
					}
				}
			}
			mu.Lock()
			defer mu.Unlock()
			histories[string(history)] = append(histories[string(history)], world.Rank())
		})
		if len(histories) != 1 {
			t.Errorf("with the seed %d the survivors have %d histories", seed, len(histories))
		}
	}
}
