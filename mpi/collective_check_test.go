package mpi_test

import (
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// unchecked is for tests of what calls do by themselves.
var unchecked = mpi.WithParam("mpi_check", "false")

// shortWays takes names and values in turn. It keeps the checks from standing in for the short ways of messages and accesses.
func shortWays(settings ...string) []mpi.Option {
	return append(withParams("mpi_check_buffers", "false", "mpi_check_types", "false"), withParams(settings...)...)
}

// runUnchecked is runOnNodes for a test of algorithms. The check would keep
// mismatches from them, and keep ranks from running ahead of each other.
func runUnchecked(t *testing.T, layout string, body func(testing.TB, *mpi.Comm), settings ...string) {
	t.Helper()
	runOnNodes(t, layout, body, append([]string{"mpi_check", "false"}, settings...)...)
}

func pick[T any](odd bool, usual, other T) T {
	if odd {
		return other
	}
	return usual
}

func waitFor(r mpi.Request) error {
	_, err := r.Wait()
	return err
}

func wantDisagreement(t testing.TB, err error, want string) {
	t.Helper()
	if wantClass(t, err, mpi.ErrNotSame); !strings.Contains(err.Error(), want) {
		t.Errorf("got %q, want %q", err, want)
	}
}

func TestCheckNamesRanksThatDisagree(t *testing.T) {
	ints := func(n int) mpi.Buffer { return mpi.Slice(make([]int32, n)) }
	cases := map[string]func(c *mpi.Comm, odd bool) error{
		"the operation differs: rank 0 called Barrier(), but rank 2 called Bcast(4 bytes, root 1)": func(c *mpi.Comm, odd bool) error {
			if odd {
				return c.Bcast(ints(1), 1)
			}
			return c.Barrier()
		},
		"rank 0 called Barrier(), but rank 2 called Ibarrier()": func(c *mpi.Comm, odd bool) error {
			if odd {
				return waitFor(c.Ibarrier())
			}
			return c.Barrier()
		},
		"the root differs: rank 0 called Ibcast(4 bytes, root 0), but rank 2 called Ibcast(4 bytes, root 2)": func(c *mpi.Comm, odd bool) error {
			return waitFor(c.Ibcast(ints(1), pick(odd, 0, 2)))
		},
		"the size differs: rank 0 called Bcast(4352 bytes, root 0), but rank 2 called Bcast(4568 bytes, root 0)": func(c *mpi.Comm, odd bool) error {
			return c.Bcast(ints(pick(odd, 1088, 1142)), 0)
		},
		"rank 2 called Allreduce(InPlace, 4194304 bytes": func(c *mpi.Comm, odd bool) error { // another algorithm
			return c.Allreduce(mpi.InPlace, ints(pick(odd, 1, 1<<20)), mpi.Sum)
		},
		"the operator differs": func(c *mpi.Comm, odd bool) error {
			return c.Reduce(ints(1), ints(1), pick(odd, mpi.Sum, mpi.Max), 3)
		},
		"the datatype differs": func(c *mpi.Comm, odd bool) error {
			return c.Allreduce(mpi.InPlace, pick(odd, ints(1), mpi.Ptr(new(float32))), mpi.Sum)
		},
		"InPlace differs: ": func(c *mpi.Comm, odd bool) error { return c.Allgather(pick(odd, ints(1), mpi.InPlace), ints(4)) },
		"rank 2 sends 8 bytes where rank 1 expects 4": func(c *mpi.Comm, odd bool) error {
			return c.Gatherv(ints(pick(odd, 1, 2)), ints(4), []int{1, 1, 1, 1}, nil, 1)
		},
		"rank 3 sends 4 bytes where rank 2 expects 0": func(c *mpi.Comm, odd bool) error {
			return c.Alltoallv(ints(4), []int{1, 1, 1, 1}, nil, ints(4), []int{1, 1, 1, pick(odd, 1, 0)}, nil)
		},
		"but rank 2 called Allgatherv(4 bytes, receiving [4 4 4 0] bytes)": func(c *mpi.Comm, odd bool) error {
			return c.Allgatherv(ints(1), ints(4), []int{1, 1, 1, pick(odd, 1, 0)}, nil)
		},
		"rank 2 called Ibcast(12 bytes, root 0)": func(c *mpi.Comm, odd bool) error {
			p, err := c.BcastInit(ints(pick(odd, 1, 3)), 0, nil)
			if err != nil {
				return err
			}
			return waitFor(p.Start())
		},
	}
	for want, call := range cases {
		mpitest.Run(t, 4, func(t testing.TB, world *mpi.Comm) {
			wantDisagreement(t, call(world, world.Rank() == 2), want)
			must(t, call(world, false))
			must(t, waitFor(world.Ibarrier()))
		})
	}
}

func TestCheckPassesOnARanksOwnMistake(t *testing.T) {
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		odd := world.Rank() == 1
		err := world.Allreduce(mpi.Slice(make([]int, pick(odd, 1, 1<<16))), mpi.Ptr(new(int)), mpi.Sum)
		if wantClass(t, err, pick(odd, mpi.ErrOther, mpi.ErrCount)); !odd {
			wantWords(t, err, "the collective failed on rank 1")
		}
		must(t, world.Barrier())
	})
}

func TestCheckEndsWhenACommunicatorIsRevoked(t *testing.T) {
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		c, err := world.Dup()
		must(t, err)
		var r mpi.Request
		if world.Rank() < 2 {
			r = c.Ibarrier()
		}
		if must(t, world.Barrier()); world.Rank() == 2 {
			must(t, c.Revoke())
		} else {
			wantClass(t, waitFor(r), mpi.ErrRevoked)
		}
	})
}

func TestCheckOnAnIntercommunicator(t *testing.T) {
	mpitest.Run(t, 5, func(t testing.TB, world *mpi.Comm) {
		side := world.Rank() % 2
		half, err := world.Split(side, 0)
		must(t, err)
		inter, err := half.IntercommCreate(0, world, 1-side, 0)
		must(t, err)
		root := pick(side == 1, 0, pick(half.Rank() == 1, mpi.ProcNull, mpi.Root))
		wantDisagreement(t, inter.Bcast(mpi.Ptr(new(int32)), root),
			"the root differs: rank 0 of the first group called Bcast(4 bytes, root 0), but rank 1 of the second group called Bcast(4 bytes, root Root)")
		must(t, inter.Barrier())
	})
}

func TestCheckLeavesNonblockingCallsNonblocking(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		if world.Rank() == 1 { // it starts only after rank 0's calls have returned
			wantStatus(t, 0, 0, 0)(world.Recv(mpi.Buffer{}, 0, 0))
		}
		first, second := 1, 10
		requests := []mpi.Request{
			world.Iallreduce(mpi.InPlace, mpi.Ptr(&first), mpi.Sum), world.Iallreduce(mpi.InPlace, mpi.Ptr(&second), mpi.Sum),
		}
		if world.Rank() == 0 {
			must(t, world.Send(mpi.Buffer{}, 1, 0))
		}
		if must(t, mpi.WaitAll(requests...)); first != 2 || second != 20 {
			t.Errorf("got the sums %d and %d", first, second)
		}
	})
}
