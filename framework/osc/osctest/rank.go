package osctest

import (
	"slices"

	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/internal/testing/kit"
	"github.com/ompi-go/ompi-go/mpi"
)

// cells is the length of each rank's part: several times osc.MaxPiece, and no multiple of it.
const cells = 40_002

// rank is one rank with its window.
type rank struct {
	*kit.Rank
	me, next, previous int
	component          string
	outcome            *outcome
	module             *watched

	win   *mpi.Win
	part  []int
	bases []int // of a dynamic window: the address of each rank's part
}

func (r *rank) run(flavor osc.Flavor, body func(*rank)) {
	r.next, r.previous = (r.me+1)%kit.Ranks, (r.me+kit.Ranks-1)%kit.Ranks
	r.Step("the making of a window")
	r.Must(r.create(flavor))
	if r.module != nil {
		clear(r.part)
		r.Meet()
		body(r)
		r.Meet()
	}
	r.Step("Free")
	r.Must(r.win.Free())
}

func (r *rank) create(flavor osc.Flavor) (err error) {
	switch r.part = make([]int, cells); flavor {
	case osc.FlavorAllocate:
		r.win, r.part, err = mpi.WinAllocate[int](r.World, cells, nil)
	case osc.FlavorShared:
		r.win, r.part, err = mpi.WinAllocateShared[int](r.World, cells, nil)
	case osc.FlavorCreate:
		r.win, err = mpi.WinCreate(r.World, mpi.Slice(r.part), nil)
	case osc.FlavorDynamic:
		r.win, err = mpi.WinCreateDynamic(r.World, nil)
		r.Must(err)
		address, err := r.win.Attach(mpi.Slice(r.part))
		r.Must(err)
		r.bases = make([]int, kit.Ranks)
		return r.World.Allgather(mpi.Ptr(&address), mpi.Slice(r.bases))
	}
	return err
}

// at returns the target that starts at a cell of a rank's part.
func (r *rank) at(rank, cell int) mpi.Target {
	if r.bases != nil {
		return mpi.Target{Rank: rank, Disp: r.bases[rank] + 8*cell}
	}
	return mpi.Target{Rank: rank, Disp: cell}
}

// series returns n numbers that tell their rank and their index.
func series(rank, n int) []int {
	values := make([]int, n)
	for i := range values {
		values[i] = (rank+1)*1_000_000 + i
	}
	return values
}

func (r *rank) wantEqual(what string, got, want []int) {
	for i := range want {
		if got[i] != want[i] {
			r.Want(false, "%s: element %d is %d, want %d", what, i, got[i], want[i])
		}
	}
}

// own returns a copy of the first n cells of this rank's part, as they are now.
func (r *rank) own(n int) (values []int) {
	r.Locked(func() { values = slices.Clone(r.part[:n]) })
	return values
}

// wantNoDebts is called after a flush of all accesses.
func (r *rank) wantNoDebts() {
	var owed int
	r.Locked(func() { owed = r.module.owed })
	r.Want(owed == 0, "%d accesses have been flushed, but their Completions were not told", owed)
}
