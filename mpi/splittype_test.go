package mpi_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/hw/hwtest"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

const resourceType = "mpi_hw_resource_type"

// wantParts checks that c is the one of the parts that holds the caller, or nil if none does.
func wantParts(t testing.TB, world, c *mpi.Comm, parts ...[]int) {
	t.Helper()
	var own []int
	for _, part := range parts {
		if slices.Contains(part, world.Rank()) {
			own = part
		}
	}
	wantMembers(t, world, c, own...)
}

func TestSplitTypeShared(t *testing.T) {
	for _, c := range []struct {
		settings []string
		want     [][]int
	}{
		{nil, [][]int{{4, 3, 2, 0}}},
		{[]string{"topo_virtual_nodes", "2"}, [][]int{{2, 0}, {4, 3}}},
		{[]string{"topo_virtual_nodes", "2", "topo_virtual_mapping", "cyclic"}, [][]int{{4, 2, 0}, {3}}},
		{[]string{"btl", "^shm"}, [][]int{{0}, {2}, {3}, {4}}},
	} {
		mpitest.Run(t, 5, func(t testing.TB, world *mpi.Comm) {
			for _, kind := range []mpi.SplitKind{mpi.TypeShared, mpi.TypeHWGuided, mpi.TypeResourceGuided} {
				if world.Rank() == 1 {
					kind = mpi.Undefined
				}
				wantParts(t, world, surely(world.SplitType(kind, -world.Rank(), mpi.Info{resourceType: "mpi_shared_memory"})), c.want...)
			}
		}, withParams(c.settings...)...)
	}
}

func TestSplitTypeOfAnIntercommunicator(t *testing.T) {
	dir := t.TempDir()
	mpitest.Run(t, 5, func(t testing.TB, world *mpi.Comm) {
		inter, _, side := joinSides(world) // the nodes hold 0 and 1, 2 and 3, and 4
		split := func(kind mpi.SplitKind, info mpi.Info, parts ...[2][]int) {
			t.Helper()
			made := surely(inter.SplitType(kind, world.Rank(), info))
			for _, sides := range parts {
				if slices.Contains(sides[side], world.Rank()) {
					wantSides(t, world, made, sides[side], sides[1-side])
					return
				}
			}
			wantMembers(t, world, made)
		}
		unless := func(leftOut bool) mpi.SplitKind {
			return map[bool]mpi.SplitKind{false: mpi.TypeShared, true: mpi.Undefined}[leftOut]
		}
		first, second := [2][]int{{0}, {1}}, [2][]int{{2}, {3}}
		split(mpi.TypeShared, nil, first, second)
		split(mpi.TypeHWGuided, mpi.Info{resourceType: "node"}, first, second)
		split(mpi.TypeHWUnguided, nil, first, second)
		split(mpi.TypeNeighborhood, mpi.Info{"nbhd_common_dirname": dir}, [2][]int{{0, 2, 4}, {1, 3}})
		split(mpi.TypeHWGuided, mpi.Info{resourceType: []string{"node", "core"}[side]})
		split(unless(world.Rank() == 1), nil, second)
		split(unless(side == 1), nil)
		_, err := inter.SplitType([]mpi.SplitKind{mpi.TypeShared, mpi.TypeHWGuided}[side], 0, nil)
		wantClass(t, err, mpi.ErrNotSame)
	}, mpi.WithParam("topo_virtual_nodes", "3"))
}

// bindRanks puts ranks 0 and 1 on one core, 2 in the same NUMA node, 3 anywhere in
// the same package and 4 in the other. Rank 5 is not bound, and 6 to 11 repeat it all.
func bindRanks(world *mpi.Comm) {
	cpus := [][]int{{0}, {8}, {1, 9}, {0, 1, 2, 3}, {7}, {0, 1, 2, 3, 4, 5, 6, 7}}[world.Rank()%6]
	mpi.PretendBinding(world.Session(), hw.Binding{Sys: hwtest.Sys(), CPUs: cpus})
}

func TestSplitTypeGuided(t *testing.T) {
	mpitest.Run(t, 12, func(t testing.TB, world *mpi.Comm) {
		bindRanks(world)
		for _, c := range []struct {
			resource string
			want     [][]int // on the first node
		}{
			{"node", [][]int{{0, 1, 2, 3, 4, 5}}},
			{"Package", [][]int{{0, 1, 2, 3}, {4}}},
			{"NUMANode", [][]int{{0, 1, 2}, {4}}},
			{"l3cache", [][]int{{0, 1, 2}, {4}}},
			{"hwloc://Core", [][]int{{0, 1}, {2}, {4}}},
			{"hwthread", [][]int{{0}, {1}, {4}}},
			{"rack", nil},
			{"", nil},
			{[]string{"core", "package"}[world.Rank()/11], nil},
		} {
			for _, part := range c.want {
				for i := range part {
					part[i] += world.Rank() / 6 * 6
				}
			}
			wantParts(t, world, surely(world.SplitType(mpi.TypeHWGuided, 0, mpi.Info{resourceType: c.resource})), c.want...)
		}
	}, mpi.WithParam("topo_virtual_nodes", "2"))
}

