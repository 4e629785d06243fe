package mpi_test

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/hw/hwtest"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
	"github.com/ompi-go/ompi-go/params"
)

// collComponent is a third party's component.
type collComponent func(coll.Comm) (coll.Module, error)

func (collComponent) Open(*framework.Host) error                   { return nil }
func (collComponent) Close() error                                 { return nil }
func (c collComponent) Module(comm coll.Comm) (coll.Module, error) { return c(comm) }

func withColl(priority int, c collComponent) mpi.Option {
	return mpi.WithComponents(coll.Framework.Factory(framework.Info{Name: "mine", Priority: priority},
		func(*params.Scope) coll.Component { return c }))
}

func planning(plan coll.ModuleFunc) collComponent {
	return func(coll.Comm) (coll.Module, error) { return plan, nil }
}

// forgetful serves a Bcast of 8 bytes by doing nothing, which is easy to observe.
func forgetful(call *coll.Call) (coll.Plan, error) {
	if call.Op != coll.Bcast || call.Bytes != 8 || call.Root != 1 {
		return coll.Plan{}, framework.Decline("not mine")
	}
	return coll.Plan{Algorithm: "nothing"}, nil
}

func servedByForgetful(t testing.TB, c *mpi.Comm) bool {
	v := c.Rank()
	must(t, c.Bcast(mpi.Ptr(&v), 1))
	least, err := mpi.AllreduceOne(c, v, mpi.Min)
	must(t, err)
	return least == 0
}

func TestPriorityAndInfoOrderTheStack(t *testing.T) {
	for _, c := range []struct {
		priority   int
		preference string
		served     bool
	}{{90, "", true}, {1, "", false}, {1, "mine,basic", true}, {1, "basic,mine", false}, {90, "basic", false}, {90, "^shm,mine", false}} {
		mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
			dup, err := world.DupWithInfo(mpi.Info{"ompi_comm_coll_preference": c.preference})
			must(t, err)
			if servedByForgetful(t, dup) != c.served {
				t.Errorf("%+v: wrong component", c)
			}
			stillWorks(t, dup)
		}, withColl(c.priority, planning(forgetful)))
	}
}

func TestEachShapeIsPlannedOnceInWhateverOrder(t *testing.T) {
	var planned atomic.Int32
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		for _, root := range []int{0, 1, 2, 0, 1, 2, 1, 0, 2, 2, 0, 1} {
			v := world.Rank()
			must(t, world.Bcast(mpi.Ptr(&v), root))
			wantEqual(t, []int{v}, []int{root})
		}
	}, withColl(90, planning(func(call *coll.Call) (coll.Plan, error) {
		if call.Op == coll.Bcast && call.Rank == 0 {
			planned.Add(1)
		}
		return coll.Plan{}, framework.Decline("it only counts")
	})))
	if planned.Load() != 3 {
		t.Errorf("broadcasts from 3 roots were planned %d times", planned.Load())
	}
}

func TestACallThatNobodyServesSaysWhy(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		err := surely(world.CartCreate([]int{2}, []bool{true}, false)).NeighborAllgather(mpi.Buffer{}, mpi.Buffer{})
		wantClass(t, err, mpi.ErrUnsupportedOperation)
		wantWords(t, err, "shm: it has no algorithm", "basic: excluded by coll = shm")
	}, mpi.WithParam("coll", "shm,tuned"))
}

func TestAComponentsFaultIsAnError(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		wantWords(t, world.Barrier(), "coll mine", "out of paper")
		wantWords(t, world.Bcast(mpi.Ptr(new(int)), 0), "coll mine", "leaves the 8 bytes")
	}, withColl(90, planning(func(call *coll.Call) (coll.Plan, error) {
		if call.Op == coll.Barrier {
			return coll.Plan{}, errors.New("out of paper")
		}
		var b coll.Builder
		b.Recv(0, call.Recv().Slice(4, 12))
		return b.Plan("wild"), nil
	})))
}

// The component sums within pairs of its own choosing, and leaves that to the stack.
func TestAComponentAddsASubgroup(t *testing.T) {
	pairs := func(comm coll.Comm) (coll.Module, error) {
		low := comm.Rank() % 2
		group, err := comm.AddSubgroup([]int{low + 2, low})
		return coll.ModuleFunc(func(call *coll.Call) (coll.Plan, error) {
			if call.Op != coll.Allreduce || call.Attr.Group() != coll.Whole {
				return coll.Plan{}, framework.Decline("not mine")
			}
			var b coll.Builder
			b.Sub(coll.SubCall{Op: coll.Allreduce, Group: group, Bytes: call.Bytes, Send: call.Send(), Recv: call.Recv()})
			return b.Plan("pairs"), nil
		}), err
	}
	mpitest.Run(t, 4, func(t testing.TB, world *mpi.Comm) {
		for range 5 { // by messages, and then through a segment
			me := world.Rank()
			want := compose(itemsOf(0, me%2+2, 0, 1)[0], itemsOf(0, me%2, 0, 1)[0])
			if got, err := mpi.AllreduceOne(world, itemsOf(0, me, 0, 1)[0], composeOp); err != nil || got != want {
				t.Errorf("got %#x, %v; want %#x", got, err, want)
			}
		}
	}, withColl(90, pairs), mpi.WithParam("coll_shm_warmup_calls", "2"))
}

func TestSubgroupsFollowNodesAndBindings(t *testing.T) {
	// Ranks 0 and 3 share a NUMA domain, as do 2 and 5; rank 4 is bound to none.
	cpus := [][]int{{0}, {0}, {2}, {1}, {0, 2}, {3}}
	want := map[int]string{
		0: "[0 1] [0 2 3 4 5] [0 2 4] [0 3]", 1: "[0 1] [1] [1] [1]",
		4: "[0 1] [0 2 3 4 5] [0 2 4] [4]", 5: "[0 1] [0 2 3 4 5] [0 2 4] [2 5]",
	}
	var got sync.Map
	look := func(comm coll.Comm) (coll.Module, error) {
		var lists []any
		for g := coll.NodeLeaders; g < coll.FirstAdded; g++ {
			group, members := comm.Subgroup(g), []int{}
			for member := range group.Size {
				members = append(members, group.CommRank(member))
			}
			if lists = append(lists, members); group.Rank != slices.Index(members, comm.Rank()) {
				t.Errorf("rank %d is member %d of %v", comm.Rank(), group.Rank, members)
			}
		}
		got.Store(comm.Rank(), fmt.Sprintf("%v %v %v %v", lists...))
		return nil, framework.Decline("it only looks")
	}
	placed := func(o *core.Options) {
		o.Hosts = []int{0, 1, 0, 0, 0, 0}
		o.Binding = func(rank int) hw.Binding { return hw.Binding{Sys: hwtest.Sys(), CPUs: cpus[rank]} }
	}
	mpitest.Run(t, len(cpus), agreesWithModel, placed, withColl(90, look), mpi.WithParam("btl_tcp_if_include", "lo"))
	for rank, lists := range want {
		if have, _ := got.Load(rank); have != lists {
			t.Errorf("the subgroups of rank %d are %v, want %s", rank, have, lists)
		}
	}
}
