package mpi_test

import (
	"math"
	"slices"
	"testing"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func TestDimsCreate(t *testing.T) {
	for _, c := range []struct {
		n          int
		dims, want []int
	}{
		{6, []int{0, 0}, []int{3, 2}},
		{7, []int{0, 0}, []int{7, 1}},
		{6, []int{0, 3, 0}, []int{2, 3, 1}},
		{72, []int{0, 0}, []int{9, 8}},
		{5040, []int{0, 0, 0}, []int{21, 16, 15}}, // as even as 20, 18, 14
		{1, []int{}, []int{}},
		{6, []int{2, 3}, []int{2, 3}},
		{1 << 30, make([]int, 31), append(slices.Repeat([]int{2}, 30), 1)},
		{math.MaxInt32, []int{0, 0}, []int{math.MaxInt32, 1}},
		{2095133040, make([]int, 6), []int{39, 38, 36, 35, 34, 33}},
	} {
		must(t, mpi.DimsCreate(c.n, c.dims))
		wantEqual(t, c.dims, c.want)
	}
	for _, dims := range [][]int{{0, 3, 0}, {-1, 0}, {1, 1}, {}, {7, 7, 0}} {
		wantClass(t, mpi.DimsCreate(7, dims), mpi.ErrDims)
	}
	wantClass(t, mpi.DimsCreate(0, []int{0}), mpi.ErrArg)
}

func TestDimsCreateIsAsEvenAsASearchOfAll(t *testing.T) {
	for n := 1; n <= 1500; n++ {
		best := n
		for a := 1; a <= n; a++ {
			for b := 1; n%a == 0 && b <= a; b++ {
				if c := n / a / b; a*b*c == n && c <= b {
					best = min(best, a-c)
				}
			}
		}
		d := make([]int, 3)
		if err := mpi.DimsCreate(n, d); err != nil || d[0]*d[1]*d[2] != n || d[0] < d[1] || d[1] < d[2] || d[0]-d[2] != best {
			t.Fatalf("%d gave %v, %v; the least spread is %d", n, d, err, best)
		}
	}
}

// heardFrom returns what a neighbourhood collective brings from each source: its rank.
func heardFrom(t testing.TB, c *mpi.Comm, sources int) []int {
	heard := slices.Repeat([]int{mpi.ProcNull}, sources)
	must(t, c.NeighborAllgather(mpi.Ptr(new(c.Rank())), mpi.Slice(heard)))
	return heard
}

func TestCartesianGrid(t *testing.T) {
	const null = mpi.ProcNull
	mpitest.Run(t, 7, func(t testing.TB, world *mpi.Comm) {
		rank, periods := world.Rank(), []bool{false, true}
		grid := surely(world.CartCreate([]int{2, 3}, periods, true))
		if mapped := surely(world.CartMap([]int{2, 3}, periods)); rank == 6 {
			wantMembers(t, world, grid)
			wantEqual(t, mapped, mpi.Undefined)
			return
		}
		grid = surely(grid.Dup())
		row, col := rank/3, rank%3
		dims, gotPeriods, coords, err := grid.CartGet()
		wantEqual(t, []any{grid.Topology(), dims, gotPeriods, coords, err}, []any{mpi.Cartesian, []int{2, 3}, periods, []int{row, col}, nil})
		wantEqual(t, surely(grid.CartCoords(5)), []int{1, 2})
		wantEqual(t, surely(grid.CartRank([]int{1, -4})), 5)

		up, down := []int{null, col}[row], []int{3 + col, null}[row]
		left, right := 3*row+(col+2)%3, 3*row+(col+1)%3
		for _, c := range [][4]int{ // dimension, displacement, source, destination
			{0, 1, up, down}, {0, -1, down, up}, {0, math.MaxInt, null, null}, {0, 0, rank, rank},
			{1, 1, left, right}, {1, -4, right, left}, {1, math.MaxInt, left, right},
		} {
			source, dest, err := grid.CartShift(c[0], c[1])
			must(t, err)
			wantEqual(t, [4]int{c[0], c[1], source, dest}, c)
		}
		wantEqual(t, heardFrom(t, grid, 4), []int{up, down, left, right})

		ring := surely(grid.CartSub([]bool{false, true}))
		wantMembers(t, world, ring, 3*row, 3*row+1, 3*row+2)
		wantEqual(t, heardFrom(t, ring, 2), []int{left % 3, right % 3})
		wantMembers(t, world, surely(grid.CartSub([]bool{true, false})), col, 3+col)
		point := surely(grid.CartSub([]bool{false, false}))
		wantMembers(t, world, point, rank)
		wantEqual(t, surely(point.CartRank(nil)), 0)
		wantEqual(t, surely(grid.Split(0, 0)).Topology(), mpi.NoTopology)

		_, _, err = grid.CartShift(2, 1)
		wantClass(t, err, mpi.ErrDims)
		wantClass(t, second(grid.CartRank([]int{2, 0})), mpi.ErrArg)
		wantClass(t, second(grid.CartRank([]int{0})), mpi.ErrArg)
		wantClass(t, second(grid.CartCoords(6)), mpi.ErrRank)
		wantClass(t, second(grid.CartSub([]bool{true, true, true}[:2+row])), mpi.ErrDims)
		wantClass(t, second(grid.CartSub([]bool{true, rank == 0})), mpi.ErrNotSame)
		wantClass(t, second(grid.GraphGet()), mpi.ErrTopology)
	})
}

func TestBadTopologiesFailOnAllRanks(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		rank := world.Rank()
		adjacent := func(a mpi.Adjacency) error { return second(world.DistGraphCreateAdjacent(a, nil, false)) }
		wantClass(t, second(world.CartCreate([]int{1 << 32, 1 << 32}, nil, false)), mpi.ErrTopology)
		wantClass(t, second(world.CartCreate([]int{rank}, nil, false)), mpi.ErrDims)
		wantClass(t, second(world.CartCreate([]int{2}, []bool{}, false)), mpi.ErrDims)
		wantClass(t, second(world.CartCreate([]int{1 + rank, 2 - rank}, nil, false)), mpi.ErrNotSame)
		wantClass(t, second(world.CartCoords(0)), mpi.ErrTopology)
		wantClass(t, second(world.GraphCreate(make([][]int, 3), false)), mpi.ErrTopology)
		wantClass(t, second(world.GraphCreate([][]int{{1}}, false)), mpi.ErrTopology)
		wantClass(t, adjacent(mpi.Adjacency{Sources: []int{2 * rank}}), mpi.ErrRank)
		wantClass(t, adjacent(mpi.Adjacency{Sources: []int{1 - rank}}), mpi.ErrTopology)
		wantClass(t, adjacent(mpi.Adjacency{Sources: []int{rank}, Destinations: []int{rank}, SourceWeights: []int{1}}), mpi.ErrArg)
		wantClass(t, second(world.DistGraphCreate([]int{0}, []int{1}, []int{-rank}, nil, false)), mpi.ErrArg)
		wantClass(t, second(world.DistGraphCreate([]int{0}, nil, nil, nil, false)), mpi.ErrArg)
		wantClass(t, second(world.DistGraphCreate([]int{0}, []int{2}, nil, nil, false)), mpi.ErrRank)
	})
}

