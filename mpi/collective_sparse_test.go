package mpi_test

import (
	"errors"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/testing/race"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
	"github.com/ompi-go/ompi-go/params"
)

// contacts is a PML that notes the peers that its rank sends to or receives from.
type contacts struct {
	unusedMethods
	all []map[int]bool
	own map[int]bool
}

func (c *contacts) Open(host *pml.Host) error {
	c.own = map[int]bool{}
	c.all[host.Rank] = c.own
	return nil
}

func (c *contacts) Module(next func() (pml.Module, error)) (_ pml.Module, err error) {
	c.unusedMethods, err = next()
	return c, err
}

func (c *contacts) TrySend(e *pml.Envelope, peer int, data datatype.Data) bool {
	c.own[peer] = true
	return c.unusedMethods.TrySend(e, peer, data)
}

func (c *contacts) Send(r *pml.Request) {
	c.own[r.Peer] = true
	c.unusedMethods.Send(r)
}

func (c *contacts) Recv(r *pml.Request) {
	c.own[r.Peer] = true
	c.unusedMethods.Recv(r)
}

func (*contacts) Close() error { return nil }

// neighbourCounts are 1 for the two neighbours on a ring, and else 0.
func neighbourCounts(c *mpi.Comm) (counts []int, left, right int) {
	counts, left, right = make([]int, c.Size()), (c.Rank()+c.Size()-1)%c.Size(), (c.Rank()+1)%c.Size()
	counts[left], counts[right] = 1, 1
	return counts, left, right
}

func sparseCalls(t testing.TB, c *mpi.Comm, after func(call string)) {
	counts, left, right := neighbourCounts(c)
	me, want := c.Rank(), []int{min(left, right), max(left, right)}
	types := slices.Repeat([]*datatype.Type{datatype.Int}, c.Size())
	exchange := func(f form, name string, send mpi.Buffer) {
		got := []int{me, me}
		args := []any{send, counts, []int(nil), mpi.Slice(got), counts, []int(nil)}
		if name == "Alltoallw" {
			args = slices.Insert(append(args, types), 3, any(types))
		}
		must(t, f.call(c, name, args...))
		wantEqual(t, got, want)
		after(name)
	}
	for _, f := range allForms {
		exchange(f, "Alltoallv", mpi.Slice([]int{me, me}))
		exchange(f, "Alltoallw", mpi.Slice([]int{me, me}))
	}
	exchange(blockingForm, "Alltoallv", mpi.InPlace)

	const root = 1
	own := make([]int, counts[root]) // of the root's neighbours
	must(t, c.Scatterv(mpi.Slice([]int{0, 2}), counts, nil, mpi.Slice(own), root))
	all := make([]int, 2)
	if must(t, c.Gatherv(mpi.Slice(own), mpi.Slice(all), counts, nil, root)); me == root {
		wantEqual(t, all, want)
	}
	after("Scatterv and Gatherv")

	ring := surely(c.DistGraphCreate([]int{me}, []int{right}, nil, nil, false))
	wantEqual(t, surely(ring.DistGraphNeighbors()), mpi.Adjacency{Sources: []int{left}, Destinations: []int{right}})
	after("DistGraphCreate")
	must(t, second(c.CartCreate([]int{c.Size()}, []bool{true}, false)))
	after("CartCreate")
}

func TestSparseCallsConnectOnlyNeighbours(t *testing.T) {
	for _, job := range []struct{ ranks, perNode int }{{1024, 1024}, {24, 24}, {24, 6}, {24, 4}} {
		if job.ranks > 100 && (testing.Short() || race.Enabled) {
			continue
		}
		peers, hosts := make([]map[int]bool, job.ranks), make([]int, job.ranks)
		for rank := range hosts {
			hosts[rank] = rank / job.perNode
		}
		spy := pml.Framework.Factory(framework.Info{Name: "contacts", Priority: 100}, func(*params.Scope) pml.Component { return &contacts{all: peers} })
		before := memoryInUse()
		mpitest.Run(t, job.ranks, func(t testing.TB, c *mpi.Comm) {
			must(t, c.Barrier())
			_, left, right := neighbourCounts(c)
			allowed := maps.Clone(peers[c.Rank()])
			allowed[left], allowed[right] = true, true
			sparseCalls(t, c, func(call string) {
				for peer := range peers[c.Rank()] {
					// Among several nodes, the leader of each may gather straight from its ranks.
					leads := job.perNode < job.ranks && min(peer, c.Rank()) == max(peer, c.Rank())/job.perNode*job.perNode
					if !allowed[peer] && !leads {
						t.Fatalf("%+v: %s has connected rank %d", job, call, peer)
					}
				}
			})
			if c.Rank() == 0 {
				if used := memoryInUse() - before; used > 1<<30 {
					t.Errorf("%+v: the job takes %d MiB", job, used>>20)
				}
			}
			must(t, c.Barrier())
		}, unchecked, mpi.WithComponents(spy), mpi.WithParam("coll", "^shm"), func(o *core.Options) { o.Hosts = hosts })
	}
}

