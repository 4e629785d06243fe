package mpi

import (
	"cmp"
	"slices"

	"github.com/ompi-go/ompi-go/mpierr"
)

// GraphCreate returns a communicator in which rank i has the given neighbors[i].
// Every rank gives the whole graph; the distributed forms scale better. Ranks
// that are not in the graph get nil, and the others keep their numbers.
func (c *Comm) GraphCreate(neighbors [][]int, reorder bool) (*Comm, error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	defer c.beginSteps().endSteps()
	graph := cloneGraph(neighbors)
	made, err := c.firstRanks(len(graph), digest(graph, reorder), checkGraph(graph, c.Size()))
	if made != nil {
		own := graph[made.rank]
		made.topology = &topology{kind: Graph, graph: graph, sources: own, destinations: own}
	}
	return made, c.report("GraphCreate", err)
}

// GraphMap returns the rank that GraphCreate would give the caller, or Undefined.
func (c *Comm) GraphMap(neighbors [][]int) (int, error) {
	return c.mapped(len(neighbors), checkGraph(neighbors, c.Size()), "GraphMap")
}

// GraphGet returns the neighbours of every rank, as GraphCreate got them.
func (c *Comm) GraphGet() ([][]int, error) {
	t, err := c.topologyOf(Graph)
	if err != nil {
		return nil, c.report("GraphGet", err)
	}
	return cloneGraph(t.graph), nil
}

// GraphNeighbors returns the neighbours of a rank, as GraphCreate got them.
func (c *Comm) GraphNeighbors(rank int) ([]int, error) {
	t, err := c.topologyOf(Graph)
	if err = cmp.Or(err, checkRank(rank, c.Size())); err != nil {
		return nil, c.report("GraphNeighbors", err)
	}
	return slices.Clone(t.graph[rank]), nil
}

func cloneGraph(neighbors [][]int) [][]int {
	graph := make([][]int, len(neighbors))
	for rank, list := range neighbors {
		graph[rank] = append([]int{}, list...)
	}
	return graph
}

func checkGraph(graph [][]int, size int) error {
	if len(graph) > size {
		return mpierr.New(ErrTopology, "a graph of %d nodes needs more than the %d ranks of the communicator", len(graph), size)
	}
	for node, neighbors := range graph {
		for _, rank := range neighbors {
			if rank < 0 || rank >= len(graph) {
				return mpierr.New(ErrTopology, "node %d has the neighbour %d, in a graph of %d nodes", node, rank, len(graph))
			}
		}
	}
	return nil
}
