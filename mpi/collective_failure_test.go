package mpi_test

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
)

// stillWorks checks that an error has left nothing behind.
func stillWorks(t testing.TB, c *mpi.Comm) {
	for _, name := range []string{"Bcast", "Allreduce"} {
		trial{c: c, n: 100}.check(t, blockingForm, name, models[name])
	}
}

func TestAMismatchedBroadcastEndsOnEveryRank(t *testing.T) {
	segments := func(algorithm string) []string {
		return append([]string{"coll_tuned_bcast_algorithm", algorithm, "coll_tuned_bcast_algorithm_segmentsize", "1024"}, stacks["tuned"]...)
	}
	for name, settings := range map[string][]string{
		"basic": stacks["basic"], "shm": stacks["shm"], "binomial": segments("binomial"), "pipeline": segments("pipeline"),
	} {
		t.Run(name, func(t *testing.T) {
			runUnchecked(t, "AAAA", func(t testing.TB, world *mpi.Comm) {
				for _, sizes := range [][2]int{{8, 4}, {4096, 2048}, {4096, 2000}, {4096, 0}, {1 << 20, 100}, {2048, 4096}, {0, 5000}} {
					for _, f := range allForms {
						mismatchedBroadcast(t, world, f, sizes[0], sizes[1])
						stillWorks(t, world)
					}
				}
			}, settings...)
		})
	}
}

func TestATruncatedBroadcastEndsAcrossNodes(t *testing.T) {
	for _, layout := range nodeLayouts {
		runUnchecked(t, layout, func(t testing.TB, world *mpi.Comm) {
			for range 4 {
				mismatchedBroadcast(t, world, blockingForm, 8, 4)
				stillWorks(t, world)
			}
		}, stacks["default"]...)
	}
}

// mismatchedBroadcast has rank 2 give another size than the rest.
func mismatchedBroadcast(t testing.TB, world *mpi.Comm, f form, size, odd int) {
	sent, buf := noise(1, size), make([]byte, size)
	if world.Rank() == 0 {
		copy(buf, sent)
	} else if world.Rank() == 2 {
		buf = make([]byte, odd)
	}
	switch err := f.call(world, "Bcast", mpi.Slice(buf), 0); {
	case world.Rank() == 2 && odd < size:
		wantClass(t, err, mpi.ErrTruncate)
	case world.Rank() == 2:
		wantClass(t, err, mpi.ErrCount)
	case err != nil && world.Rank() == 3: // it may be downstream
		wantWords(t, err, "the collective failed on")
	case err != nil || !slices.Equal(buf, sent):
		t.Errorf("%d bytes against %d: got wrong data or %v", size, odd, err)
	}
}

func TestOneRanksMistakeIsEverybodysError(t *testing.T) {
	fragile := mpi.NewOp(func(_, _ []int) { panic("out of ink") }, true)
	for name, settings := range stacks {
		t.Run(name, func(t *testing.T) {
			runUnchecked(t, "AAAB", func(t testing.TB, world *mpi.Comm) {
				node, err := world.SplitType(mpi.TypeShared, 0, nil)
				must(t, err)
				for _, c := range []*mpi.Comm{world, node, world, node} {
					if c.Size() > 1 {
						mistakes(t, c, fragile)
					}
				}
			}, settings...)
		})
	}
}

func mistakes(t testing.TB, c *mpi.Comm, fragile *mpi.Op) {
	send, recv := make([]int, 4), make([]int, 4)
	own := mpi.Slice(recv)
	if c.Rank() == 1 {
		own = mpi.Slice(recv[:3])
	}
	for _, f := range allForms[:2] {
		if err := f.call(c, "Allreduce", mpi.Slice(send), own, mpi.Sum); c.Rank() == 1 {
			wantClass(t, err, mpi.ErrCount)
		} else {
			wantClass(t, err, mpi.ErrOther)
			if c.Size() == 3 { // a sub-call through shared memory does not carry the rank
				wantWords(t, err, "failed on rank 1")
			}
		}
		stillWorks(t, c)
	}

	if c.Rank() == 1 {
		send, recv = send[:3], recv[:3]
	}
	if c.Allreduce(mpi.Slice(send), mpi.Slice(recv), mpi.Sum) == nil {
		t.Error("an Allreduce with unequal counts succeeded")
	}
	stillWorks(t, c)

	if err := c.Gather(mpi.Ptr(new(int)), mpi.Slice(recv[:2]), 0); c.Rank() == 0 {
		wantClass(t, err, mpi.ErrTruncate)
	}
	stillWorks(t, c)

	for _, n := range []int{1, 50_000} {
		if c.Allreduce(mpi.InPlace, mpi.Slice(make([]int, n)), fragile) == nil {
			t.Error("an Allreduce succeeded though its operator panicked")
		}
		stillWorks(t, c)
	}
}

