package coll

// Ranks that stand for no member.
const (
	// NoRank is a neighbour that does not exist, the Rank of a subgroup that
	// this rank is not in, and, on an intercommunicator, the Root that the other
	// ranks of the root's group give: those have empty spaces and nothing to do.
	NoRank = -1

	// RootHere is the Root that the root itself gives on an intercommunicator.
	// It has no block of its own.
	RootHere = -2
)

// Call is all that an algorithm knows: plain data, with every count in packed
// bytes. [Op] tells which counts each operation has; the others are zero.
//
// On an intracommunicator, a choice of algorithm may rest on Op, Attr, Size,
// Ranks, Root, Commutative and Blocking, on Bytes unless the operation is a v, w
// or neighbourhood form, on the RecvCounts of Allgatherv and ReduceScatter, on
// the Grain of a reduction, and on InPlace unless the operation has a root.
// Everything else can differ between ranks.
type Call struct {
	_ struct{}

	Op   Op
	Attr Attr

	// Commutative allows the operands of a reduction in any order. Without it,
	// lower ranks are always on the left.
	Commutative bool
	InPlace     bool
	Blocking    bool

	// Cartesian says that the neighbours come in pairs, down and then up each
	// dimension. What is sent down arrives from above, even if one rank is both.
	Cartesian bool

	// Rank and Size are within the subgroup of Attr, as are the root and the
	// peers of a schedule. Ranks is that subgroup's list.
	Rank, Size int
	Ranks      []int

	// RemoteSize is 0 except on an intercommunicator, where the root and all
	// peers are ranks of the remote group.
	RemoteSize int

	Root int

	Bytes                  int
	RemoteBytes            int
	SendCounts, RecvCounts []int

	// Grain is the size of what the operator takes as one: reductions are cut
	// only at its multiples. Other operations can be cut anywhere.
	Grain int

	// Sources and Destinations are the neighbours. One that is NoRank has a
	// block, which is not touched.
	Sources, Destinations []int
}

// Inter reports whether the call is on an intercommunicator.
func (c *Call) Inter() bool { return c.RemoteSize > 0 }

// Peers returns the number of ranks that a schedule can address.
func (c *Call) Peers() int {
	if c.Inter() {
		return c.RemoteSize
	}
	return c.Size
}

// IsRoot reports whether this rank is the root of the call.
func (c *Call) IsRoot() bool {
	if c.Inter() {
		return c.Root == RootHere
	}
	return c.Op.Rooted() && c.Root == c.Rank
}

// Send returns the whole Send space, which a schedule may only read. For the v
// forms it adds up the counts, as Recv, Input and Output do: keep them out of loops.
func (c *Call) Send() Range {
	if c.Op == Bcast || c.InPlace && c.Op != Scatter && c.Op != Scatterv {
		return Range{Space: SendSpace}
	}
	return Range{Space: SendSpace, Len: c.inputLen()}
}

// Recv returns the whole Recv space.
func (c *Call) Recv() Range {
	if c.InPlace && (c.Op == ReduceScatter || c.Op == ReduceScatterBlock) {
		return Range{Space: RecvSpace, Len: c.inputLen()}
	}
	return c.Output()
}

// Input returns where this rank's contribution is when the call starts, in place or not.
func (c *Call) Input() Range {
	switch {
	case c.Op == Bcast && c.IsRoot():
		return c.Recv()
	case c.Op == Bcast, !c.InPlace, c.Op == Scatter, c.Op == Scatterv:
		return c.Send()
	case c.Op == Allgather, c.Op == Gather:
		return c.Recv().Block(c.Rank, c.Bytes)
	case c.Op == Allgatherv, c.Op == Gatherv:
		return Range{Space: RecvSpace, Offset: sum(c.RecvCounts[:c.Rank]), Len: c.RecvCounts[c.Rank]}
	default:
		return c.Recv()
	}
}

// Output returns the part of the Recv space that holds the result when the call ends.
func (c *Call) Output() Range { return Range{Space: RecvSpace, Len: c.outputLen()} }

// idle reports a rank that takes no part in a rooted call on an intercommunicator.
func (c *Call) idle() bool { return c.Inter() && c.Op.Rooted() && c.Root == NoRank }

func (c *Call) inputLen() int {
	switch c.Op {
	case Barrier:
		return 0
	case Gather, Gatherv, Reduce:
		return when(!c.Inter() || c.Root >= 0, c.Bytes)
	case Scatter:
		return when(c.IsRoot(), c.Peers()*c.Bytes)
	case Scatterv:
		return when(c.IsRoot(), sum(c.SendCounts))
	case Alltoall:
		return c.Peers() * c.Bytes
	case NeighborAlltoall:
		return len(c.Destinations) * c.Bytes
	case Alltoallv, Alltoallw, NeighborAlltoallv, NeighborAlltoallw:
		return sum(c.SendCounts)
	case ReduceScatter:
		return sum(c.RecvCounts)
	case ReduceScatterBlock:
		return c.Size * c.Bytes
	default:
		return c.Bytes
	}
}

func (c *Call) outputLen() int {
	switch c.Op {
	case Barrier:
		return 0
	case Reduce:
		return when(c.IsRoot(), c.Bytes)
	case Gather:
		return when(c.IsRoot(), c.Peers()*c.Bytes)
	case Gatherv:
		return when(c.IsRoot(), sum(c.RecvCounts))
	case Scatter, Scatterv:
		return when(!c.InPlace && (!c.Inter() || c.Root >= 0), c.Bytes)
	case Allgather, Alltoall:
		if c.Inter() {
			return c.RemoteSize * c.RemoteBytes
		}
		return c.Size * c.Bytes
	case NeighborAllgather, NeighborAlltoall:
		return len(c.Sources) * c.RemoteBytes
	case Allgatherv, Alltoallv, Alltoallw, NeighborAllgatherv, NeighborAlltoallv, NeighborAlltoallw:
		return sum(c.RecvCounts)
	case ReduceScatter:
		return c.RecvCounts[c.Rank]
	default:
		return when(!c.idle(), c.Bytes)
	}
}

func when(condition bool, n int) int {
	if condition {
		return n
	}
	return 0
}

func sum(counts []int) int {
	total := 0
	for _, n := range counts {
		total += n
	}
	return total
}
