package mpi

import (
	"cmp"
	"slices"

	"github.com/ompi-go/ompi-go/internal/core/ranks"
	"github.com/ompi-go/ompi-go/mpierr"
)

// grid is a Cartesian topology. Ranks lie on it in row-major order.
type grid struct {
	dims    []int
	periods []bool
}

func (g grid) coords(rank int) []int {
	coords := make([]int, len(g.dims))
	for d, n := range slices.Backward(g.dims) {
		coords[d], rank = rank%n, rank/n
	}
	return coords
}

// rank returns ProcNull for a place outside the grid.
func (g grid) rank(coords []int) int {
	rank := 0
	for d, n := range g.dims {
		if !g.periods[d] && (coords[d] < 0 || coords[d] >= n) {
			return ProcNull
		}
		rank = rank*n + (coords[d]%n+n)%n
	}
	return rank
}

// shift returns the ranks disp below and disp above a rank, in dimension d.
func (g grid) shift(rank, d, disp int) (below, above int) {
	if g.periods[d] {
		disp %= g.dims[d]
	}
	coords := g.coords(rank)
	own := coords[d]
	coords[d] = own - disp
	below = g.rank(coords)
	coords[d] = own + disp
	return below, g.rank(coords)
}

// seenFrom returns the topology of one rank.
func (g grid) seenFrom(rank int) *topology {
	var neighbors []int
	for d := range g.dims {
		below, above := g.shift(rank, d, 1)
		neighbors = append(neighbors, below, above)
	}
	return &topology{kind: Cartesian, grid: g, sources: neighbors, destinations: neighbors}
}

// size returns the number of places, of which there may be at most limit.
func (g grid) size(limit int) (int, error) {
	if len(g.periods) != len(g.dims) {
		return 0, mpierr.New(ErrDims, "there are %d dimensions but %d periods", len(g.dims), len(g.periods))
	}
	size := 1
	for _, n := range g.dims {
		if n < 1 {
			return 0, mpierr.New(ErrDims, "the dimensions %v are not all positive; DimsCreate fills in zeros", g.dims)
		}
		if n > limit/size {
			return 0, mpierr.New(ErrTopology, "a grid of %v needs more than the %d ranks of the communicator", g.dims, limit)
		}
		size *= n
	}
	return size, nil
}

func newGrid(dims []int, periods []bool) grid {
	if periods == nil {
		periods = make([]bool, len(dims))
	}
	return grid{append([]int{}, dims...), append([]bool{}, periods...)}
}

// CartCreate returns a communicator whose ranks lie on a grid, in row-major
// order. Dimension d has dims[d] places and wraps around if periods[d] is set;
// with nil periods none does. Ranks that the grid has no place for get nil. The
// others keep their numbers: reorder permits a change, and none is made.
func (c *Comm) CartCreate(dims []int, periods []bool, reorder bool) (*Comm, error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	defer c.beginSteps().endSteps()
	g := newGrid(dims, periods)
	size, fault := g.size(c.Size())
	made, err := c.firstRanks(size, digest(g, reorder), fault)
	if made != nil {
		made.topology = g.seenFrom(made.rank)
	}
	return made, c.report("CartCreate", err)
}

// firstRanks returns a communicator of c's first size ranks, for a topology.
func (c *Comm) firstRanks(size int, hash uint64, fault error) (*Comm, error) {
	if err := c.needIntra(); err != nil {
		return nil, err
	}
	records, err := c.gatherAgreed(splitRecord{Digest: hash}, fault)
	if err != nil || c.rank >= size {
		return nil, err
	}
	return c.derive(records[0].Context, c.rank, ranks.OfMembers(c.members.Members()[:size]), ranks.List{}), nil
}

// CartMap returns the rank that CartCreate would give the caller, or Undefined.
func (c *Comm) CartMap(dims []int, periods []bool) (int, error) {
	size, fault := newGrid(dims, periods).size(c.Size())
	return c.mapped(size, fault, "CartMap")
}

func (c *Comm) mapped(size int, fault error, call string) (int, error) {
	if err := cmp.Or(c.needIntra(), fault); err != nil || c.rank >= size {
		return Undefined, c.report(call, err)
	}
	return c.rank, nil
}

// CartGet returns the shape of c's grid, and the caller's place on it.
func (c *Comm) CartGet() (dims []int, periods []bool, coords []int, err error) {
	t, err := c.topologyOf(Cartesian)
	if err != nil {
		return nil, nil, nil, c.report("CartGet", err)
	}
	return slices.Clone(t.grid.dims), slices.Clone(t.grid.periods), t.grid.coords(c.rank), nil
}

// CartCoords returns the place of a rank on c's grid.
func (c *Comm) CartCoords(rank int) ([]int, error) {
	t, err := c.topologyOf(Cartesian)
	if err = cmp.Or(err, checkRank(rank, c.Size())); err != nil {
		return nil, c.report("CartCoords", err)
	}
	return t.grid.coords(rank), nil
}

// CartRank returns the rank at a place on c's grid. Only in a periodic dimension
// may a coordinate lie outside.
func (c *Comm) CartRank(coords []int) (int, error) {
	t, err := c.topologyOf(Cartesian)
	if err != nil {
		return Undefined, c.report("CartRank", err)
	}
	if len(coords) == len(t.grid.dims) {
		if rank := t.grid.rank(coords); rank != ProcNull {
			return rank, nil
		}
	}
	return Undefined, c.report("CartRank", mpierr.New(ErrArg, "%v is no place on a grid of %v", coords, t.grid.dims))
}

// CartShift returns whom to receive from and whom to send to, for data to move
// by disp places along a dimension. Beyond an edge of the grid is ProcNull.
func (c *Comm) CartShift(dim, disp int) (source, dest int, err error) {
	t, err := c.topologyOf(Cartesian)
	if err == nil && (dim < 0 || dim >= len(t.grid.dims)) {
		err = mpierr.New(ErrDims, "a grid of %v has no dimension %d", t.grid.dims, dim)
	}
	if err != nil {
		return Undefined, Undefined, c.report("CartShift", err)
	}
	source, dest = t.grid.shift(c.rank, dim, disp)
	return source, dest, nil
}

// CartSub cuts c's grid into grids of the dimensions that remain, such as its
// rows, and returns the caller's.
func (c *Comm) CartSub(remain []bool) (*Comm, error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	defer c.beginSteps().endSteps()
	t, err := c.topologyOf(Cartesian)
	if err != nil {
		return nil, c.report("CartSub", err)
	}
	var fault error
	if len(remain) != len(t.grid.dims) {
		fault = mpierr.New(ErrDims, "the grid has %d dimensions, but remain has %d", len(t.grid.dims), len(remain))
		remain = nil
	}
	sub, corner := newGrid(nil, nil), t.grid.coords(c.rank)
	for d, kept := range remain {
		if kept {
			sub.dims, sub.periods = append(sub.dims, t.grid.dims[d]), append(sub.periods, t.grid.periods[d])
			corner[d] = 0
		}
	}
	records, err := c.gatherAgreed(splitRecord{Color: t.grid.rank(corner), Digest: digest(remain)}, fault)
	if err != nil {
		return nil, c.report("CartSub", err)
	}
	made := c.assemble(c, records)
	made.topology = sub.seenFrom(made.rank)
	return made, nil
}
