package mpi_test

import (
	"slices"
	"testing"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// joinSides returns an intercommunicator between the world ranks 4, 2, 0 (side 0) and 3, 1.
func joinSides(world *mpi.Comm) (inter, local *mpi.Comm, side int) {
	side = world.Rank() % 2
	local = surely(world.Split(side, -world.Rank()))
	return surely(local.IntercommCreate(1, world, 1+side, 9)), local, side
}

// wantSides checks both groups of c, and exchanges a message with each remote rank.
func wantSides(t testing.TB, world, c *mpi.Comm, local, remote []int) {
	t.Helper()
	wantEqual(t, c.IsInter(), true)
	wantEqual(t, [][]int{inWorld(world, c.Group()), inWorld(world, c.RemoteGroup())}, [][]int{local, remote})
	wantEqual(t, []int{c.Rank(), c.Size(), c.RemoteSize()}, []int{slices.Index(local, world.Rank()), len(local), len(remote)})
	for rank := range remote {
		must(t, c.Bsend(mpi.Ptr(new(world.Rank())), rank, 0))
	}
	for range remote {
		var got int
		status := surely(c.Recv(mpi.Ptr(&got), mpi.AnySource, 0))
		wantEqual(t, got, remote[status.Source])
	}
	heard := make([]int, len(remote))
	must(t, c.Allgather(mpi.Ptr(new(world.Rank())), mpi.Slice(heard)))
	wantEqual(t, heard, remote)
}

func TestIntercommunicators(t *testing.T) {
	mpitest.Run(t, 5, func(t testing.TB, world *mpi.Comm) {
		inter, local, side := joinSides(world)
		sides := [][]int{{4, 2, 0}, {3, 1}}
		idup, made := inter.Idup()
		surely(made.Wait())
		overInter := surely(local.IntercommCreate(0, inter, 0, 0))
		for _, c := range []*mpi.Comm{inter, surely(inter.Dup()), idup, surely(idup.Dup()), overInter} {
			wantSides(t, world, c, sides[side], sides[1-side])
		}
		wantEqual(t, inter.Compare(idup), mpi.Congruent)
		wantEqual(t, inter.Compare(local), mpi.Unequal)

		wantMembers(t, world, surely(inter.Merge(side == 1)), 4, 2, 0, 3, 1)
		wantMembers(t, world, surely(inter.Merge(side == 0)), 3, 1, 4, 2, 0)
		wantMembers(t, world, surely(inter.Merge(true)), 3, 1, 4, 2, 0)

		// Only one side gives the color 5.
		split := surely(inter.Split([]int{0, 0, 5, 0, 0}[world.Rank()], world.Rank()))
		created := surely(inter.Create(surely(inter.Group().Incl([][]int{{2, 0}, {1, 0}}[side]...))))
		for _, c := range []*mpi.Comm{split, created} {
			if sides := [][]int{{0, 4}, {1, 3}}; world.Rank() != 2 {
				wantSides(t, world, c, sides[side], sides[1-side])
			} else {
				wantMembers(t, world, c)
			}
		}
		wantMembers(t, world, surely(inter.Create([]mpi.Group{inter.Group(), {}}[side])))
	})
}

func TestMistakesWithIntercommunicators(t *testing.T) {
	mpitest.Run(t, 5, func(t testing.TB, world *mpi.Comm) {
		inter, local, _ := joinSides(world)
		wantClass(t, second(inter.Merge(world.Rank() == 2)), mpi.ErrNotSame)
		wantClass(t, second(world.Merge(true)), mpi.ErrComm)
		wantClass(t, second(inter.CartCreate([]int{1}, nil, false)), mpi.ErrComm)
		wantClass(t, second(inter.CreateGroup(inter.Group(), 0)), mpi.ErrComm)
		wantClass(t, second(local.IntercommCreate(3, world, 0, 0)), mpi.ErrRank)
		wantClass(t, second(local.IntercommCreate(0, world, 5, 0)), mpi.ErrRank)
		wantClass(t, second(local.IntercommCreate(0, nil, 0, 0)), mpi.ErrComm)
		wantClass(t, second(local.IntercommCreate(0, world, 0, -1)), mpi.ErrTag)
		wantClass(t, second(world.IntercommCreate(0, world, 0, 0)), mpi.ErrGroup)
		wantMembers(t, world, surely(inter.Merge(false)), 3, 1, 4, 2, 0)
	})
}