// Long data takes other algorithms than none, so a rank with a bad buffer must go by its other arguments.
func TestARankWithABadBufferChoosesAsTheOthersDo(t *testing.T) {
	const n = 20_000
	for _, layout := range []string{"AAAAA", "AABBB"} {
		runUnchecked(t, layout, func(t testing.TB, c *mpi.Comm) {
			counts, all, own := slices.Repeat([]int{n}, c.Size()), make([]int, n*c.Size()), mpi.Slice(make([]int, n))
			for _, whole := range []mpi.Buffer{mpi.Slice(all[1:]), mpi.Slice(all[:1]), mpi.Ptr[int](nil)} {
				if c.Rank() != 1 {
					whole = mpi.Slice(all)
				}
				for i, err := range []error{
					c.Allgatherv(own, whole, counts, nil),
					c.ReduceScatter(whole, own, counts, mpi.Sum),
					c.ReduceScatterBlock(whole, own, mpi.Sum),
					c.Scatter(whole, own, 1),
				} {
					if err == nil || errors.Is(err, mpi.ErrOther) == (c.Rank() == 1) {
						t.Errorf("call %d gave the error %v, though rank 1 alone is at fault", i, err)
					}
				}
				stillWorks(t, c)
			}
			for _, absurd := range []int{1 << 32, math.MaxInt} {
				wantClass(t, c.Allgatherv(own, mpi.Slice(all), slices.Repeat([]int{absurd}, c.Size()), nil), mpi.ErrBuffer)
			}
		})
	}
}

func TestBadArgumentsOfCollectives(t *testing.T) {
	runUnchecked(t, "AA", func(t testing.TB, c *mpi.Comm) {
		ints := make([]int, 8)
		a, b, one, two := mpi.Slice(ints[:4]), mpi.Slice(ints[4:]), mpi.Slice(ints[:1]), mpi.Slice(ints[:2])
		types := []*datatype.Type{datatype.Int, datatype.Int}
		for i, bad := range []struct {
			class error
			name  string
			args  []any
		}{
			{mpi.ErrRoot, "Bcast", []any{a, 2}},
			{mpi.ErrRoot, "Reduce", []any{a, b, mpi.Sum, -1}},
			{mpi.ErrRoot, "Gather", []any{a, b, mpi.Root}},
			{mpi.ErrBuffer, "Bcast", []any{mpi.InPlace, 0}},
			{mpi.ErrType, "Bcast", []any{mpi.Slice([]string{"x"}), 0}},
			{mpi.ErrOp, "Allreduce", []any{a, b, (*mpi.Op)(nil)}},
			{mpi.ErrOp, "Allreduce", []any{a, b, mpi.Replace}},
			{mpi.ErrOp, "Scan", []any{a, b, mpi.MinLoc}},
			{mpi.ErrBuffer, "Allreduce", []any{a, a, mpi.Sum}},
			{mpi.ErrBuffer, "Allreduce", []any{a, mpi.InPlace, mpi.Sum}},
			{mpi.ErrType, "Allreduce", []any{a, mpi.Slice(make([]float64, 4)), mpi.Sum}},
			{mpi.ErrCount, "Allreduce", []any{two, b, mpi.Sum}},
			{mpi.ErrCount, "Allgather", []any{one, b}},
			{mpi.ErrTruncate, "Allgather", []any{a, b}},
			{mpi.ErrCount, "Alltoall", []any{mpi.InPlace, mpi.Slice(ints[:3])}},
			{mpi.ErrArg, "Allgatherv", []any{one, b, []int{1}, []int(nil)}},
			{mpi.ErrArg, "Allgatherv", []any{one, b, []int{1, 1}, []int{0}}},
			{mpi.ErrCount, "Allgatherv", []any{one, b, []int{1, -1}, []int(nil)}},
			{mpi.ErrBuffer, "Allgatherv", []any{one, b, []int{1, 1}, []int{0, 4}}},
			{mpi.ErrBuffer, "Allgatherv", []any{one, b, []int{1, 1}, []int{-1, 0}}},
			{mpi.ErrBuffer, "Allgatherv", []any{two, b, []int{2, 2}, []int{1, 0}}},
			{mpi.ErrTruncate, "Alltoallv", []any{a, []int{2, 2}, []int(nil), b, []int{1, 1}, []int(nil)}},
			{mpi.ErrBuffer, "Alltoallw", []any{a, []int{1, 1}, []int{0, 25}, types, b, []int{1, 1}, []int(nil), types}},
			{mpi.ErrType, "Alltoallw", []any{a, []int{1, 1}, []int(nil), []*datatype.Type{nil, nil}, b, []int{1, 1}, []int(nil), types}},
			{mpi.ErrCount, "ReduceScatterBlock", []any{a, b, mpi.Sum}},
			{mpi.ErrBuffer, "ReduceScatter", []any{a, b, []int{4, 4}, mpi.Sum}},
		} {
			for _, f := range allForms {
				if err := f.call(c, bad.name, bad.args...); !errors.Is(err, bad.class) {
					t.Errorf("case %d, form %d: got %v, want %v", i, f, err, bad.class)
				}
				wantClass(t, f.call(nil, bad.name, bad.args...), mpi.ErrComm)
			}
			stillWorks(t, c)
		}
		wantClass(t, second(mpi.AllreduceOne(c, "text", mpi.Sum)), mpi.ErrType)
		wantWords(t, c.Bcast(a, 7), "Bcast", "not 7")
	}, stacks["shm"]...)
}

