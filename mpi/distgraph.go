package mpi

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ompi-go/ompi-go/mpierr"
)

// Adjacency is the edges that end and start at one rank of a distributed graph.
// A rank may occur several times. The weights are nil in an unweighted graph, and
// otherwise there is one for each rank, which is not negative.
type Adjacency struct {
	_                                 struct{}
	Sources, Destinations             []int
	SourceWeights, DestinationWeights []int
}

func (a Adjacency) weighted() bool { return a.SourceWeights != nil || a.DestinationWeights != nil }

// clone returns a copy in which both lists of weights are nil, or neither.
func (a Adjacency) clone() Adjacency {
	b := Adjacency{Sources: slices.Clone(a.Sources), Destinations: slices.Clone(a.Destinations)}
	if a.weighted() {
		b.SourceWeights = append([]int{}, a.SourceWeights...)
		b.DestinationWeights = append([]int{}, a.DestinationWeights...)
	}
	return b
}

// DistGraphCreateAdjacent returns a communicator with a graph of which each rank
// gives its own edges, so that each edge is given at both of its ends.
// Neighbourhood collectives keep the given order, and pass over ProcNull. Ranks
// keep their numbers.
func (c *Comm) DistGraphCreateAdjacent(own Adjacency, info Info, reorder bool) (*Comm, error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	defer c.beginSteps().endSteps()
	made, err := c.adjacentGraph(own.clone(), info, reorder)
	return made, c.report("DistGraphCreateAdjacent", err)
}

func (c *Comm) adjacentGraph(own Adjacency, info Info, reorder bool) (*Comm, error) {
	fault := cmp.Or(checkWeights(own.SourceWeights, len(own.Sources)), checkWeights(own.DestinationWeights, len(own.Destinations)))
	// Over all ranks, the two ends of each edge cancel out.
	var balance uint64
	for i, rank := range slices.Concat(own.Sources, own.Destinations) {
		switch {
		case rank == ProcNull:
			continue
		case i < len(own.Sources):
			balance += digest(rank, c.Rank())
		default:
			balance -= digest(c.Rank(), rank)
		}
		fault = cmp.Or(fault, checkRank(rank, c.Size()))
	}
	made, err := c.firstRanks(c.Size(), digest(reorder), fault)
	if err != nil {
		return nil, err
	}
	if err = c.step(new(arguments).allreduce(c, InPlace, Ptr(&balance), Sum)); err == nil && balance != 0 {
		err = mpierr.New(ErrTopology, "an edge is given at only one of its ends; DistGraphCreate takes such lists")
	}
	return made.withEdges(own, info, err)
}

// withEdges makes the new c a distributed graph, or frees it after an error.
func (c *Comm) withEdges(own Adjacency, info Info, err error) (*Comm, error) {
	if err != nil {
		_ = c.Free()
		return nil, err
	}
	c.info = maps.Clone(info)
	c.topology = &topology{kind: DistGraph, edges: own, sources: own.Sources, destinations: own.Destinations}
	return c, nil
}

func checkWeights(weights []int, edges int) error {
	switch {
	case weights == nil:
	case len(weights) != edges:
		return mpierr.New(ErrArg, "there are %d weights for %d edges", len(weights), edges)
	case edges > 0 && slices.Min(weights) < 0:
		return mpierr.New(ErrArg, "the weight %d is negative", slices.Min(weights))
	}
	return nil
}

// DistGraphCreate returns a communicator with a graph of which each rank gives
// any edges it likes: edge i leads from sources[i] to destinations[i]. The graph
// is weighted if any rank's weights are not nil, and then an edge given without
// one weighs 1. Ranks keep their numbers.
func (c *Comm) DistGraphCreate(sources, destinations, weights []int, info Info, reorder bool) (*Comm, error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	defer c.beginSteps().endSteps()
	fault := checkWeights(weights, len(sources))
	if len(sources) != len(destinations) {
		fault = mpierr.New(ErrArg, "there are %d sources for %d destinations", len(sources), len(destinations))
	}
	for _, rank := range slices.Concat(sources, destinations) {
		fault = cmp.Or(fault, checkRank(rank, c.Size()))
	}
	made, err := c.firstRanks(c.Size(), digest(reorder), fault)
	if err == nil {
		var own Adjacency
		own, err = c.deliverEdges(sources, destinations, weights)
		made, err = made.withEdges(own, info, err)
	}
	return made, c.report("DistGraphCreate", err)
}

// edge is an edge of a distributed graph.
type edge struct {
	From, To int32
	Weight   int
}