func TestSplitTypeUnguidedDescendsToNil(t *testing.T) {
	mpitest.Run(t, 12, func(t testing.TB, world *mpi.Comm) {
		bindRanks(world)
		var path []string
		for c, info := world, (mpi.Info{}); ; {
			if c = surely(c.SplitType(mpi.TypeHWUnguided, 0, info)); c == nil {
				break
			}
			wantEqual(t, surely(c.Info()), info)
			path = append(path, fmt.Sprint(info[resourceType], c.Size()))
		}
		first := []string{"node6", "package4", "numanode3", "l2cache2", "hwthread1"}
		wantEqual(t, path, [][]string{
			first, first, {"node6", "package4", "numanode3", "l2cache1"}, first[:2], {"node6", "package1"}, first[:1],
		}[world.Rank()%6])
	}, mpi.WithParam("topo_virtual_nodes", "2"))
}

func TestSplitTypeNeighborhoodAndMistakes(t *testing.T) {
	dir := t.TempDir()
	mpitest.Run(t, 4, func(t testing.TB, world *mpi.Comm) {
		around := func(dir string) (*mpi.Comm, error) {
			return world.SplitType(mpi.TypeNeighborhood, -world.Rank(), mpi.Info{"nbhd_common_dirname": dir})
		}
		wantMembers(t, world, surely(around(dir)), 3, 2, 1, 0)
		wantMembers(t, world, surely(around(dir+strconv.Itoa(world.Rank()))))
		wantMembers(t, world, surely(world.SplitType(mpi.TypeNeighborhood, 0, nil)))
		wantClass(t, second(around(dir+"/missing")), mpi.ErrInfoValue)
		wantClass(t, second(world.SplitType(99, 0, nil)), mpi.ErrArg)
		wantClass(t, second(world.SplitType([]mpi.SplitKind{mpi.TypeShared, mpi.TypeHWGuided}[world.Rank()%2], 0, nil)), mpi.ErrNotSame)
	}, withParams("topo_virtual_nodes", "2", "btl", "tcp")...)
	wantEqual(t, len(surely(os.ReadDir(dir))), 0)
}

// Only processes can differ in what a name means: each node works in its own directory.
func TestSplitTypeNeighborhoodOfSeparateDirectories(t *testing.T) {
	if os.Getenv("PMI_RANK") == "" {
		e2e.Mpirun(t, "-n", "4", "--mca", "topo_virtual_nodes", "2", os.Args[0], "-test.run=^"+t.Name()+"$").Run().OK()
		return
	}
	mpi.Main(func(world *mpi.Comm) error {
		node := surely(world.SplitType(mpi.TypeHWGuided, 0, mpi.Info{resourceType: "node"}))
		t.Chdir(surely(mpi.BcastValue(node, t.TempDir(), 0)))
		wantParts(t, world, surely(world.SplitType(mpi.TypeNeighborhood, 0, mpi.Info{"nbhd_common_dirname": "."})), []int{0, 1}, []int{2, 3})
		return nil
	})
}

// One pair talks at a time, so that the counters say which BTL carried each message.
func TestNoSharedMemoryByteCrossesAVirtualNode(t *testing.T) {
	for mapping, nodes := range map[string][]int{"block": {0, 0, 1, 1, 2, 2}, "cyclic": {0, 1, 2, 0, 1, 2}} {
		mpitest.Run(t, len(nodes), func(t testing.TB, world *mpi.Comm) {
			rank, s := world.Rank(), world.Session()
			for _, size := range []int{100, 300_000} {
				for pair := range len(nodes) * len(nodes) {
					from, to := pair/len(nodes), pair%len(nodes)
					if from == to || rank != from && rank != to {
						continue
					}
					before := mpi.BytesSent(s)
					want := map[bool]string{true: "shm", false: "tcp"}[nodes[from] == nodes[to]]
					if rank == from {
						must(t, world.Send(mpi.Slice(noise(pair, size)), to, 0))
						wantEqual(t, mpi.BytesSent(s)[want]-before[want] >= uint64(size), true)
					} else {
						got := make([]byte, size)
						surely(world.Recv(mpi.Slice(got), from, 0))
						wantEqual(t, slices.Equal(got, noise(pair, size)), true)
					}
					if want == "tcp" {
						wantEqual(t, mpi.BytesSent(s)["shm"], before["shm"])
					}
				}
			}

			// Nor in the collectives of ranks that are all on different nodes.
			node := surely(world.SplitType(mpi.TypeShared, 0, nil))
			across := surely(world.Split(node.Rank(), 0))
			before := mpi.BytesSent(s)
			must(t, across.Allreduce(mpi.InPlace, mpi.Slice(make([]int, 50_000)), mpi.Sum))
			after := mpi.BytesSent(s)
			wantEqual(t, []bool{across.Size() == 3, after["shm"] == before["shm"], after["tcp"] > before["tcp"]}, []bool{true, true, true})
		}, withParams("topo_virtual_nodes", "3", "topo_virtual_mapping", mapping)...)
	}
}
