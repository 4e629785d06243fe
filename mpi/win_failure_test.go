package mpi_test

import (
	"cmp"
	"errors"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/mpi"
)

// mortalWindows holds the parameters, as names and values in turn, for each way of serving a window.
var mortalWindows = []string{"osc shm", "osc am", "btl tcp", "btl portals4", "topo_virtual_nodes 2"}

// onEachComponent runs three ranks with an allocated window. A rank that calls
// runtime.Goexit dies, and the job is aborted once the others are done.
func onEachComponent(t *testing.T, body func(t *testing.T, world *mpi.Comm, w *mpi.Win, all *inproc.World)) {
	for _, settings := range mortalWindows {
		t.Run(settings, func(t *testing.T) {
			var bodies sync.WaitGroup
			bodies.Add(3)
			eachRank(t, 3, func(_ int, inJob mpi.Option) {
				var options core.Options
				inJob(&options)
				isProcess, opts := options.World == nil, append(withParams(strings.Fields(settings)...), inJob)
				if isProcess { // so that the survivors wait for each other in Finalize
					opts = append(opts, withParams(recovery...)...)
				}
				session, err := mpi.Init(opts...)
				must(t, err)
				defer session.Finalize() //nolint:errcheck // it fails if a rank has died
				func() {
					defer bodies.Done()
					w, _, err := mpi.WinAllocate[int](session.World(), 1, nil)
					must(t, err)
					body(t, session.World(), w, options.World)
				}()
				if !isProcess {
					bodies.Wait()
					options.World.Abort(errors.New("the test is over"))
				}
			})
		})
	}
}

// meet has every pair of ranks exchange a message, so that each notices another's death.
func meet(t *testing.T, world *mpi.Comm) {
	for distance := 1; distance < world.Size(); distance++ {
		to, from := (world.Rank()+distance)%world.Size(), (world.Rank()+world.Size()-distance)%world.Size()
		must(t, second(world.Sendrecv(mpi.Buffer{}, to, 0, mpi.Buffer{}, from, 0)))
	}
	must(t, world.Barrier())
}

// linger gives the other ranks time to start waiting. The tests pass either way.
func linger() { time.Sleep(30 * time.Millisecond) }

func wantDeath(t *testing.T, err error) {
	t.Helper()
	if !errors.Is(err, mpi.ErrProcFailed) || !strings.Contains(err.Error(), "rank 1") {
		t.Errorf("got the error %v, want the death of rank 1", err)
	}
}

func TestADeadRanksLockEndsThoseWhoWaitForIt(t *testing.T) {
	onEachComponent(t, func(t *testing.T, world *mpi.Comm, w *mpi.Win, _ *inproc.World) {
		if world.Rank() == 1 {
			must(t, w.Lock(mpi.LockExclusive, 0))
		}
		if meet(t, world); world.Rank() == 1 {
			linger()
			runtime.Goexit()
		}
		wantDeath(t, w.Lock(mpi.LockShared, 0))
		wantDeath(t, w.Lock(mpi.LockExclusive, 0))
		one := mpi.Slice([]int{1})
		must(t, cmp.Or(w.Lock(mpi.LockExclusive, 2), w.Put(one, mpi.Target{Rank: 2}), w.Unlock(2)))
	})
}

func TestADeadWaiterHoldsNobodyUp(t *testing.T) {
	onEachComponent(t, func(t *testing.T, world *mpi.Comm, w *mpi.Win, _ *inproc.World) {
		if world.Rank() == 0 {
			must(t, w.Lock(mpi.LockExclusive, 2))
		}
		if meet(t, world); world.Rank() == 1 {
			ended := make(chan error)
			go func() { ended <- w.Lock(mpi.LockExclusive, 2) }()
			defer func() { wantWords(t, <-ended, "finalized") }()
			defer world.Session().Finalize() //nolint:errcheck // it only has to return
			linger()
			runtime.Goexit()
		}
		wantDeath(t, second(world.Recv(mpi.Buffer{}, 1, 0)))
		// A target that had not heard of the death yet would hand the lock to the dead rank.
		other := 2 - world.Rank()
		if must(t, second(world.Sendrecv(mpi.Buffer{}, other, 0, mpi.Buffer{}, other, 0))); world.Rank() == 0 {
			must(t, w.Unlock(2))
		}
		must(t, cmp.Or(w.Lock(mpi.LockExclusive, 2), w.Unlock(2)))
	})
}

func TestAccessesToADeadRankFail(t *testing.T) {
	onEachComponent(t, func(t *testing.T, world *mpi.Comm, w *mpi.Win, _ *inproc.World) {
		if meet(t, world); world.Rank() == 1 {
			linger()
			runtime.Goexit()
		}
		one, got, err := mpi.Slice([]int{1}), mpi.Slice([]int{0}), w.LockAll()
		for err == nil {
			err = cmp.Or(w.FetchAndOp(one, got, mpi.Target{Rank: 1}, mpi.Sum), w.Flush(1))
		}
		wantDeath(t, err)
		wantDeath(t, w.Put(one, mpi.Target{Rank: 1}))
		wantDeath(t, mpi.WaitAll(w.Rget(got, mpi.Target{Rank: 1})))
		wantDeath(t, w.Flush(1))
		must(t, cmp.Or(w.FetchAndOp(one, got, mpi.Target{Rank: 2 - world.Rank()}, mpi.Sum), w.UnlockAll()))
		wantDeath(t, w.Lock(mpi.LockShared, 1))
	})
}

