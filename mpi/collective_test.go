package mpi_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

var nodeLayouts = []string{"AAAA", "AABB", "ABAB", "AAAB", "ABCD"}

// stacks holds the parameters that put each component first.
var stacks = map[string][]string{
	"default":             {"coll_shm_warmup_calls", "5"},
	"basic":               {"coll_basic_priority", "100"},
	"tuned":               {"coll_tuned_priority", "100"},
	"han":                 {"coll_han_priority", "100", "coll_shm_priority", "-1"},
	"shm":                 {"coll_shm_priority", "100", "coll_shm_warmup_calls", "0"},
	"shm with no segment": {"coll_shm_max_segments", "0"},
}

// runOnNodes runs a rank for each letter, on the host that the letter stands for.
func runOnNodes(t *testing.T, layout string, body func(testing.TB, *mpi.Comm), settings ...string) {
	t.Helper()
	hosts := make([]int, len(layout))
	for rank, letter := range layout {
		hosts[rank] = int(letter)
	}
	placed := func(o *core.Options) { o.Hosts = hosts }
	mpitest.Run(t, len(hosts), body, append(withParams(settings...), placed, mpi.WithParam("btl_tcp_if_include", "lo"))...)
}

// checkCollectives holds every operation on c against the model: at a few items
// in all its variants, and at the other sizes in one each. All ranks draw alike.
func checkCollectives(t testing.TB, c *mpi.Comm, side int, forms []form, sizes ...int) {
	random := rand.New(rand.NewPCG(uint64(c.Size()+c.RemoteSize()), 0))
	roots := c.Size()
	if side == 1 {
		roots = c.RemoteSize()
	}
	for _, name := range slices.Sorted(maps.Keys(models)) {
		if c.IsInter() && strings.HasSuffix(name, "can") {
			continue
		}
		try := func(f form, n, variant int) {
			trial{
				c: c, side: side, n: n, root: random.IntN(roots),
				inPlace: variant&1 != 0 && !c.IsInter(), strided: variant&2 != 0, ordered: variant&4 != 0,
			}.check(t, f, name, models[name])
		}
		for variant := range 8 {
			try(forms[(variant+c.Size()+c.RemoteSize())%len(forms)], 3, variant)
		}
		for _, n := range sizes {
			try(blockingForm, n, random.IntN(8))
			if len(forms) > 1 {
				try(forms[1+random.IntN(len(forms)-1)], n, random.IntN(8))
			}
		}
	}
}

var allForms = []form{blockingForm, nonblockingForm, persistentForm}

func agreesWithModel(t testing.TB, c *mpi.Comm) {
	checkCollectives(t, c, 0, allForms, 0, 700, scaled(4201, 1100))
}

func TestCollectivesOnEveryLayout(t *testing.T) {
	for _, layout := range nodeLayouts {
		for name, settings := range stacks {
			if layout != "ABCD" || !strings.HasPrefix(name, "shm") {
				t.Run(layout+"/"+name, func(t *testing.T) { runUnchecked(t, layout, agreesWithModel, settings...) })
			}
		}
	}
}

func TestCollectivesAtOtherSizes(t *testing.T) {
	for _, layout := range []string{"A", "AA", "AB", "AAA", "AAAAAAA", "ABBCCCA"} {
		t.Run(layout, func(t *testing.T) { runOnNodes(t, layout, agreesWithModel, stacks["default"]...) })
	}
}

// longCollectives takes many rounds of coll/shm, and goes round its rings.
func longCollectives(t testing.TB, c *mpi.Comm) {
	for _, name := range slices.Sorted(maps.Keys(models)) {
		for variant := range 2 {
			trial{
				c: c, n: 80_001, root: c.Size() - 1 - variant,
				inPlace: variant == 0, strided: variant == 1, ordered: variant == 0,
			}.check(t, form(variant), name, models[name])
		}
	}
}

func TestLongCollectives(t *testing.T) {
	for _, layout := range []string{"AAA", "AA", "ABAB"}[:scaled(3, 1)] {
		t.Run(layout, func(t *testing.T) { runUnchecked(t, layout, longCollectives, "coll_shm_warmup_calls", "0") })
	}
}

