package tuned

import "github.com/ompi-go/ompi-go/framework/coll"

// The thresholds were checked with mpibench-go --tune on up to 6 ranks, over shm and
// tcp. Those for more ranks follow from the counts of messages and bytes.
const (
	// Below short, a message costs its latency, and the fewest rounds win. From
	// long on it costs its bytes, and moving each the fewest times wins.
	short = 16 << 10
	long  = 64 << 10

	// Two ranks gain nothing by sharing the work of a reduction below pairReduction.
	pairReduction = 128 << 10

	// Beyond ringRanks, the rounds of a ring cost more than it saves.
	ringRanks = 256

	// Up to fewRanks, a root is as quick alone as with a tree.
	fewRanks = 4

	// Up to oneTreeRanks, a broadcast of any size takes the same tree. Others
	// would gain little, and so it ends even if the ranks disagree on the size.
	oneTreeRanks = 8

	// Up to directRanks, a rank can have a message in flight to every other.
	directRanks = 64
)

// builtinChoice names the algorithm for a call that nothing else steers.
func builtinChoice(c *coll.Call) string {
	size := messageSize(c)
	hypercube := c.Size&(c.Size-1) == 0
	// A ring pays when each rank's share is long.
	ring := c.Size > 2 && c.Size <= ringRanks && size/c.Size >= long

	switch c.Op {
	case coll.Allgather, coll.Allgatherv:
		direct := c.Op == coll.Allgather && c.Size <= fewRanks && c.Bytes >= short && c.Bytes < 8*long
		return firstOf(option{direct, "direct-messaging"}, option{ring, "ring"}, option{hypercube, "recursive_doubling"}, always("bruck"))
	case coll.Allreduce:
		// A ring does not make some ranks sit out, as a hypercube that does not fit does.
		return firstOf(option{size < short || c.Size == 2 && size < pairReduction, "recursive_doubling"},
			option{ring && c.Commutative && !hypercube, "segmented_ring"}, always("rabenseifner"))
	case coll.Alltoall:
		return firstOf(option{c.Bytes <= 256 && c.Size >= 16, "modified_bruck"},
			option{c.Bytes >= long && (c.InPlace || c.Size > fewRanks), "pairwise"},
			option{c.Size <= directRanks, "linear"}, always("linear_sync"))
	case coll.Alltoallv:
		return firstOf(option{c.InPlace, "pairwise"}, always("basic_linear"))
	case coll.Barrier:
		return firstOf(option{hypercube, "recursive_doubling"}, always("bruck"))
	case coll.Bcast:
		// knomial sends a message whole, and between two ranks there is nothing to pipeline.
		return firstOf(option{c.Size == 2 || size < short && c.Size > directRanks, "knomial"}, option{size < 8*long || c.Size <= oneTreeRanks, "binomial"},
			option{ring, "scatter_allgather_ring"}, always("scatter_allgather"))
	case coll.Gather:
		return firstOf(option{c.Size > fewRanks && c.Bytes < short, "binomial"}, always("basic_linear"))
	case coll.Scatter:
		return firstOf(option{c.Size > fewRanks && c.Bytes < short, "binomial"}, always("linear_nb"))
	case coll.Reduce:
		return firstOf(option{size < long, "binomial"}, option{c.Size < fewRanks, "pipeline"}, always("rabenseifner"))
	case coll.ReduceScatter, coll.ReduceScatterBlock:
		return firstOf(option{!c.Commutative, "butterfly"},
			option{ring && !hypercube && c.Op == coll.ReduceScatter, "ring"}, always("recursive_halving"))
	default: // the scans
		return "recursive_doubling"
	}
}

type option struct {
	applies bool
	name    string
}

func always(name string) option { return option{true, name} }

func firstOf(options ...option) string {
	for !options[0].applies {
		options = options[1:]
	}
	return options[0].name
}

// messageSize returns what Open MPI's rules take as the size of a call.
func messageSize(c *coll.Call) int {
	switch c.Op {
	case coll.Allreduce, coll.Bcast, coll.Reduce:
		return c.Bytes
	case coll.Allgather, coll.Alltoall, coll.Gather, coll.Scatter, coll.ReduceScatterBlock:
		return c.Bytes * c.Size
	case coll.Allgatherv:
		return c.Output().Len
	case coll.ReduceScatter:
		return c.Input().Len
	case coll.Scan, coll.Exscan:
		return c.Grain * c.Size
	default:
		return 0
	}
}