func TestActiveEpochsEndWhenAPartnerDies(t *testing.T) {
	onEachComponent(t, func(t *testing.T, world *mpi.Comm, w *mpi.Win, _ *inproc.World) {
		victim, err := w.Group().Incl(1)
		must(t, err)
		switch meet(t, world); world.Rank() {
		case 0:
			wantDeath(t, w.Start(victim))
		case 1:
			linger()
			runtime.Goexit()
		default:
			wantDeath(t, cmp.Or(w.Post(victim), w.Wait()))
		}
		wantDeath(t, w.Fence())
		wantDeath(t, w.Free())
		wantClass(t, w.Fence(), mpi.ErrWin)
	})
}

func TestAnAbortEndsEveryWait(t *testing.T) {
	onEachComponent(t, func(t *testing.T, world *mpi.Comm, w *mpi.Win, all *inproc.World) {
		if world.Rank() == 1 {
			must(t, w.Lock(mpi.LockExclusive, 0))
		}
		wantEnded := func(err error) {
			// Over a network, a rank that has heard of the abort may hang up before this one hears.
			if !errors.Is(err, mpi.ErrProcFailed) {
				wantClass(t, err, mpi.ErrProcAborted)
			}
		}
		// The abort may overtake the end of the barrier, so nobody checks it.
		switch _ = world.Barrier(); world.Rank() {
		case 0:
			wantEnded(w.Lock(mpi.LockShared, 0))
		case 1:
			linger()
			all.Abort(errors.New("enough"))
		default:
			wantEnded(w.Start(w.Group()))
		}
	})
}

func TestATargetThatHasGivenUpSaysSo(t *testing.T) {
	eachRank(t, 2, func(rank int, inJob mpi.Option) {
		session, err := mpi.Init(inJob)
		must(t, err)
		w, err := mpi.WinCreate(session.World(), mpi.Slice([]int{0}), nil)
		must(t, err)
		if rank == 1 {
			func() {
				defer func() { _ = recover() }()
				defer w.Free() //nolint:errcheck // the point is that it returns
				panic("a bug")
			}()
		}
		if must(t, session.World().Barrier()); rank == 0 {
			wantClass(t, w.Lock(mpi.LockShared, 1), mpi.ErrWin)
		}
		must(t, session.Finalize())
	})
}

func TestRevokeEndsEveryWaitInAWindow(t *testing.T) {
	onEachComponent(t, func(t *testing.T, world *mpi.Comm, unrelated *mpi.Win, _ *inproc.World) {
		c, err := world.Dup()
		must(t, err)
		var windows [4]*mpi.Win
		for i := range windows {
			windows[i], _, err = mpi.WinAllocate[int](c, 1, nil)
			must(t, err)
		}
		if world.Rank() == 1 {
			must(t, windows[0].Lock(mpi.LockExclusive, 0))
		}
		if must(t, world.Barrier()); world.Rank() == 1 {
			linger()
			must(t, c.Revoke())
		} else {
			var waits sync.WaitGroup
			for _, wait := range []func() error{
				func() error { return windows[0].Lock(mpi.LockShared, 0) },
				func() error { return windows[1].Fence() },
				func() error { return windows[2].Start(c.Group()) },
				func() error { return cmp.Or(windows[3].Post(c.Group()), windows[3].Wait()) },
			} {
				waits.Go(func() { wantClass(t, wait(), mpi.ErrRevoked) })
			}
			waits.Wait()
		}
		must(t, world.Barrier())
		for _, w := range windows {
			wantClass(t, w.Put(mpi.Slice([]int{1}), mpi.Target{}), mpi.ErrRevoked)
			wantClass(t, w.Free(), mpi.ErrRevoked)
		}
		must(t, cmp.Or(unrelated.Fence(), unrelated.Free()))
		_ = world.Barrier() // the abort may overtake its end
	})
}

func TestRevokeEndsTheMakingOfAWindow(t *testing.T) {
	onEachComponent(t, func(t *testing.T, world *mpi.Comm, _ *mpi.Win, _ *inproc.World) {
		for absent := range world.Size() {
			c, err := world.Dup()
			must(t, err)
			if must(t, world.Barrier()); world.Rank() == absent {
				linger()
				must(t, c.Revoke())
			} else {
				_, _, err := mpi.WinAllocate[int](c, 1, nil)
				wantClass(t, err, mpi.ErrRevoked)
			}
		}
	})
}

// The first rank of the second node would make its segment, but never comes.
func TestNobodyWaitsForTheSegmentOfARevokedWindow(t *testing.T) {
	runOnNodes(t, "ABB", func(t testing.TB, world *mpi.Comm) {
		c, err := world.DupWithInfo(mpi.Info{"ompi_comm_coll_preference": "basic"})
		must(t, err)
		if must(t, world.Barrier()); world.Rank() == 1 {
			linger()
			must(t, c.Revoke())
		} else {
			wantClass(t, second(mpi.WinCreate(c, mpi.Buffer{}, nil)), mpi.ErrRevoked)
		}
	})
}
