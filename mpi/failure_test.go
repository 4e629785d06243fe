package mpi_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
)

// These tests run with no launcher that could tell of a death.
var mortalTransports = []string{"shm", "tcp", "portals4", "shm and tcp"}

var recovery = []string{"mpi_ft_enable", "true"}

// die makes a rank leave without finalizing. Any goroutine may call it.
func die(c *mpi.Comm) {
	var dying sync.WaitGroup
	dying.Go(func() {
		defer c.Session().Finalize() //nolint:errcheck // it only abandons the job
		runtime.Goexit()
	})
	dying.Wait()
}

// mortalRanks runs body, and then Finalize, which must succeed if the job recovers.
func mortalRanks(t *testing.T, ranks int, settings []string, body func(world *mpi.Comm), opts ...mpi.Option) {
	eachRank(t, ranks, func(_ int, inJob mpi.Option) {
		session, err := mpi.Init(slices.Concat(withParams(settings...), opts, []mpi.Option{inJob})...)
		if err != nil {
			t.Error(err)
			return
		}
		defer session.Finalize() //nolint:errcheck // if a check has ended this goroutine
		body(session.World())
		if err := session.Finalize(); err != nil && slices.Contains(settings, recovery[0]) {
			t.Error(err)
		}
	})
}

func overEachTransport(t *testing.T, ranks int, body func(t *testing.T, world *mpi.Comm)) {
	for _, name := range mortalTransports {
		t.Run(name, func(t *testing.T) {
			mortalRanks(t, ranks, slices.Concat(transports[name], recovery), func(world *mpi.Comm) { body(t, world) })
		})
	}
}

func wantFailure(t testing.TB, what string, err error, words ...string) {
	t.Helper()
	if !errors.Is(err, mpi.ErrProcFailed) {
		t.Errorf("%s: got the error %v, want ErrProcFailed", what, err)
	}
	wantWords(t, err, words...)
}

func TestEveryOperationThatNeedsTheDeadFails(t *testing.T) {
	const victim = 2
	long := mpi.Slice(make([]byte, 1<<20))
	overEachTransport(t, 6, func(t *testing.T, world *mpi.Comm) {
		newWindow := func(c *mpi.Comm) *mpi.Win {
			w, _, err := mpi.WinAllocate[int](c, 1, nil)
			must(t, err)
			return w
		}
		locked, fenced := newWindow(world), newWindow(world)
		operations := []struct {
			name string
			run  func(c *mpi.Comm) error
		}{
			{"Recv", func(c *mpi.Comm) error { return second(c.Recv(mpi.Buffer{}, victim, 0)) }},
			{"AnySource", func(c *mpi.Comm) error { return second(c.Irecv(mpi.Buffer{}, mpi.AnySource, 0).Wait()) }},
			{"Probe", func(c *mpi.Comm) error { return second(c.Probe(context.Background(), mpi.AnySource, 0)) }},
			{"Send", func(c *mpi.Comm) error { return c.Send(long, victim, 0) }},
			{"Ssend", func(c *mpi.Comm) error { return c.Ssend(mpi.Buffer{}, victim, 0) }},
			{"Barrier", (*mpi.Comm).Barrier},
			{"Ibarrier", func(c *mpi.Comm) error { return second(c.Ibarrier().Wait()) }},
			{"Bcast", func(c *mpi.Comm) error { return c.Bcast(mpi.Ptr(new(int)), victim) }},
			{"Split", func(c *mpi.Comm) error { return second(c.Split(0, 0)) }},
			{"Agree", func(c *mpi.Comm) error { return second(c.Agree(1)) }},
			{"WinCreate", func(c *mpi.Comm) error { return second(mpi.WinCreate(c, mpi.Buffer{}, nil)) }},
			{"Lock", func(*mpi.Comm) error { return lockAndRead(locked) }},
			{"Fence", func(*mpi.Comm) error { return fenced.Fence() }},
		}
		var comms []*mpi.Comm
		for range operations {
			c, err := world.Dup()
			must(t, err)
			comms = append(comms, c)
		}
		for range 40 { // so that the barrier goes through a shared segment
			must(t, comms[5].Barrier())
		}
		if world.Rank() == victim {
			must(t, lockAndRead(locked))
		}
		// Unlike a barrier, an agreement that one rank has left succeeds on all.
		must(t, second(world.Agree(1)))
		if world.Rank() == victim {
			die(world)
			return
		}
		var all sync.WaitGroup
		for i, o := range operations {
			all.Go(func() { wantFailure(t, o.name, o.run(comms[i]), "rank 2 is gone") })
		}
		all.Wait()
		wantFailure(t, "a later Send", world.Send(mpi.Buffer{}, victim, 0), "rank 2 is gone")
	})
}

// lockAndRead holds rank 0's lock when it succeeds.
func lockAndRead(w *mpi.Win) error {
	if err := w.Lock(mpi.LockExclusive, 0); err != nil {
		return err
	}
	if err := w.Get(mpi.Ptr(new(int)), mpi.Target{}); err != nil {
		return err
	}
	return w.Flush(0)
}

func TestAWindowGivenUpAfterADeathNamesTheDead(t *testing.T) {
	mortalRanks(t, 3, slices.Concat(transports["tcp"], recovery), func(world *mpi.Comm) {
		w, err := mpi.WinCreate(world, mpi.Slice([]int{0}), nil)
		must(t, err)
		must(t, second(world.Agree(1)))
		switch world.Rank() {
		case 0:
			wantFailure(t, "Free", w.Free(), "rank 2 is gone")
			must(t, world.Send(mpi.Buffer{}, 1, 0))
		case 1:
			must(t, second(world.Recv(mpi.Buffer{}, 0, 0)))
			wantFailure(t, "Lock", lockAndRead(w), "rank 2 is gone")
		case 2:
			die(world)
		}
	})
}

