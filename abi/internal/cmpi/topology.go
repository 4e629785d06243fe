package cmpi

import (
	"slices"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// The values of MPI_UNWEIGHTED and MPI_WEIGHTS_EMPTY, as in front/entries.c.
const (
	unweighted   = 2
	weightsEmpty = 3
)

// topology reads the communicator of a neighbourhood collective. If it has no
// topology, there are no neighbours, and the collective says what is wrong.
func (c *call) topology(w Word) *commObject {
	comm := c.comm(w)
	if comm == nil {
		return nil
	}
	c.neighborly = true
	switch comm.Topology() {
	case mpi.Cartesian:
		n, _ := comm.dimensions()
		c.sources, c.destinations = 2*n, 2*n
	case mpi.Graph:
		n, _ := length(comm.GraphNeighbors(comm.Rank()))
		c.sources, c.destinations = n, n
	default:
		c.sources, c.destinations, _, _ = degrees(comm.DistGraphNeighbors())
	}
	return comm
}

func (comm *commObject) dimensions() (int, error) {
	dims, _, _, err := comm.CartGet()
	return len(dims), err
}

func (c *call) dimensions() int {
	n, err := c.within.dimensions()
	c.fail(err)
	return n
}

func (c *call) coords(w Word) []int  { return c.ints(w, c.dimensions()) }
func (c *call) remain(w Word) []bool { return c.bools(w, c.dimensions()) }

func (c *call) dimsCreate(size, n int, w Word) error {
	dims := c.ints(w, n)
	if c.err == nil {
		c.fail(mpi.DimsCreate(size, dims))
		c.putInts(w, n, dims)
	}
	return c.err
}

// graph reads lists that lie one after the other, with an index of where each ends.
func (c *call) graph(n, index, edges Word) (neighbors [][]int) {
	start := 0
	for node, end := range c.ints(index, int(n)) {
		if end < start {
			c.fail(mpierr.New(mpi.ErrArg, "the index must not decrease, but goes from %d to %d at node %d", start, end, node))
		}
		if !c.readable(edges, end) {
			return nil
		}
		neighbors, start = append(neighbors, c.ints(edges+4*Word(start), end-start)), end
	}
	return neighbors
}

func flatten(neighbors [][]int, err error) (index, edges []int, _ error) {
	for _, list := range neighbors {
		edges = append(edges, list...)
		index = append(index, len(edges))
	}
	return index, edges, err
}

func length(list []int, err error) (int, error)       { return len(list), err }
func lengths(a, b []int, err error) (int, int, error) { return len(a), len(b), err }

func (c *call) weights(w Word, n int) []int {
	switch w {
	case unweighted:
		return nil
	case weightsEmpty:
		return []int{}
	}
	return c.ints(w, n)
}

func (c *call) putWeights(w Word, room int, weights []int) {
	if w != unweighted && w != weightsEmpty {
		c.putInts(w, room, weights)
	}
}

type edgeList struct{ sources, destinations, weights []int }

func (c *call) edges(n, sources, degrees, destinations, weights Word) (e edgeList) {
	from := c.ints(sources, int(n))
	for i, degree := range c.ints(degrees, int(n)) {
		if c.readable(destinations, degree) {
			e.sources = append(e.sources, slices.Repeat(from[i:i+1], degree)...)
		}
	}
	e.destinations, e.weights = c.ranks(destinations, len(e.sources)), c.weights(weights, len(e.sources))
	return e
}

func (c *call) adjacency(in, sources, sourceWeights, out, destinations, destinationWeights Word) mpi.Adjacency {
	return mpi.Adjacency{
		Sources: c.ranks(sources, int(in)), SourceWeights: c.weights(sourceWeights, int(in)),
		Destinations: c.ranks(destinations, int(out)), DestinationWeights: c.weights(destinationWeights, int(out)),
	}
}

func degrees(a mpi.Adjacency, err error) (in, out int, weighted bool, _ error) {
	return len(a.Sources), len(a.Destinations), a.SourceWeights != nil || a.DestinationWeights != nil, err
}

func lists(a mpi.Adjacency, err error) (sources, sourceWeights, destinations, destinationWeights []int, _ error) {
	return a.Sources, a.SourceWeights, a.Destinations, a.DestinationWeights, err
}
