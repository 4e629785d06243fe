package mpi_test

import (
	"math"
	"reflect"
	"testing"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// surely returns v, or fails the rank: mpitest reports a panic with its stack.
func surely[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func wantEqual[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

// inWorld returns the world rank of each member of g.
func inWorld(world *mpi.Comm, g mpi.Group) []int {
	ranks := make([]int, g.Size())
	for i := range ranks {
		ranks[i] = i
	}
	return surely(g.TranslateRanks(ranks, world.Group()))
}

func TestGroupOperations(t *testing.T) {
	mpitest.Run(t, 6, func(t testing.TB, world *mpi.Comm) {
		all, empty := world.Group(), mpi.Group{}
		a, b := surely(all.Incl(4, 0, 3)), surely(all.Incl(3, 5, 4, 1))
		for _, c := range []struct {
			group mpi.Group
			want  []int
		}{
			{a.Union(b), []int{4, 0, 3, 5, 1}},
			{empty.Union(a), []int{4, 0, 3}},
			{b.Intersection(a), []int{3, 4}},
			{b.Difference(a), []int{5, 1}},
			{a.Difference(all), []int{}},
			{surely(b.Excl(2, 0)), []int{5, 1}},
			{surely(all.Incl()), []int{}},
			{surely(all.RangeIncl([3]int{5, 0, -2}, [3]int{0, 3, 2})), []int{5, 3, 1, 0, 2}},
			{surely(all.RangeIncl([3]int{1, 6, 2}, [3]int{2, 2, math.MaxInt})), []int{1, 3, 5, 2}},
			{surely(all.RangeExcl([3]int{4, 1, -3})), []int{0, 2, 3, 5}},
		} {
			wantEqual(t, inWorld(world, c.group), c.want)
			rank := mpi.Undefined
			for i, member := range c.want {
				if member == world.Rank() {
					rank = i
				}
			}
			wantEqual(t, c.group.Rank(), rank)
		}
		wantEqual(t, surely(a.TranslateRanks([]int{2, mpi.ProcNull, 1, 0}, b)), []int{0, mpi.ProcNull, mpi.Undefined, 2})

		wantEqual(t, a.Compare(surely(all.Incl(4, 0, 3))), mpi.Ident)
		wantEqual(t, a.Difference(a).Compare(empty), mpi.Ident)
		wantEqual(t, a.Compare(surely(all.Incl(0, 3, 4))), mpi.Similar)
		wantEqual(t, a.Compare(surely(all.Incl(0, 3, 5))), mpi.Unequal)
		wantEqual(t, a.Compare(all), mpi.Unequal)

		wantClass(t, second(all.Incl(6)), mpi.ErrRank)
		wantClass(t, second(all.Incl(1, 1)), mpi.ErrRank)
		wantClass(t, second(all.Excl(-1)), mpi.ErrRank)
		wantClass(t, second(all.RangeIncl([3]int{0, math.MaxInt, 1})), mpi.ErrRank)
		wantClass(t, second(all.RangeExcl([3]int{0, 2, 1}, [3]int{2, 3, 1})), mpi.ErrRank)
		wantClass(t, second(all.RangeIncl([3]int{0, 2, 0})), mpi.ErrArg)
		wantClass(t, second(all.RangeIncl([3]int{0, 2, -1})), mpi.ErrArg)
		wantClass(t, second(a.TranslateRanks([]int{3}, b)), mpi.ErrRank)
	})
}