func TestCollectivesAsProcesses(t *testing.T) {
	if os.Getenv("PMI_RANK") == "" {
		for _, args := range []string{"-n 3", "-n 4 --mca topo_virtual_nodes 2"} {
			result := e2e.Mpirun(t, append(strings.Fields(args), os.Args[0], "-test.run=^TestCollectivesAsProcesses$")...).Run().OK()
			if !strings.Contains(result.Stdout, suiteDone) {
				t.Errorf("%s: the ranks did not run:\n%s", args, result.Stdout)
			}
		}
		return
	}
	session, err := mpi.Init()
	must(t, err)
	defer session.Finalize() //nolint:errcheck // checked below, unless a check has failed
	checkCollectives(t, session.World(), 0, allForms, 700)
	for _, name := range []string{"Bcast", "Reduce", "Allreduce", "Alltoallv"} {
		trial{c: session.World(), n: 90_001, root: 1}.check(t, blockingForm, name, models[name])
	}
	must(t, session.Finalize())
	fmt.Println(suiteDone)
}

func TestCollectivesOnAnIntercommunicator(t *testing.T) {
	for _, first := range []int{1, 2, 3} {
		runOnNodes(t, "AABAB", func(t testing.TB, world *mpi.Comm) {
			side := min(world.Rank()/first, 1)
			half, err := world.Split(side, 0)
			must(t, err)
			inter, err := half.IntercommCreate(0, world, (1-side)*first, 0)
			must(t, err)
			checkCollectives(t, inter, side, allForms, 0, 5000)

			var v int
			wantClass(t, inter.Scan(mpi.Ptr(&v), mpi.Ptr(new(int)), mpi.Sum), mpi.ErrComm)
			wantClass(t, inter.Allreduce(mpi.InPlace, mpi.Ptr(&v), mpi.Sum), mpi.ErrBuffer)
			wantClass(t, inter.Bcast(mpi.Ptr(&v), 4), mpi.ErrRoot)
			must(t, inter.Barrier())
		})
	}
}

func TestNeighborhoodCollectives(t *testing.T) {
	// In the first dimension one rank is both below and above; the second has ends.
	runOnNodes(t, "AABBAB", func(t testing.TB, world *mpi.Comm) {
		grid, err := world.CartCreate([]int{2, 3}, []bool{true, false}, false)
		must(t, err)
		around := make([]int, 4)
		for dim := range 2 {
			around[2*dim], around[2*dim+1], err = grid.CartShift(dim, 1)
			must(t, err)
		}
		for name, model := range neighborModels(around) {
			for variant := range 6 {
				trial{c: grid, n: 1 + 3000*(variant%2), strided: variant > 2}.check(t, form(variant%3), name, model)
			}
		}
		wantClass(t, world.NeighborAllgather(mpi.Buffer{}, mpi.Buffer{}), mpi.ErrTopology)
	})
}

// neighborModels yields models for a grid, in the same order on all ranks.
func neighborModels(around []int) func(yield func(string, func(*trial) []any) bool) {
	// buffers has each neighbour send from the block that faces this rank, or else from its only one.
	buffers := func(x *trial, k cut, blockEach bool) (send, recv mpi.Buffer) {
		sent := x.n
		if blockEach {
			sent = k.total
		}
		return x.inOut(x.mine(sent), 0, k.filled(func(i int) []int64 {
			switch {
			case around[i] == mpi.ProcNull:
				return nil
			case blockEach:
				return x.theirs(around[i], k.displs[i^1], x.n)
			}
			return x.theirs(around[i], 0, x.n)
		}))
	}
	gapped := func(x *trial) cut {
		return cut{counts: []int{x.n, x.n, x.n, x.n}, displs: []int{3*x.n + 2, 0, x.n + 1, 2*x.n + 1}, total: 4*x.n + 3}
	}
	all := map[string]func(*trial) []any{
		"NeighborAllgather": func(x *trial) []any {
			send, recv := buffers(x, x.equalBlocks(4), false)
			return []any{send, recv}
		},
		"NeighborAllgatherv": func(x *trial) []any {
			k := gapped(x)
			send, recv := buffers(x, k, false)
			return []any{send, recv, k.counts, k.displs}
		},
		"NeighborAlltoall": func(x *trial) []any {
			send, recv := buffers(x, x.equalBlocks(4), true)
			return []any{send, recv}
		},
		"NeighborAlltoallv": func(x *trial) []any {
			k := gapped(x)
			send, recv := buffers(x, k, true)
			return []any{send, k.counts, k.displs, recv, k.counts, k.displs}
		},
		"NeighborAlltoallw": func(x *trial) []any {
			send, recv := buffers(x, gapped(x), true)
			counts, displs, types := x.typedBlocks(gapped(x))
			return []any{send, counts, displs, types, recv, counts, displs, types}
		},
	}
	return func(yield func(string, func(*trial) []any) bool) {
		for _, name := range slices.Sorted(maps.Keys(all)) {
			if !yield(name, all[name]) {
				return
			}
		}
	}
}