func TestGraphs(t *testing.T) {
	mpitest.Run(t, 4, func(t testing.TB, world *mpi.Comm) {
		rank := world.Rank()
		neighbors := [][]int{{2, 1}, {0}, {0, 2}}
		wantMembers(t, world, surely(world.GraphCreate(nil, false)))
		wantEqual(t, surely(world.GraphMap(neighbors)), []int{0, 1, 2, mpi.Undefined}[rank])
		if graph := surely(world.GraphCreate(neighbors, false)); rank < 3 {
			wantEqual(t, surely(graph.GraphGet()), neighbors)
			wantEqual(t, surely(graph.GraphNeighbors(2)), []int{0, 2})
			wantEqual(t, heardFrom(t, graph, len(neighbors[rank])), neighbors[rank])
		}

		// Two edges from 0 to 1, one from 2 to 1 and one from 2 to itself; rank 3 has none.
		none := []int{}
		own := []mpi.Adjacency{
			{Destinations: []int{1, 1}, SourceWeights: none, DestinationWeights: []int{5, 6}},
			{Sources: []int{0, 2, 0}, SourceWeights: []int{5, 1, 6}, DestinationWeights: none},
			{Sources: []int{2}, Destinations: []int{1, 2}, SourceWeights: []int{0}, DestinationWeights: []int{1, 0}},
			{SourceWeights: none, DestinationWeights: none},
		}[rank]
		given := [][3][]int{{{0}, {1}, {5}}, {{2}, {1}}, {}, {{0, 2}, {1, 2}, {6, 0}}}[rank]
		for _, graph := range []*mpi.Comm{
			surely(world.DistGraphCreateAdjacent(own, nil, false)),
			surely(world.DistGraphCreate(given[0], given[1], given[2], nil, true)),
		} {
			wantEqual(t, graph.Topology(), mpi.DistGraph)
			wantEqual(t, surely(graph.DistGraphNeighbors()), own)
			wantEqual(t, slices.Equal(heardFrom(t, graph, len(own.Sources)), own.Sources), true)
		}
		own.SourceWeights, own.DestinationWeights = nil, nil
		wantEqual(t, surely(surely(world.DistGraphCreate(given[0], given[1], nil, nil, false)).DistGraphNeighbors()), own)
	})
}
