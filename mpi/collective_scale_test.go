package mpi_test

import (
	"math/bits"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/internal/base/collective"
	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/hw/hwtest"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
	"github.com/ompi-go/ompi-go/params"
)

// sendCounter is a PML that counts each rank's messages.
type sendCounter struct {
	unusedMethods
	all []atomic.Int32
	own *atomic.Int32
}

func countingSends(sent []atomic.Int32) mpi.Option {
	return mpi.WithComponents(pml.Framework.Factory(framework.Info{Name: "counter", Priority: 100},
		func(*params.Scope) pml.Component { return &sendCounter{all: sent} }))
}

func (c *sendCounter) Open(host *pml.Host) error {
	c.own = &c.all[host.Rank]
	return nil
}

func (c *sendCounter) Module(next func() (pml.Module, error)) (_ pml.Module, err error) {
	c.unusedMethods, err = next()
	return c, err
}

func (*sendCounter) TrySend(*pml.Envelope, int, datatype.Data) bool { return false }

func (c *sendCounter) Send(r *pml.Request) {
	c.own.Add(1)
	c.unusedMethods.Send(r)
}

func (*sendCounter) Close() error { return nil }

// The calls span the one that makes the segment.
func TestAShortReductionTakesFewMessagesFromTheFirstCall(t *testing.T) {
	for _, ranks := range []int{21, 128} {
		sent := make([]atomic.Int32, ranks)
		mpitest.Run(t, ranks, func(t testing.TB, c *mpi.Comm) {
			for call, name := range []string{"Allreduce", "Reduce", "Scan", "ReduceScatterBlock", "Allreduce", "Allreduce"} {
				limit := 2 * bits.Len(uint(ranks))
				if call == 5 {
					limit = 0
				}
				sent[c.Rank()].Store(0)
				trial{c: c, n: 1, root: 5}.check(t, blockingForm, name, models[name])
				if n := int(sent[c.Rank()].Load()); n > limit {
					t.Errorf("call %d, a %s among %d ranks, has sent %d messages", call, name, ranks, n)
				}
			}
		}, countingSends(sent), unchecked, mpi.WithParam("coll_shm_warmup_calls", "4"))
	}
}

func TestTheSegmentOfAFullNodeIsSmall(t *testing.T) {
	const ranks, perRank = 128, 768 << 10
	var made, held atomic.Int32
	var bytes atomic.Int64
	mpitest.Run(t, ranks, func(t testing.TB, c *mpi.Comm) {
		for _, name := range []string{"Alltoall", "Alltoallv"} {
			trial{c: c, n: 250}.check(t, blockingForm, name, models[name])
		}
	}, sizingSegments(&made, &held, &bytes), unchecked, mpi.WithParam("coll_shm_warmup_calls", "0"))
	if made.Load() != 1 || bytes.Load() > ranks*perRank {
		t.Errorf("%d segments take %d bytes a rank", made.Load(), bytes.Load()/ranks)
	}
}

func TestCollectivesFollowNUMADomains(t *testing.T) {
	const ranks, calls = 16, 50
	bound := func(o *core.Options) {
		o.Binding = func(rank int) hw.Binding { return hw.Binding{Sys: hwtest.Sys(), CPUs: []int{rank / 2}} }
	}
	for _, c := range []struct {
		settings          []string
		component, method string
		segments          int32
	}{
		{nil, "han", "numa", 4 + 1 + 1}, // the domains, their leaders, and all ranks for Alltoall
		{[]string{"coll_han_numa", "false"}, "shm", "flat", 1},
		{[]string{"coll", "^han"}, "shm", "flat", 1},
	} {
		var made, held atomic.Int32
		mpitest.Run(t, ranks, func(t testing.TB, world *mpi.Comm) {
			split := []string{"Allreduce", "Reduce", "Barrier", "Allgather", "Allgatherv", "Scan"}
			for call := range calls {
				name := append(split, "Alltoall")[call%(len(split)+1)]
				trial{c: world, n: 3, root: call % ranks}.check(t, blockingForm, name, models[name])
			}
			total := uint64(0)
			for method, count := range mpi.CollectiveCalls(world) {
				want := collective.Method{Op: method.Op, Component: c.component, Algorithm: c.method}
				if method.Op.String() == "alltoall" {
					want.Component, want.Algorithm = "shm", "flat"
				}
				if total += count; method != want {
					t.Errorf("%v: %d calls went by %+v", c.settings, count, method)
				}
			}
			if total != calls {
				t.Errorf("%d calls are counted", total)
			}
		}, slices.Concat(withParams(c.settings...), []mpi.Option{bound, unchecked, countingSegments(&made, &held), mpi.WithParam("coll_shm_warmup_calls", "0")})...)
		if made.Load() != c.segments {
			t.Errorf("%v: %d segments were made, want %d", c.settings, made.Load(), c.segments)
		}
	}
}

func TestAGoroutineRankCostsLittleMoreAmongMany(t *testing.T) {
	bytesEach := func(n int) (bytes uint64) {
		mpitest.Run(t, 1, func(t testing.TB, c *mpi.Comm) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			must(t, c.Threads(n, (*mpi.Comm).Barrier))
			runtime.ReadMemStats(&after)
			bytes = (after.TotalAlloc - before.TotalAlloc) / uint64(n)
		}, unchecked)
		return bytes
	}
	if few, many := bytesEach(256), bytesEach(4096); many > 2*few {
		t.Errorf("a goroutine allocates %d bytes among 256, and %d among 4,096", few, many)
	}
}
