package mpi_test

import (
	"errors"
	"sync"
	"testing"

	"github.com/ompi-go/ompi-go/mpi"
)

func wantOverlap(t testing.TB, err error) {
	t.Helper()
	if !errors.Is(err, mpi.ErrComm) || errors.Is(err, mpi.ErrRevoked) {
		t.Errorf("got the error %v, want ErrComm", err)
	}
	wantWords(t, err, "rank 0", "at once", "Dup or Threads")
}

// orderedCalls cannot end on rank 0 while rank 1 stays away.
var orderedCalls = map[string]func(c *mpi.Comm) error{
	"Barrier":        (*mpi.Comm).Barrier,
	"Allreduce":      func(c *mpi.Comm) error { return c.Allreduce(mpi.InPlace, mpi.Ptr(new(int)), mpi.Sum) },
	"AllreduceOne":   func(c *mpi.Comm) error { return second(mpi.AllreduceOne(c, 1, mpi.Sum)) },
	"Bcast":          func(c *mpi.Comm) error { return c.Bcast(mpi.Ptr(new(int)), 1) },
	"Split":          func(c *mpi.Comm) error { return second(c.Split(0, 0)) },
	"SplitType":      func(c *mpi.Comm) error { return second(c.SplitType(mpi.TypeHWUnguided, 0, nil)) },
	"Create":         func(c *mpi.Comm) error { return second(c.Create(c.Group())) },
	"CartCreate":     func(c *mpi.Comm) error { return second(c.CartCreate([]int{2}, nil, false)) },
	"DistGraph":      func(c *mpi.Comm) error { return second(c.DistGraphCreate(nil, nil, nil, nil, false)) },
	"Adjacent":       func(c *mpi.Comm) error { return second(c.DistGraphCreateAdjacent(mpi.Adjacency{}, nil, false)) },
	"Intercomm":      func(c *mpi.Comm) error { return second(c.IntercommCreate(1, nil, 0, 0)) },
	"Threads":        func(c *mpi.Comm) error { return c.Threads(1, (*mpi.Comm).Barrier) },
	"BcastValue":     func(c *mpi.Comm) error { return second(mpi.BcastValue(c, "", 1)) },
	"GatherValue":    func(c *mpi.Comm) error { return second(mpi.GatherValue(c, "", 0)) },
	"AllgatherValue": func(c *mpi.Comm) error { return second(mpi.AllgatherValue(c, "")) },
	"ScatterValue":   func(c *mpi.Comm) error { return second(mpi.ScatterValue[string](c, nil, 1)) },
}

// overlap has rank 0 make two calls at once, on a communicator whose quick ways are in use.
func overlap(t testing.TB, world *mpi.Comm, calls ...func(*mpi.Comm) error) {
	c, err := world.Dup()
	must(t, err)
	must(t, errors.Join(c.Barrier(), second(mpi.AllreduceOne(c, 1, mpi.Sum)), world.Barrier()))
	if c.Rank() == 0 {
		var all sync.WaitGroup
		for _, call := range calls {
			all.Go(func() { wantOverlap(t, call(c)) })
		}
		all.Wait()
	}
	wantOverlap(t, second(c.Recv(mpi.Buffer{}, 0, 0)))
	wantOverlap(t, c.Barrier())
	wantOverlap(t, second(c.Shrink()))
	must(t, c.Free())
	wantSum(t, world, 1, 2)
}

// persistently makes a call that may not wait until it fails.
func persistently(call func(*mpi.Comm) error) func(*mpi.Comm) error {
	return func(c *mpi.Comm) (err error) {
		for ; err == nil; settle() {
			err = call(c)
		}
		return err
	}
}

func TestCollectivesThatOverlapFailTheCommunicator(t *testing.T) {
	for _, stack := range []string{"shm", "tuned"} {
		runUnchecked(t, "AA", func(t testing.TB, world *mpi.Comm) {
			for _, call := range orderedCalls {
				overlap(t, world, call, call)
				overlap(t, world, call, (*mpi.Comm).Barrier)
			}
			overlap(t, world, (*mpi.Comm).Barrier, persistently(func(c *mpi.Comm) error { return second(c.Dup()) }))
			overlap(t, world, (*mpi.Comm).Barrier, persistently(func(c *mpi.Comm) error {
				_, _, err := c.Ibarrier().Test()
				return err
			}))
			overlap(t, world, func(c *mpi.Comm) error { return second(c.Agree(1)) }, func(c *mpi.Comm) error { return second(c.Shrink()) })
		}, stacks[stack]...)
	}
}

func TestWhatMayOverlapACollective(t *testing.T) {
	runOnNodes(t, "AA", func(t testing.TB, world *mpi.Comm) {
		persistent, err := world.BarrierInit(nil)
		must(t, err)
		self, pending := world.Session().Self(), world.Ibarrier()
		var all sync.WaitGroup
		for _, call := range []func() error{
			world.Barrier,
			func() error { return waitFor(pending) },
			func() error { return waitFor(persistent.Start()) },
			func() error { return second(world.Agree(1)) },
			func() error { return second(world.CreateGroup(world.Group(), 1)) },
			func() error { return second(world.CreateGroup(world.Group(), 2)) },
			func() error { return second(self.IntercommCreate(0, world, 1-world.Rank(), 3)) },
			func() error { return second(self.IntercommCreate(0, world, 1-world.Rank(), 4)) },
			self.Barrier,
		} {
			all.Go(func() {
				for range 20 {
					if err := call(); err != nil {
						t.Error(err)
					}
				}
			})
		}
		all.Wait()
		must(t, world.Threads(1, func(*mpi.Comm) error { return world.Barrier() }))
	})
}