func TestNobodyLeavesABarrierEarly(t *testing.T) {
	for name, settings := range stacks {
		var mu sync.Mutex
		entered := 0
		runOnNodes(t, "AAABA", func(t testing.TB, world *mpi.Comm) {
			for round := 1; round <= 50; round++ {
				mu.Lock()
				entered++
				mu.Unlock()
				must(t, form(round%3).call(world, "Barrier"))
				mu.Lock()
				if entered < round*world.Size() {
					t.Errorf("%s: left barrier %d after %d entries", name, round, entered)
				}
				mu.Unlock()
			}
		}, settings...)
	}
}

// The calls span the moment when coll/shm gets its segment.
func TestAllreduceAlwaysGivesTheSameBits(t *testing.T) {
	for _, layout := range slices.Concat(nodeLayouts, []string{"AAAAAAA"}) {
		var digests sync.Map // by size
		body := func(t testing.TB, world *mpi.Comm) {
			random := rand.New(rand.NewPCG(uint64(world.Rank()), 0))
			input, sum := make([]float64, 6000), make([]float64, 6000)
			for i := range input {
				input[i] = random.NormFloat64() * math.Pow(10, float64(random.IntN(12)))
			}
			for call := range 12 {
				n := []int{50, len(input)}[call%2]
				must(t, world.Allreduce(mpi.Slice(input[:n]), mpi.Slice(sum[:n]), mpi.Sum))
				var digest uint64
				for _, v := range sum[:n] {
					digest = 31*digest + math.Float64bits(v)
				}
				if first, _ := digests.LoadOrStore(n, digest); first != digest {
					t.Fatalf("%s: call %d gives other bits than an earlier one", layout, call)
				}
			}
		}
		runUnchecked(t, layout, body, stacks["default"]...)
		runUnchecked(t, layout, body, "coll_shm_max_segments", "0", "coll_shm_warmup_calls", "0")
	}
}

func TestReductionsOfOtherTypes(t *testing.T) {
	runOnNodes(t, "AAA", func(t testing.TB, world *mpi.Comm) {
		me := world.Rank()
		if got, err := mpi.AllreduceOne(world, mpi.Loc[float64]{Value: float64(min(me, 1)), Index: me}, mpi.MaxLoc); err != nil || got.Index != 1 {
			t.Errorf("MaxLoc gave %v, %v", got, err)
		}
		if got, err := mpi.AllreduceOne(world, [3]float32{1, float32(me), 2}, mpi.Sum); err != nil || got != [3]float32{3, 3, 6} {
			t.Errorf("an array's sum is %v, %v", got, err)
		}
		// Items that are larger than a slot, and that no power of two divides.
		type huge [70_001]int32
		first := mpi.NewOp(func(in, inout []huge) { copy(inout, in) }, false)
		items := []huge{{int32(me + 5)}, {30_000: int32(me + 6)}}
		must(t, world.Allreduce(mpi.InPlace, mpi.Slice(items), first))
		if items[0][0] != 5 || items[1][30_000] != 6 {
			t.Errorf("got %d and %d, not the items of rank 0", items[0][0], items[1][30_000])
		}
		type odd [3]int32
		rotate := mpi.NewOp(func(in, inout []odd) {
			for i := range in {
				inout[i] = odd{in[i][0], inout[i][1], in[i][2] + inout[i][2]}
			}
		}, false)
		triples := slices.Repeat([]odd{{int32(me), int32(me), 1}}, 20_000)
		must(t, world.Allreduce(mpi.InPlace, mpi.Slice(triples), rotate))
		if triples = slices.Compact(triples); len(triples) != 1 || triples[0] != (odd{0, 2, 3}) {
			t.Errorf("the triples became %v", triples[:min(len(triples), 5)])
		}
	}, stacks["shm"]...)
}