func TestTheWatchOutlivesDeaths(t *testing.T) {
	// The first three die at once; each of the others when it has heard of the one before.
	order := []int{3, 4, 5, 2, 6, 0}
	overEachTransport(t, 9, func(t *testing.T, world *mpi.Comm) {
		for i, victim := range order {
			if world.Rank() == victim {
				die(world)
				return
			}
			if i >= 2 {
				wantFailure(t, "Recv", second(world.Recv(mpi.Buffer{}, victim, 0)))
			}
		}
		must(t, second(world.Shrink()))
		if got := world.Failed(); !slices.Equal(got, []int{0, 2, 3, 4, 5, 6}) {
			t.Errorf("rank %d counts %v as dead", world.Rank(), got)
		}
	})
}

func TestLastWordsArrive(t *testing.T) {
	overEachTransport(t, 5, func(t *testing.T, world *mpi.Comm) {
		if world.Rank() == 2 {
			for _, peer := range []int{0, 1, 3, 4} {
				must(t, world.Send(mpi.Ptr(new(7)), peer, 0))
				must(t, world.Send(mpi.Ptr(new(8)), peer, 1))
			}
			die(world)
			return
		}
		var before, after int
		must(t, second(world.Recv(mpi.Ptr(&before), 2, 0)))
		wantFailure(t, "Recv", second(world.Recv(mpi.Buffer{}, 2, 2)))
		must(t, second(world.Recv(mpi.Ptr(&after), mpi.AnySource, 1)))
		if before != 7 || after != 8 {
			t.Errorf("got %d and %d", before, after)
		}
	})
}

func TestErrorsNameTheFirstToDie(t *testing.T) {
	for _, name := range mortalTransports {
		t.Run(name, func(t *testing.T) {
			mortalRanks(t, 5, transports[name], func(world *mpi.Comm) {
				rank := world.Rank()
				if rank < 4 { // each waits for the next, and gives up
					wantFailure(t, "Recv", second(world.Recv(mpi.Buffer{}, rank+1, 0)), "process failed: rank 4 is gone")
				}
				if rank > 0 {
					die(world)
					return
				}
				wantFailure(t, "Finalize", world.Session().Finalize(), "rank 4 is gone")
			})
		})
	}
}

func TestSurvivorsStayForEachOther(t *testing.T) {
	overEachTransport(t, 7, func(t *testing.T, world *mpi.Comm) {
		const late = 6
		switch world.Rank() {
		case 0:
			die(world)
		case 1: // the parent of the late rank, which dies while the others are in Finalize
			wantFailure(t, "Recv", second(world.Recv(mpi.Buffer{}, 0, 0)))
			die(world)
		case late:
			wantFailure(t, "Recv", second(world.Recv(mpi.Buffer{}, 1, 0)), "rank 1 is gone")
			time.Sleep(100 * time.Millisecond)
			for peer := 2; peer < late; peer++ {
				got := make([]byte, 1<<18)
				if must(t, second(world.Recv(mpi.Slice(got), peer, 0))); !slices.Equal(got, noise(peer, len(got))) {
					t.Errorf("the message of rank %d is corrupt", peer)
				}
			}
		default:
			must(t, world.Bsend(mpi.Slice(noise(world.Rank(), 1<<18)), late, 0))
		}
	})
}

// The watch dials a quarter of a second after the start, and so here it meets ranks that are leaving.
func TestLeavingIsNoDeath(t *testing.T) {
	for _, name := range mortalTransports {
		t.Run(name, func(t *testing.T) {
			for _, stay := range []int{235, 245, 250} {
				t.Run(strconv.Itoa(stay), func(t *testing.T) {
					mortalRanks(t, 8, transports[name], func(world *mpi.Comm) {
						pending := world.Irecv(mpi.Buffer{}, mpi.AnySource, 0)
						time.Sleep(time.Duration(stay) * time.Millisecond)
						must(t, world.Session().Finalize())
						wantClass(t, second(pending.Wait()), mpi.ErrSession)
					})
				})
			}
		})
	}
}

func TestAckFailed(t *testing.T) {
	mortalRanks(t, 4, recovery, func(world *mpi.Comm) {
		if world.Rank() == 1 {
			die(world)
			return
		}
		wantFailure(t, "AnySource", second(world.Recv(mpi.Buffer{}, mpi.AnySource, 0)), "rank 1 is gone")
		for acknowledger := range 4 {
			if world.Rank() == acknowledger {
				if failed, err := world.AckFailed(); err != nil || !slices.Equal(failed, []int{1}) {
					t.Errorf("AckFailed gave %v, %v", failed, err)
				}
			}
			flag, err := world.Agree(^(1 << world.Rank()))
			if flag != ^0b1101 || errors.Is(err, mpi.ErrProcFailed) != (acknowledger < 3) {
				t.Errorf("when the ranks up to %d have acknowledged, Agree gives %b, %v", acknowledger, flag, err)
			}
		}
		if world.Rank() == 0 {
			wantStatus(t, 2, 5, 0)(world.Recv(mpi.Buffer{}, mpi.AnySource, 5))
			must(t, world.Send(mpi.Buffer{}, 3, 6))
			wantFailure(t, "AnySource after another death", second(world.Recv(mpi.Buffer{}, mpi.AnySource, 0)), "rank 3 is gone")
		}
		if world.Rank() == 2 {
			must(t, world.Ssend(mpi.Buffer{}, 0, 5))
		}
		if world.Rank() == 3 {
			must(t, second(world.Recv(mpi.Buffer{}, 0, 6)))
			die(world)
		}
	})
}