func memoryInUse() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapInuse + stats.StackInuse)
}

func TestALargeGraphGoesStraightToItsEnds(t *testing.T) {
	for _, copies := range []int{8, 9} { // on either side of the bound
		mpitest.Run(t, 5, func(t testing.TB, c *mpi.Comm) {
			_, left, right := neighbourCounts(c)
			many := func(rank int) []int { return slices.Repeat([]int{rank}, copies) }
			graph := surely(c.DistGraphCreate(many(left), many(right), many(c.Rank()), nil, false))
			wantEqual(t, surely(graph.DistGraphNeighbors()), mpi.Adjacency{
				Sources: many((left + 4) % 5), SourceWeights: many(left), Destinations: many((right + 1) % 5), DestinationWeights: many(right),
			})
		})
	}
}

func TestAStrayBlockMatchesNoLaterCall(t *testing.T) {
	const callNumbers = 1 << 27
	runUnchecked(t, "AA", func(t testing.TB, c *mpi.Comm) {
		gather := func(value int, counts ...int) int {
			got := []int{0}
			must(t, second(c.Igatherv(mpi.Slice([]int{value}[:c.Rank()]), mpi.Slice(got), counts, nil, 0).Wait()))
			return got[0]
		}
		gather(1, 0, 0)
		if got := gather(2, 0, 1); c.Rank() == 0 && got != 2 {
			t.Errorf("the next call got %d", got)
		}
		mpi.SkipCollectives(c, callNumbers-2)
		if got := gather(3, 0, 1); c.Rank() == 0 && got != 3 {
			t.Errorf("the call with the same tag got %d", got)
		}
	})
}

func TestAMistakeThatHidesTheSizesLeavesNobodyWaiting(t *testing.T) {
	const ranks, long = 5, 10_000
	runUnchecked(t, strings.Repeat("A", ranks), func(t testing.TB, c *mpi.Comm) {
		sparse, left, right := neighbourCounts(c)
		sparse[left], sparse[right] = long, long
		dense, negative := slices.Repeat([]int{long}, ranks), slices.Clone(sparse)
		negative[left] = -1
		send, recv, own, bad := mpi.Slice(make([]int, ranks*long)), mpi.Slice(make([]int, ranks*long)), mpi.Slice(make([]int, long)), mpi.Ptr[int](nil)
		odd := c.Rank() == 1
		for i, call := range []struct {
			hears bool
			err   error
		}{
			{sparse[1] > 0, c.Alltoallv(pick(odd, send, bad), sparse, nil, recv, sparse, nil)},
			{sparse[1] > 0, c.Alltoallv(send, sparse, nil, recv, pick(odd, sparse, negative), nil)},
			{sparse[1] > 0, c.Alltoallv(mpi.InPlace, nil, nil, pick(odd, recv, bad), sparse, nil)},
			{true, c.Alltoallv(send, pick(odd, dense, nil), nil, recv, pick(odd, dense, nil), nil)},
			{true, c.Scatterv(send, pick(odd, dense, nil), nil, own, 1)},
			{false, c.Scatterv(send, dense, nil, pick(odd, own, bad), 0)},
			{false, c.Gatherv(own, recv, pick(odd, dense, nil), nil, 1)},
			{c.Rank() == 0, c.Gatherv(pick(odd, own, bad), recv, dense, nil, 0)},
		} {
			if (call.err != nil) != (odd || call.hears) || errors.Is(call.err, mpi.ErrOther) != (!odd && call.hears) {
				t.Errorf("call %d gave the error %v", i, call.err)
			}
		}
		wantClass(t, c.Alltoallv(send, make([]int, ranks), nil, recv, negative, nil), mpi.ErrCount) // on all ranks
		stillWorks(t, c)
	})
}
