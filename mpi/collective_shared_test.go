package mpi_test

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/internal/testing/race"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// throughSegment runs ranks whose world has its segment.
func throughSegment(t *testing.T, ranks int, body func(testing.TB, *mpi.Comm), opts ...mpi.Option) {
	t.Helper()
	mpitest.Run(t, ranks, func(t testing.TB, c *mpi.Comm) {
		must(t, c.Barrier())
		body(t, c)
	}, append(opts, unchecked, mpi.WithParam("coll_shm_warmup_calls", "0"))...)
}

// Members drift apart, and pieces of all sizes follow each other round the rings.
func TestAnyOrderOfCallsThroughASegment(t *testing.T) {
	names := slices.Sorted(maps.Keys(models))
	for _, ranks := range []int{2, 3, 6, 13} {
		sent := make([]atomic.Int32, ranks)
		throughSegment(t, ranks, func(t testing.TB, c *mpi.Comm) {
			before, random := sent[c.Rank()].Load(), rand.New(rand.NewPCG(uint64(ranks), 1))
			for range 1200 / ranks {
				name, f, variant := names[random.IntN(len(names))], form(random.IntN(2)), random.IntN(8)
				trial{
					c: c, n: random.IntN(1 << random.IntN(15)), root: random.IntN(ranks),
					inPlace: variant&1 != 0, strided: variant&2 != 0, ordered: variant&4 != 0 && f == blockingForm,
				}.check(t, f, name, models[name])
			}
			if n := sent[c.Rank()].Load() - before; n != 0 {
				t.Errorf("%d messages were sent", n)
			}
		}, countingSends(sent), mpi.WithParam("coll_shm_buffer_rotation", fmt.Sprint(ranks != 3)))
	}
}

func TestSingleCopiesGiveTheSameResults(t *testing.T) {
	for _, ranks := range []int{2, 3, 5}[:scaled(3, 2)] {
		throughSegment(t, ranks, func(t testing.TB, c *mpi.Comm) {
			for _, name := range slices.Sorted(maps.Keys(models)) {
				for variant := range 8 {
					// With gaps on one rank alone, some members post addresses and others data.
					strided := variant&2 != 0 && (c.Rank() == 1 || !slices.Contains([]string{"Allgather", "Alltoall", "Gather", "Scatter"}, name))
					trial{c: c, n: 2100 << (variant % 3 * 2), root: variant % ranks, inPlace: variant&1 != 0, strided: strided}.
						check(t, form(variant/4), name, models[name])
				}
			}
		}, mpi.WithParam("coll_shm_single_copy", "true"))
	}
}

// The root has its buffer back, and changes it, before the other rank looks.
func TestASingleCopyNeverTakesABufferThatWasGivenBack(t *testing.T) {
	const n = 1 << 16
	var changed sync.WaitGroup
	changed.Add(1)
	throughSegment(t, 3, func(t testing.TB, c *mpi.Comm) {
		stillWorks(t, c) // so all know that they can read each other
		out, in := slices.Repeat([]int{7}, 3*n), make([]int, 3*n)
		switch c.Rank() {
		case 0:
			wantClass(t, c.Alltoallv(mpi.Slice(out), []int{0, n, 0}, nil, mpi.Slice(in), []int{0, 0, 1}, nil), mpi.ErrTruncate)
			clear(out)
			changed.Done()
		case 1:
			changed.Wait()
			if err := c.Alltoallv(mpi.Slice(out), []int{0, 0, 0}, nil, mpi.Slice(in), []int{n, 0, 0}, nil); err == nil && in[n-1] != 7 {
				t.Error("it has taken the changed buffer")
			}
		case 2:
			must(t, c.Alltoallv(mpi.Slice(out), []int{2, 0, 0}, nil, mpi.Slice(in), []int{0, 0, 0}, nil))
		}
	}, mpi.WithParam("coll_shm_single_copy", "true"))
}

func TestAMemberThatOnlyWritesRunsAhead(t *testing.T) {
	const calls = 7
	var ahead sync.WaitGroup
	ahead.Add(1)
	throughSegment(t, 3, func(t testing.TB, c *mpi.Comm) {
		if c.Rank() == 0 {
			defer ahead.Done()
		} else {
			ahead.Wait()
		}
		for range calls {
			for root, name := range []string{"Bcast", "Gather", "Reduce"} {
				trial{c: c, n: 100, root: root}.check(t, blockingForm, name, models[name])
			}
			trial{c: c, n: 100}.check(t, blockingForm, "Scatterv", models["Scatterv"])
		}
	})
}

func TestPendingCallsOfASegmentComeBeforeABlockingOne(t *testing.T) {
	throughSegment(t, 3, func(t testing.TB, c *mpi.Comm) {
		var requests []mpi.Request
		sums := make([][]int, 80)
		for i := range sums {
			sums[i] = slices.Repeat([]int{i + c.Rank()}, 1+i*i*8)
			requests = append(requests, c.Iallreduce(mpi.InPlace, mpi.Slice(sums[i]), mpi.Sum))
			if i == len(sums)/2 {
				stillWorks(t, c)
			}
		}
		for i, r := range slices.Backward(requests) {
			<-r.Done()
			must(t, second(r.Wait()))
			wantEqual(t, slices.Compact(sums[i]), []int{3*i + 3})
		}
	})
}