// A cached plan must not confuse calls or skip a check.
func TestRepeatedAllreduces(t *testing.T) {
	runOnNodes(t, "AA", func(t testing.TB, world *mpi.Comm) {
		for round := range 12 {
			for kind := range 1 + round/2 {
				x := trial{c: world, n: 1 + kind/3, inPlace: kind%3 == 1, ordered: kind%3 == 2}
				x.check(t, blockingForm, "Allreduce", models["Allreduce"])
			}
			v := int64(round)
			wantClass(t, world.Allreduce(mpi.Ptr(&v), mpi.Ptr(&v), mpi.Sum), mpi.ErrBuffer)
			if sum, err := mpi.AllreduceOne(world, 0.5, mpi.Sum); err != nil || sum != 1 {
				t.Errorf("got %v, %v", sum, err)
			}
		}
	}, stacks["default"]...)
}

func TestReduceLocal(t *testing.T) {
	in, inout := itemsOf(0, 0, 0, 2), itemsOf(0, 1, 0, 2)
	want := []int64{compose(in[0], inout[0]), compose(in[1], inout[1])}
	must(t, mpi.ReduceLocal(mpi.Slice(in), mpi.Slice(inout), composeOp))
	if !slices.Equal(inout, want) {
		t.Errorf("got %v, want %v", inout, want)
	}
	wantClass(t, mpi.ReduceLocal(mpi.Slice(in), mpi.Slice(inout[:1]), mpi.Sum), mpi.ErrCount)
	wantClass(t, mpi.ReduceLocal(mpi.InPlace, mpi.Slice(inout), mpi.Sum), mpi.ErrBuffer)
}

func TestNonblockingCollectivesAdvanceUnattended(t *testing.T) {
	runOnNodes(t, "AABB", func(t testing.TB, world *mpi.Comm) {
		c, err := world.Dup()
		must(t, err)
		var requests []mpi.Request
		sums := make([][]int, 20)
		for i := range sums {
			sums[i] = slices.Repeat([]int{i + world.Rank()}, 1+i*1000)
			requests = append(requests, c.Iallreduce(mpi.InPlace, mpi.Slice(sums[i]), mpi.Sum))
		}
		must(t, c.Barrier())
		must(t, c.Free())
		for i, r := range slices.Backward(requests) {
			<-r.Done()
			must(t, second(r.Wait()))
			if got := slices.Compact(sums[i]); len(got) != 1 || got[0] != 4*i+6 {
				t.Errorf("sum %d is %v", i, got)
			}
		}
		wantClass(t, c.Barrier(), mpi.ErrComm)
	})
}

func TestPersistentCollectivesStartInAnyOrder(t *testing.T) {
	runOnNodes(t, "AABB", func(t testing.TB, world *mpi.Comm) {
		var in, out [2]int
		counts := []int{1, 0, 0, 0}
		sum, err := world.AllreduceInit(mpi.Ptr(&in[0]), mpi.Ptr(&out[0]), mpi.Sum, nil)
		must(t, err)
		most, err := world.ReduceScatterInit(mpi.Ptr(&in[1]), mpi.Slice(out[1:1+counts[world.Rank()]]), counts, mpi.Max, nil)
		must(t, err)
		clear(counts)
		for round := range 40 {
			in = [2]int{round, round + world.Rank()}
			order := []*mpi.Persistent{sum, most}
			if (world.Rank()+round)%2 == 0 {
				slices.Reverse(order)
			}
			must(t, mpi.WaitAll(mpi.StartAll(order...)...))
			if out[0] != 4*round || world.Rank() == 0 && out[1] != round+3 {
				t.Fatalf("round %d gave %v", round, out)
			}
		}
	})
}

func TestGoroutinesRunCollectivesAtOnce(t *testing.T) {
	runOnNodes(t, "AAA", func(t testing.TB, world *mpi.Comm) {
		var all sync.WaitGroup
		comms := make([]*mpi.Comm, 4)
		for i := range comms {
			var err error
			comms[i], err = world.Dup()
			must(t, err)
		}
		for worker, own := range comms {
			all.Go(func() {
				for round := range 60 {
					if sum, err := mpi.AllreduceOne(own, worker+round, mpi.Sum); err != nil || sum != 3*(worker+round) {
						t.Errorf("worker %d got %d, %v in round %d", worker, sum, err, round)
					}
				}
			})
		}
		all.Wait()
	})
}
