package mpi_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func TestProcessSets(t *testing.T) {
	mpitest.Run(t, 4, func(t testing.TB, world *mpi.Comm) {
		s, members := world.Session(), map[string][]int{}
		for _, name := range surely(s.Psets()) {
			if c := surely(s.CommFromGroup(surely(s.Group(name)), "")); c != nil {
				members[name] = surely(mpi.AllgatherValue(c, world.Rank()))
			}
		}
		all, odd := []int{0, 1, 2, 3}, world.Rank()%2
		wantText(t, "the sets of this rank", members, map[string][]int{
			mpi.PsetWorld: all, mpi.PsetSelf: {world.Rank()}, "ompi-go://app/0": all,
			pick(odd == 1, "ompi-go://node/0", "ompi-go://node/1"): {odd, odd + 2},
		})
		wantClass(t, second(s.Group("mpi://NOWHERE")), mpi.ErrArg)
		wantText(t, "the communicator of no rank", surely(s.CommFromGroup(mpi.Group{}, "")) == nil, true)
	}, withParams("topo_virtual_nodes", "2", "topo_virtual_mapping", "cyclic")...)
}

func TestCommunicatorsFromOneGroupStayApart(t *testing.T) {
	mpitest.Run(t, 5, func(t testing.TB, world *mpi.Comm) {
		backwards := surely(world.Group().RangeIncl([3]int{4, 0, -1}))
		var all sync.WaitGroup
		for i, tag := range []string{"a", "b", "c"} {
			all.Go(func() {
				first, again := surely(world.Session().CommFromGroup(backwards, tag)), surely(world.Session().CommFromGroup(backwards, tag))
				unrelated := first.Irecv(mpi.Buffer{}, mpi.AnySource, mpi.AnyTag)
				surely(again.SendrecvReplace(mpi.Ptr(new(i)), (again.Rank()+1)%5, 0, mpi.AnySource, 0))
				wantText(t, "the rank and the sum", []int{again.Rank(), surely(mpi.AllreduceOne(again, i, mpi.Sum))}, []int{4 - world.Rank(), 5 * i})
				must(t, unrelated.Cancel())
				wantClass(t, second(unrelated.Wait()), mpi.ErrCanceled)
			})
		}
		all.Wait()
	})
}

func TestIntercommFromGroups(t *testing.T) {
	mpitest.Run(t, 5, func(t testing.TB, world *mpi.Comm) {
		s, local, remote := world.Session(), surely(world.Group().Incl(0, 3)), surely(world.Group().Incl(4, 2, 1))
		want := "[4 2 1]"
		if local.Rank() == mpi.Undefined {
			local, remote, want = remote, local, "[0 3]"
		}
		inter := surely(s.IntercommFromGroups(local, 1, remote, 1, "pair"))
		wantText(t, "the other group", surely(mpi.AllgatherValue(inter, world.Rank())), want)
		wantClass(t, second(s.IntercommFromGroups(local, 0, remote, 9, "pair")), mpi.ErrRank)
		wantClass(t, second(s.IntercommFromGroups(local, 0, local, 0, "pair")), mpi.ErrGroup)
	})
}

func TestNamedSessionsPairUpInAnyOrder(t *testing.T) {
	eachRank(t, 2, func(rank int, inJob mpi.Option) {
		process := new(core.Process)
		open := func(name string) *mpi.Session {
			return surely(mpi.Init(inJob, mpi.WithName(name), func(o *core.Options) { o.Process = process }))
		}
		names, sessions := []string{"solver", "plotter"}, map[string]*mpi.Session{"": open("")}
		if rank == 1 {
			slices.Reverse(names)
			must(t, open("alone").Finalize()) // with no other rank's help
		}
		for _, name := range names {
			sessions[name] = open(name)
			must(t, mpi.SendValue(sessions[name].World(), name, 1-rank, 0))
		}
		for _, name := range names {
			got, _, err := mpi.RecvValue[string](t.Context(), sessions[name].World(), 1-rank, 0)
			must(t, err)
			wantText(t, "the message", got, name)
		}
		s := sessions[names[0]] // which is not the same on both
		wantText(t, "the sum", surely(mpi.AllreduceOne(surely(s.CommFromGroup(surely(s.Group(mpi.PsetWorld)), "")), 1, mpi.Sum)), 2)
		for _, s := range sessions {
			must(t, s.Finalize())
		}
		must(t, process.Close())
	})
}
