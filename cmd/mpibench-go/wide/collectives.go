package wide

import (
	"cmp"
	"slices"

	"github.com/ompi-go/ompi-go/mpi"
)

var collectiveCases = []Case{
	{"bcast", "a broadcast; its root rotates, as all roots do here", plain(bcast)},
	{"reduce", "a sum of float64 at a root", plain(reduce)},
	{"allreduce", "a sum of float64", plain(allreduce)},
	{"maxloc", "an Allreduce by MaxLoc", maxLoc},
	{"userop", "an Allreduce by the program's own operator", userOp},
	{"gather", "a Gather of BYTES from each rank", plain(gather)},
	{"scatter", "a Scatter", plain(scatter)},
	{"gatherv", "a Gatherv of unequal parts", plain(gatherv)},
	{"allgather", "an Allgather", plain(allgather)},
	{"allgatherv", "an Allgatherv of unequal parts", plain(allgatherv)},
	{"alltoall", "an Alltoall with BYTES for each pair", plain(alltoall)},
	{"alltoallv", "an Alltoallv whose counts change at every call", plain(alltoallv)},
	{"reducescatter", "a ReduceScatterBlock", plain(reduceScatter)},
	{"scan", "a Scan and a barrier", plain(scan)},
	{"iallreduce", "a nonblocking sum, waited for at once", plain(iallreduce)},
	{"ibarrier", "a nonblocking barrier, likewise", plain(ibarrier)},
	{"neighbors", "a NeighborAlltoall on a ring", neighbors},
	{"dup", "a Dup, one Allreduce on it, and Free", plain(dup)},
	{"split", "a Split that reverses the ranks, and Free", plain(split)},
}

func bcast(f *fixture) error         { return f.world.Bcast(f.out, f.root()) }
func reduce(f *fixture) error        { return f.world.Reduce(f.out, f.in, mpi.Sum, f.root()) }
func allreduce(f *fixture) error     { return f.world.Allreduce(f.out, f.in, mpi.Sum) }
func gather(f *fixture) error        { return f.world.Gather(f.out, f.allIn, f.root()) }
func scatter(f *fixture) error       { return f.world.Scatter(f.allOut, f.in, f.root()) }
func allgather(f *fixture) error     { return f.world.Allgather(f.out, f.allIn) }
func alltoall(f *fixture) error      { return f.world.Alltoall(f.allOut, f.allIn) }
func reduceScatter(f *fixture) error { return f.world.ReduceScatterBlock(f.allOut, f.in, mpi.Sum) }
func scan(f *fixture) error          { return cmp.Or(f.world.Scan(f.out, f.in, mpi.Sum), f.world.Barrier()) }
func iallreduce(f *fixture) error    { return errorOf(f.world.Iallreduce(f.out, f.in, mpi.Sum).Wait()) }
func ibarrier(f *fixture) error      { return errorOf(f.world.Ibarrier().Wait()) }

func maxLoc(f *fixture) (step, error) {
	pairs := func(value float64) mpi.Buffer {
		return mpi.Slice(slices.Repeat([]mpi.Loc[float64]{{Value: value}}, f.bytes/16))
	}
	out, in := pairs(1), pairs(2)
	return func() error { return f.world.Allreduce(out, in, mpi.MaxLoc) }, nil
}

func userOp(f *fixture) (step, error) {
	add := mpi.NewOp(func(in, inout []float64) {
		for i, v := range in {
			inout[i] += v
		}
	}, true)
	return func() error { return f.world.Allreduce(f.out, f.in, add) }, nil
}

func gatherv(f *fixture) error {
	return f.world.Gatherv(mpi.Slice(f.a[:f.counts[f.rank]]), f.allIn, f.counts, f.displs, f.root())
}

func allgatherv(f *fixture) error {
	return f.world.Allgatherv(mpi.Slice(f.a[:f.counts[f.rank]]), f.allIn, f.counts, f.displs)
}

// alltoallv's counts are symmetric, so a rank knows what it receives.
func alltoallv(f *fixture) error {
	f.turn++
	for peer := range f.counts {
		f.counts[peer] = f.n - (f.turn*7+f.rank+peer)%(f.n/2+1)
	}
	return f.world.Alltoallv(f.allOut, f.counts, f.displs, f.allIn, f.counts, f.displs)
}

func neighbors(f *fixture) (step, error) {
	ring, err := f.world.CartCreate([]int{f.size}, []bool{true}, false)
	if err != nil {
		return nil, err
	}
	f.atEnd(ring.Free)
	return func() error { return ring.NeighborAlltoall(mpi.Slice(f.a[:2*f.n]), mpi.Slice(f.b[:2*f.n])) }, nil
}

func dup(f *fixture) error {
	c, err := f.world.Dup()
	if err != nil {
		return err
	}
	return cmp.Or(c.Allreduce(mpi.Slice(f.a[:1]), mpi.Slice(f.b[:1]), mpi.Sum), c.Free())
}

func split(f *fixture) error {
	c, err := f.world.Split(0, -f.rank)
	if err != nil {
		return err
	}
	return c.Free()
}