// collectivesThatWait are calls that cannot end while one rank stays away.
var collectivesThatWait = map[string]func(c *mpi.Comm) error{
	"barrier":    (*mpi.Comm).Barrier,
	"bcast":      func(c *mpi.Comm) error { return c.Bcast(mpi.Slice(make([]byte, 4<<20)), 0) },
	"allreduce":  func(c *mpi.Comm) error { return c.Allreduce(mpi.InPlace, mpi.Slice(make([]int, 50_000)), mpi.Sum) },
	"iallreduce": func(c *mpi.Comm) error { return second(c.Iallreduce(mpi.InPlace, mpi.Ptr(new(int)), mpi.Sum).Wait()) },
}

// settle makes it likely that the others are asleep in their call. The tests pass either way.
func settle() { time.Sleep(5 * time.Millisecond) }

func TestADeathEndsACollective(t *testing.T) {
	for name, call := range collectivesThatWait {
		for _, warmup := range []int{0, 1, 100} { // with a segment, while it is made, and without
			t.Run(fmt.Sprint(name, " ", warmup), func(t *testing.T) {
				var met sync.WaitGroup
				met.Add(3)
				eachRank(t, 3, func(rank int, inJob mpi.Option) {
					s, err := mpi.Init(inJob, mpi.WithParam("coll_shm_warmup_calls", fmt.Sprint(warmup)))
					must(t, err)
					defer s.Finalize() //nolint:errcheck // it reports the death too
					world := s.World()
					must(t, second(world.Sendrecv(mpi.Buffer{}, (rank+1)%3, 0, mpi.Buffer{}, (rank+2)%3, 0)))
					must(t, world.Barrier())
					met.Done()
					if met.Wait(); rank == 2 {
						settle()
						runtime.Goexit()
					}
					if err = call(world); err == nil && name == "bcast" {
						err = world.Barrier() // the data did not pass through the dead rank
					}
					wantClass(t, err, mpi.ErrProcFailed)
					wantWords(t, err, "rank 2")
					wantClass(t, call(world), mpi.ErrProcFailed)
				})
			})
		}
	}
}

func TestFinalizeEndsACollective(t *testing.T) {
	for name, call := range collectivesThatWait {
		for _, warmup := range []int{0, 1, 100} {
			t.Run(fmt.Sprint(name, " ", warmup), func(t *testing.T) {
				eachRank(t, 2, func(rank int, inJob mpi.Option) {
					s, err := mpi.Init(inJob, mpi.WithParam("coll_shm_warmup_calls", fmt.Sprint(warmup)))
					must(t, err)
					must(t, s.World().Barrier())
					var caller sync.WaitGroup
					if rank == 0 {
						caller.Go(func() { wantClass(t, call(s.World()), mpi.ErrSession) })
						settle()
					}
					must(t, s.Finalize())
					caller.Wait()
				})
			})
		}
	}
}