// edgeEnd tells a rank of an edge that it is an end of.
type edgeEnd struct {
	Other, Weight int
	Outgoing      bool
}

// ends calls tell for each of the edges' ends.
func ends(edges []edge, tell func(rank int, end edgeEnd)) {
	for _, e := range edges {
		tell(int(e.From), edgeEnd{int(e.To), e.Weight, true})
		tell(int(e.To), edgeEnd{int(e.From), e.Weight, false})
	}
}

// Up to sparseDegree edges a rank on average, all ranks gather the whole graph. That takes a few times
// the memory that making any communicator does, and no connections but those of a barrier.
const sparseDegree = 8

// deliverEdges gets each edge to both of its ends, and returns those that came, in the order of their givers.
func (c *Comm) deliverEdges(sources, destinations, weights []int) (Adjacency, error) {
	edges := make([]edge, len(sources))
	for i := range edges {
		if edges[i] = (edge{int32(sources[i]), int32(destinations[i]), 1}); weights != nil {
			edges[i].Weight = weights[i]
		}
	}
	type share struct {
		Edges    int
		Weighted bool
	}
	shares := make([]share, c.Size())
	if err := c.step(new(arguments).allgather(c, Ptr(&share{len(edges), weights != nil}), Slice(shares))); err != nil {
		return Adjacency{}, err
	}
	counts, weighted := make([]int, c.Size()), false
	for rank, s := range shares {
		counts[rank], weighted = s.Edges, weighted || s.Weighted
	}
	var (
		arrived []edgeEnd
		err     error
	)
	if total, tooMany := boundEdges(counts); tooMany == nil && total <= sparseDegree*c.Size() {
		all := make([]edge, total)
		err = c.step(new(arguments).allgatherv(c, Slice(edges), Slice(all), counts, nil))
		ends(all, func(rank int, end edgeEnd) {
			if rank == c.rank {
				arrived = append(arrived, end)
			}
		})
	} else {
		arrived, err = c.exchangeEnds(edges)
	}
	return adjacencyOf(arrived, weighted), err
}

// exchangeEnds sends each edge straight to its ends.
func (c *Comm) exchangeEnds(edges []edge) ([]edgeEnd, error) {
	byRank := make([][]edgeEnd, c.Size())
	ends(edges, func(rank int, end edgeEnd) { byRank[rank] = append(byRank[rank], end) })
	sendCounts, recvCounts := make([]int, c.Size()), make([]int, c.Size())
	for rank := range byRank {
		sendCounts[rank] = len(byRank[rank])
	}
	if err := c.step(new(arguments).alltoall(c, Slice(sendCounts), Slice(recvCounts))); err != nil {
		return nil, err
	}
	announced := slices.Clone(recvCounts)
	total, fault := boundEdges(recvCounts)
	arrived := make([]edgeEnd, total)
	// Edges past the limit do not fit the buffer, so this rank plays its part as one at fault.
	return arrived, cmp.Or(fault, c.step(new(arguments).alltoallv(c, Slice(slices.Concat(byRank...)), sendCounts, nil, Slice(arrived), announced, nil)))
}

func adjacencyOf(arrived []edgeEnd, weighted bool) Adjacency {
	own := Adjacency{SourceWeights: []int{}, DestinationWeights: []int{}}
	for _, end := range arrived {
		if end.Outgoing {
			own.Destinations, own.DestinationWeights = append(own.Destinations, end.Other), append(own.DestinationWeights, end.Weight)
		} else {
			own.Sources, own.SourceWeights = append(own.Sources, end.Other), append(own.SourceWeights, end.Weight)
		}
	}
	if !weighted {
		own.SourceWeights, own.DestinationWeights = nil, nil
	}
	return own
}

// maxEdges bounds what the counts of other ranks can make this one allocate.
const maxEdges = 1 << 28

// boundEdges adds up how many edges each rank announces, and zeroes the counts that cannot be taken.
func boundEdges(counts []int) (total int, err error) {
	for rank, count := range counts {
		if count < 0 || count > maxEdges-total {
			counts[rank], err = 0, mpierr.New(ErrTopology, "rank %d announces %d edges, and a rank may have %d in all", rank, count, maxEdges)
		}
		total += counts[rank]
	}
	return total, err
}

// DistGraphNeighbors returns the caller's edges, in the order that neighbourhood
// collectives use.
func (c *Comm) DistGraphNeighbors() (Adjacency, error) {
	t, err := c.topologyOf(DistGraph)
	if err != nil {
		return Adjacency{}, c.report("DistGraphNeighbors", err)
	}
	return t.edges.clone(), nil
}