func TestASegmentFindsCallsThatDoNotMatch(t *testing.T) {
	throughSegment(t, 2, func(t testing.TB, c *mpi.Comm) {
		me, ints := c.Rank(), func(n int) mpi.Buffer { return mpi.Slice(make([]int, n)) }
		for _, n := range []int{1, 400_000} {
			expect := func(err, first, second error) {
				t.Helper()
				if want := pick(me == 1, first, second); !errors.Is(err, want) {
					t.Errorf("%d items: got %v, want %v", n, err, want)
				}
				stillWorks(t, c)
			}
			expect(c.Bcast(ints(n), 1-me), mpi.ErrRoot, mpi.ErrRoot)
			if me == 0 {
				expect(c.Barrier(), mpi.ErrNotSame, nil)
			} else {
				expect(c.Allreduce(ints(n), ints(n), mpi.Sum), nil, mpi.ErrNotSame)
			}
			expect(c.Reduce(ints(n+me), ints(n), mpi.Sum, 0), mpi.ErrTruncate, nil)
			expect(c.Scan(ints(n+me), ints(n+me), mpi.Sum), nil, mpi.ErrCount)
			expect(c.Gatherv(ints(n), ints(2*n+1), []int{n, n + 1}, nil, 0), mpi.ErrCount, nil)
			expect(c.Scatterv(ints(2*n+1), []int{n, n + 1}, nil, ints(n), 0), nil, mpi.ErrTruncate)

			// A block that nobody expects holds nobody up, and one that is not sent is an error.
			expect(c.Alltoallv(ints(n), []int{0, n * (1 - me)}, nil, ints(n), []int{0, n * (1 - me)}, nil), mpi.ErrCount, nil)
		}
	})
}

func TestReductionsGiveTheSameBitsWithAndWithoutASegment(t *testing.T) {
	for _, ranks := range []int{3, 6, 11} {
		var results sync.Map
		body := func(t testing.TB, c *mpi.Comm) {
			random := rand.New(rand.NewPCG(uint64(c.Rank()), 0))
			input := make([]float64, 5000*ranks)
			for i := range input {
				input[i] = random.NormFloat64() * math.Pow(10, float64(random.IntN(12)))
			}
			for _, n := range []int{40, 5000} {
				out := make([]float64, n)
				own, all, result := mpi.Slice(input[:n]), mpi.Slice(input[:n*ranks]), mpi.Slice(out)
				for i, call := range []func() error{
					func() error { return c.Allreduce(own, result, mpi.Sum) },
					func() error { return c.Reduce(own, result, mpi.Sum, 1) },
					func() error { return c.ReduceScatterBlock(all, result, mpi.Sum) },
					func() error { return c.ReduceScatter(all, result, slices.Repeat([]int{n}, ranks), mpi.Sum) },
					func() error { return c.Scan(own, result, mpi.Sum) },
					func() error { return c.Exscan(own, result, mpi.Sum) },
				} {
					must(t, call())
					if first, _ := results.LoadOrStore([3]int{c.Rank(), n, i}, slices.Clone(out)); !slices.Equal(first.([]float64), out) {
						t.Errorf("call %d of %d items among %d ranks gives other bits", i, n, ranks)
					}
				}
			}
		}
		throughSegment(t, ranks, body)
		throughSegment(t, ranks, body, mpi.WithParam("coll_shm_max_segments", "0"))
	}
}

func TestChangingCountsAreNeitherPlannedNorAllocatedFor(t *testing.T) {
	const ranks, calls = 2, 200
	var planned atomic.Int32
	counter := planning(func(*coll.Call) (coll.Plan, error) {
		planned.Add(1)
		return forgetful(&coll.Call{})
	})
	throughSegment(t, ranks, func(t testing.TB, c *mpi.Comm) {
		send, recv := mpi.Slice(make([]int, 2*calls+8)), mpi.Slice(make([]int, 2*calls+8))
		counts, displs, call := make([]int, ranks), []int{calls + 4, 0}, 0
		step := func() {
			call++
			counts[0], counts[1] = call, call
			if err := c.Alltoallv(send, counts, displs, recv, counts, displs); err != nil {
				t.Error(err)
			}
		}
		if c.Rank() == 1 {
			for range calls + 1 {
				step()
			}
		} else if allocs := testing.AllocsPerRun(calls, step); allocs > 0 && !race.Enabled {
			t.Errorf("a call allocates %v times", allocs)
		}
	}, withColl(40, counter))
	if n := planned.Load(); n > 4*ranks { // the votes on the segment
		t.Errorf("%d calls were planned", n)
	}
}
