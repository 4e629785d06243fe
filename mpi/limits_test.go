package mpi_test

import (
	"context"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/testing/race"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

const flood = 100_000

func heapInUse() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestTheLastOfAFloodCanBeReceivedFirst(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) { reverseFlood(t, world, flood, 4) },
		mpi.WithParam("pml_ob1_unexpected_memory", "4m"))
}

func TestAFloodOfReceivesIsMatchedInReverse(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		if world.Rank() == 0 {
			must(t, world.Barrier())
			for tag := flood - 1; tag >= 0; tag-- {
				must(t, world.Send(mpi.Ptr(&tag), 1, tag))
			}
			return
		}
		got, reqs := make([]int, flood), make([]mpi.Request, flood)
		for tag := range reqs {
			reqs[tag] = world.Irecv(mpi.Ptr(&got[tag]), []int{0, mpi.AnySource}[tag%2], tag)
		}
		must(t, world.Barrier())
		must(t, mpi.WaitAll(reqs...))
		for tag, value := range got {
			if value != tag {
				t.Fatalf("tag %d brought %d", tag, value)
			}
		}
	})
}

func TestUnexpectedPayloadIsBounded(t *testing.T) {
	const messages, size = 10_000, 8 << 10
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		data := mpi.Slice(make([]byte, size))
		before := heapInUse()
		must(t, world.Barrier())
		if world.Rank() == 0 {
			reqs := make([]mpi.Request, messages)
			for i := range reqs {
				reqs[i] = world.Isend(data, 1, i)
			}
			must(t, mpi.WaitAll(reqs...))
			must(t, world.Barrier())
			// The credit is back, so this does not wait for its receive.
			must(t, world.Send(data, 1, 0))
			must(t, world.Barrier())
			return
		}
		must(t, second(world.Probe(context.Background(), 0, messages-1)))
		if grown := heapInUse() - before; grown > messages*size/4 {
			t.Errorf("%d MiB of waiting messages take %d MiB", messages*size>>20, grown>>20)
		}
		for i := range messages {
			wantStatus(t, 0, i, size)(world.Recv(data, 0, mpi.AnyTag))
		}
		must(t, world.Barrier())
		must(t, world.Barrier())
		must(t, second(world.Recv(data, 0, 0)))
	}, mpi.WithParam("pml_ob1_unexpected_memory", "2m"))
}

// One goroutine plays both ranks, so a send that waits for its receive is a hang.
func TestARankThatOnlySendsGetsItsCreditBack(t *testing.T) {
	zero, one := twoRanks(t, mpi.WithParam("pml_ob1_unexpected_memory", "4k"))
	for range 5000 {
		must(t, zero.Send(mpi.Buffer{}, 1, 0))
		must(t, second(one.Recv(mpi.Buffer{}, 0, 0)))
	}
}

func TestMessageOver2GiB(t *testing.T) {
	if testing.Short() || race.Enabled {
		t.Skip("it takes 2 GiB of memory")
	}
	const block, blocks = 1<<20 + 1, 2049
	repeated, err := datatype.Vector(blocks, block, 0, datatype.Byte)
	must(t, err)
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		pattern := noise(1, block)
		if world.Rank() == 0 {
			must(t, world.Send(mpi.Typed(pattern, 1, repeated), 1, 0))
			return
		}
		got := make([]byte, block*blocks)
		wantStatus(t, 0, 0, len(got))(world.Recv(mpi.Slice(got), 0, 0))
		for i := range blocks {
			if string(got[i*block:][:block]) != string(pattern) {
				t.Fatalf("block %d arrived changed", i)
			}
		}
	})
}

// allocationsPerCall returns how often the whole process allocates for each
// call of step, which two ranks make together.
func allocationsPerCall(t *testing.T, prepare func(world *mpi.Comm) (step func() error), opts ...mpi.Option) float64 {
	const warmUp, calls = 600, 2000
	var total atomic.Uint64
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		step := prepare(world)
		var before, after runtime.MemStats
		for i := range warmUp + calls + warmUp {
			if world.Rank() == 0 && i == warmUp {
				runtime.ReadMemStats(&before)
			}
			if err := step(); err != nil {
				t.Fatal(err)
			}
			if world.Rank() == 0 && i == warmUp+calls {
				runtime.ReadMemStats(&after)
				total.Store(after.Mallocs - before.Mallocs)
			}
		}
	}, opts...)
	return float64(total.Load()) / calls
}

func TestSteadyCallsDoNotAllocate(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector allocates")
	}
	pingPong := func(size int) func(*mpi.Comm) func() error {
		return func(c *mpi.Comm) func() error {
			data := make([]byte, size)
			return func() error {
				if c.Rank() == 0 {
					_ = c.Send(mpi.Slice(data), 1, 0) // a failure fails the receive too
					return second(c.Recv(mpi.Slice(data), 1, 0))
				}
				_, _ = c.Recv(mpi.Slice(data), mpi.AnySource, mpi.AnyTag)
				return c.Send(mpi.Slice(data), 0, 0)
			}
		}
	}
	for name, prepare := range map[string]func(*mpi.Comm) func() error{
		"short messages": pingPong(8),
		"long messages":  pingPong(100_000),
		"requests, but for a slab now and then": func(c *mpi.Comm) func() error {
			var out, in int
			return func() error {
				return mpi.WaitAll(c.Irecv(mpi.Ptr(&in), 1-c.Rank(), 0), c.Isend(mpi.Ptr(&out), 1-c.Rank(), 0))
			}
		},
		"barrier": func(c *mpi.Comm) func() error { return c.Barrier },
		"allreduce": func(c *mpi.Comm) func() error {
			return func() error { return second(mpi.AllreduceOne(c, 1.5, mpi.Sum)) }
		},
	} {
		// The runtime allocates a little by itself, as goroutines park and threads start.
		if n := allocationsPerCall(t, prepare, unchecked); n > 0.05 {
			t.Errorf("%s: %.2f allocations for each call", name, n)
		}
	}
}