func TestRanksThatWouldChooseDifferentlyDoNotStart(t *testing.T) {
	for param, value := range map[string]string{"coll_basic_priority": "99", "coll": "^shm", "coll_shm_warmup_calls": "1"} {
		eachRank(t, 2, func(rank int, inJob mpi.Option) {
			opts := []mpi.Option{inJob, mpi.WithParam(param, value)}
			_, err := mpi.Init(opts[:1+rank]...)
			wantClass(t, err, mpi.ErrNotSame)
			wantWords(t, err, "coll")
		})
	}
}

func TestRanksOfANodeWhoseRingsDifferDoNotStart(t *testing.T) {
	eachRank(t, 2, func(rank int, inJob mpi.Option) {
		s, err := mpi.Init(inJob, mpi.WithParam("btl_shm_ring_size", []string{"64k", "128k"}[rank]))
		if rank == 1 {
			wantWords(t, err, "btl_shm_ring_size")
		} else if err == nil { // the first makes the rings, and waits for nobody
			wantClass(t, s.World().Barrier(), mpi.ErrProcFailed)
			_ = s.Finalize()
		}
	})
}

func TestAPersistentCollectiveThatOneRankCouldNotMakeFailsOnTheOthers(t *testing.T) {
	for _, checked := range []string{"true", "false"} {
		runOnNodes(t, "AAAB", func(t testing.TB, world *mpi.Comm) {
			odd, v := world.Rank() == 2, world.Rank()
			badRoot, rootErr := world.BcastInit(mpi.Ptr(new(int)), pick(odd, 0, 9), nil)
			badBuffer, bufferErr := world.ReduceInit(pick(odd, mpi.Ptr(new(int)), mpi.Ptr(new(string))), mpi.Ptr(new(int)), mpi.Sum, 0, nil)
			sound, err := world.BcastInit(mpi.Ptr(&v), 3, nil)
			if must(t, err); odd {
				wantClass(t, rootErr, mpi.ErrRoot)
				wantClass(t, bufferErr, mpi.ErrType)
			} else {
				for _, p := range []*mpi.Persistent{badRoot, badBuffer, badRoot} {
					wantWords(t, waitFor(p.Start()), "failed on rank 2")
				}
			}
			if must(t, waitFor(sound.Start())); v != 3 {
				t.Errorf("the next one gave %d, want 3", v)
			}
		}, "mpi_check_collectives", checked)
	}
}

func TestMakingAndStartingAPersistentCollectiveWaitForNobody(t *testing.T) {
	runOnNodes(t, "AA", func(t testing.TB, world *mpi.Comm) {
		c, err := world.Dup()
		if must(t, err); world.Rank() == 1 {
			must(t, second(world.Recv(mpi.Buffer{}, 0, 0)))
		}
		v := 1
		p, err := c.AllreduceInit(mpi.InPlace, mpi.Ptr(&v), mpi.Sum, nil)
		must(t, err)
		request := p.Start()
		if must(t, c.Free()); world.Rank() == 0 {
			must(t, world.Send(mpi.Buffer{}, 1, 0))
		}
		if must(t, waitFor(request)); v != 2 {
			t.Errorf("got %d, want 2", v)
		}
	})
}

func TestBlocksOfAnEmptyTypeDoNotOverlap(t *testing.T) {
	runOnNodes(t, "AAA", func(t testing.TB, world *mpi.Comm) {
		empty, err := datatype.Contiguous(0, datatype.Int64)
		must(t, err)
		recv, ones, zeros := mpi.Typed([]int64{0}, 1, empty), []int{1, 1, 1}, []int{0, 0, 0}
		must(t, world.Alltoallv(mpi.Buffer{}, zeros, zeros, recv, ones, zeros))
		must(t, world.Allgatherv(mpi.Buffer{}, recv, ones, zeros))
		must(t, world.Gatherv(mpi.Buffer{}, recv, ones, zeros, 1))
	})
}
