package mpi_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// logsOf runs a job, and returns what its ranks have printed.
func logsOf(t *testing.T, ranks int, body func(testing.TB, *mpi.Comm), settings ...string) string {
	var logs e2e.Output
	mpitest.Run(t, ranks, body, append(withParams(settings...), func(o *core.Options) { o.Logs = &logs })...)
	return logs.String()
}

func TestRevokeGivesBackCreditInSilence(t *testing.T) {
	data := mpi.Slice(make([]byte, 1000))
	for _, pml := range []string{"false", "true"} {
		logs := logsOf(t, 2, func(t testing.TB, world *mpi.Comm) {
			other := 1 - world.Rank()
			for task := range 40 {
				c, err := world.Dup()
				must(t, err)
				if task%2 == 0 { // they are there before the Revoke
					requests := []mpi.Request{c.Isend(data, other, 0), c.Issend(data, other, 0), c.Ibsend(bufferOf[byte](1<<20), other, 0)}
					must(t, errors.Join(world.Barrier(), c.Revoke()))
					wantClass(t, waitFor(requests[1]), mpi.ErrRevoked)
				} else if world.Rank() == 0 { // they race with it
					must(t, c.Revoke())
				} else {
					c.Isend(data, other, 0)
					c.Issend(data, other, 0)
					c.Ibcast(data, 1)
				}
				must(t, c.Free())
			}
			must(t, errors.Join(world.Barrier(), world.Barrier()))
			must(t, world.Send(data, other, 0)) // without credit, both would wait
			must(t, second(world.Recv(bufferOf[byte](1000), other, 0)))
		}, "pml_ob1_unexpected_memory", "16k", "pml_monitoring_enable", pml, "pml_monitoring_enable_output", "none")
		if logs != "" {
			t.Errorf("the job printed:\n%s", logs)
		}
	}
}

// One goroutine plays both ranks, so rank 1 sends while the revocation is on its way.
func TestMessagesOfARevokedCommunicatorCostNoCredit(t *testing.T) {
	for _, late := range []bool{true, false} {
		var jobs [2]*core.Instance
		zero, one := twoRanks(t, mpi.WithParam("pml_ob1_unexpected_memory", "16k"),
			func(o *core.Options) { o.Started = func(j *core.Instance) { jobs[j.Rank] = j } })
		for range 8 { // several times the memory
			revoked, sending := surely(zero.Dup()), surely(one.Dup())
			roundTrip := func() {
				must(t, mpi.WaitAll(one.Issend(mpi.Buffer{}, 0, 1), zero.Irecv(mpi.Buffer{}, 1, 1)))
			}
			if late {
				must(t, errors.Join(revoked.Revoke(), revoked.Free()))
			}
			for range 6 {
				sending.Isend(bufferOf[byte](1000), 0, 0)
			}
			if roundTrip(); !late { // for those that have come, a PML need not be a Discarder
				jobs[0].Progress.Lock()
				for _, e := range jobs[0].PMLs.Usable() {
					e.Taken = false
				}
				jobs[0].Progress.Unlock()
				must(t, revoked.Revoke())
				roundTrip()
			}
		}
		request := one.Isend(bufferOf[byte](2000), 0, 0)
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
		if _, err := request.WaitContext(ctx); err != nil { // it may take the peer's background goroutine, but no receive
			t.Errorf("a short send waits for its receive (late: %v): %v", late, err)
		}
		cancel()
		must(t, mpi.WaitAll(request, zero.Irecv(bufferOf[byte](2000), 1, 0)))
	}
}

func TestAFreedCommunicatorLeavesNothing(t *testing.T) {
	errGiveUp := errors.New("no")
	uses := map[string]func(c *mpi.Comm) error{
		"Agree": func(c *mpi.Comm) error { return second(c.Agree(1)) },
		"Revoke": func(c *mpi.Comm) error {
			c.Isend(bufferOf[byte](100), 0, 0)
			return c.Revoke()
		},
		"Shrink": func(c *mpi.Comm) error {
			next, err := c.Shrink()
			return errors.Join(err, next.Free())
		},
		"collectives": func(c *mpi.Comm) error {
			p, err := c.BarrierInit(nil)
			return errors.Join(err, waitFor(p.Start()), c.Barrier(), c.Barrier(), c.Barrier())
		},
		"CreateGroup": func(c *mpi.Comm) error {
			next, err := c.CreateGroup(c.Group(), 0)
			return errors.Join(err, next.Free())
		},
		"Threads that fail": func(c *mpi.Comm) error {
			_ = c.Threads(1, func(tc *mpi.Comm) error {
				tc.Isend(bufferOf[byte](100), 0, 0)
				return errGiveUp
			})
			return nil
		},
	}
	for name, use := range uses {
		t.Run(name, func(t *testing.T) {
			const rounds, bytesPerRound = 2000, 64
			runUnchecked(t, "AAA", func(t testing.TB, world *mpi.Comm) {
				heapAfterRounds := func() int {
					for range rounds {
						c, err := world.Dup()
						must(t, err)
						must(t, errors.Join(use(c), c.Free(), world.Barrier()))
					}
					var stats runtime.MemStats
					if must(t, world.Barrier()); world.Rank() == 0 {
						runtime.GC()
						runtime.GC() // pools and weak pointers take two
						runtime.ReadMemStats(&stats)
					}
					must(t, world.Barrier())
					return int(stats.HeapAlloc)
				}
				// Slabs and pools swing both ways, by as much as the limit. A leak grows in each period.
				start, middle, end := heapAfterRounds(), heapAfterRounds(), heapAfterRounds()
				if growth := min(middle-start, end-middle); growth > rounds*bytesPerRound {
					t.Errorf("the heap grew by %d bytes for each communicator", growth/rounds)
				}
			}, "btl", "self,shm")
		})
	}
}

// A member that has freed the communicator may be the only one that knows the last decision.
func TestSurvivorsAgreeThoughOthersHaveFreed(t *testing.T) {
	const ranks = 7
	var flags [ranks][]int
	mortalRanks(t, ranks, recovery, func(world *mpi.Comm) {
		comms := make([]*mpi.Comm, 50)
		for i := range comms {
			var err error
			comms[i], err = world.Dup()
			must(t, err)
		}
		must(t, second(world.Agree(0)))
		for i, c := range comms {
			if i == 10 && world.Rank() < 2 {
				go die(world)
			}
			flag, _ := c.Agree(^(1 << world.Rank()))
			flags[world.Rank()] = append(flags[world.Rank()], flag)
			must(t, c.Free())
		}
	})
	for _, got := range flags[3:] {
		if !slices.Equal(got, flags[2]) {
			t.Errorf("one survivor got %v, and another %v", got, flags[2])
		}
	}
}
