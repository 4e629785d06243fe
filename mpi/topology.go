package mpi

import "github.com/ompi-go/ompi-go/mpierr"

// Topology is the kind of a communicator's virtual topology.
type Topology int

// The kinds of topology.
const (
	NoTopology Topology = iota
	Cartesian
	Graph
	DistGraph
)

// String returns the name of the kind.
func (t Topology) String() string {
	switch t {
	case Cartesian:
		return "Cartesian"
	case Graph:
		return "graph"
	case DistGraph:
		return "distributed-graph"
	default:
		return "none"
	}
}

// topology is what one rank knows of its communicator's virtual topology.
type topology struct {
	kind                  Topology
	sources, destinations []int

	// The one that kind names is set.
	grid  grid
	graph [][]int
	edges Adjacency
}

// Topology returns the kind of c's virtual topology.
func (c *Comm) Topology() Topology {
	if c == nil || c.topology == nil {
		return NoTopology
	}
	return c.topology.kind
}

// topologyOf returns c's topology, if it is of the given kind.
func (c *Comm) topologyOf(kind Topology) (*topology, error) {
	if err := c.locally(func() {}); err != nil {
		return nil, err
	}
	if c.Topology() != kind {
		return nil, mpierr.New(ErrTopology, "this call needs a %v topology, and the communicator's is: %v", kind, c.Topology())
	}
	return c.topology, nil
}

// neighbors returns the ranks that a neighbourhood collective receives from and
// sends to, in the order of its blocks; the caller must not change them. A rank
// may occur several times. On a Cartesian grid both lists hold, for each
// dimension, the rank below and the rank above, or ProcNull: what is sent from
// block i arrives in block i^1.
func (c *Comm) neighbors() (sources, destinations []int, err error) {
	switch {
	case c == nil:
		return nil, nil, errNilComm
	case c.topology == nil:
		return nil, nil, mpierr.New(ErrTopology, "the communicator has no topology; make one with CartCreate or DistGraphCreate")
	}
	return c.topology.sources, c.topology.destinations, nil
}
