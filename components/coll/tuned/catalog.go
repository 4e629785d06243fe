package tuned

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/components/coll/internal/algo"
	"github.com/ompi-go/ompi-go/framework/coll"
)

// ignore is the name of algorithm 0, which leaves the choice open.
const ignore = "ignore"

// entry is one of Open MPI's algorithms.
type entry struct {
	name, synonym string
	algorithm     algo.Algorithm        // nil if this library lacks it
	needs         func(*coll.Call) bool // nil if it serves every call
	algo.Tuning                         // its defaults
}

// menu holds an operation's algorithms, numbered from 1.
type menu []entry

func commutative(c *coll.Call) bool { return c.Commutative }

func twoRanks(c *coll.Call) bool { return c.Size == 2 }

var (
	pipelined = algo.Tuning{Segment: 128 << 10}

	scans = menu{
		{name: "linear", algorithm: algo.ScanLinear},
		{name: "recursive_doubling", algorithm: algo.ScanDoubling},
	}
)

// catalog gives the algorithms Open MPI's names and numbers.
var catalog = [coll.NumOps]menu{
	coll.Allgather: {
		{name: "linear", algorithm: algo.AllgatherLinear},
		{name: "bruck", synonym: "bruck-k-fanout", algorithm: algo.AllgatherBruck},
		{name: "recursive_doubling", algorithm: algo.AllgatherDoubling},
		{name: "ring", algorithm: algo.AllgatherRing},
		{name: "neighbor"},
		{name: "two_proc", algorithm: algo.AllgatherDirect, needs: twoRanks},
		{name: "sparbit"},
		{name: "direct-messaging", algorithm: algo.AllgatherDirect},
	},
	coll.Allgatherv: {
		{name: "default", algorithm: algo.AllgatherLinear},
		{name: "bruck", algorithm: algo.AllgatherBruck},
		{name: "ring", algorithm: algo.AllgatherRing},
		{name: "neighbor"},
		{name: "two_proc", algorithm: algo.AllgatherDirect, needs: twoRanks},
		{name: "sparbit"},
		{name: "recursive_doubling", algorithm: algo.AllgatherDoubling}, // Open MPI lacks it
	},
	coll.Allreduce: {
		{name: "basic_linear", algorithm: algo.AllreduceTree(algo.Flat)},
		{name: "nonoverlapping", algorithm: algo.AllreduceTree(algo.Binomial)},
		{name: "recursive_doubling", algorithm: algo.AllreduceDoubling},
		{name: "ring", algorithm: algo.AllreduceRing, needs: commutative},
		{name: "segmented_ring", algorithm: algo.AllreduceRing, needs: commutative, Tuning: algo.Tuning{Segment: 1 << 20}},
		{name: "rabenseifner", algorithm: algo.AllreduceRabenseifner},
		{name: "allgather_reduce"},
	},
	coll.Alltoall: {
		{name: "linear", algorithm: algo.AlltoallDirect},
		{name: "pairwise", algorithm: algo.AlltoallPairwise},
		{name: "modified_bruck", algorithm: algo.AlltoallBruck},
		{name: "linear_sync", algorithm: algo.AlltoallDirect, Tuning: algo.Tuning{Requests: 16}},
		{name: "two_proc", algorithm: algo.AlltoallPairwise, needs: twoRanks},
	},
	coll.Alltoallv: {
		{name: "basic_linear", algorithm: algo.AlltoallDirect},
		{name: "pairwise", algorithm: algo.AlltoallPairwise},
	},
	coll.Barrier: {
		{name: "linear", algorithm: algo.AllreduceTree(algo.Flat)},
		{name: "double_ring", algorithm: algo.BarrierDoubleRing},
		{name: "recursive_doubling", algorithm: algo.AllreduceDoubling},
		{name: "bruck", algorithm: algo.BarrierDissemination},
		{name: "two_proc", algorithm: algo.BarrierDissemination, needs: twoRanks},
		{name: "tree", algorithm: algo.AllreduceTree(algo.Binomial)},
	},
	coll.Bcast: {
		{name: "basic_linear", algorithm: algo.BcastTree(algo.Flat)},
		{name: "chain", algorithm: algo.BcastTree(algo.Chains), Tuning: pipelined},
		{name: "pipeline", algorithm: algo.BcastTree(algo.Pipeline), Tuning: pipelined},
		{name: "split_binary_tree"},
		{name: "binary_tree", algorithm: algo.BcastTree(algo.Binary), Tuning: pipelined},
		{name: "binomial", algorithm: algo.BcastTree(algo.Binomial), Tuning: pipelined},
		{name: "knomial", algorithm: algo.BcastTree(algo.Knomial)},
		{name: "scatter_allgather", algorithm: algo.BcastScatterAllgather},
		{name: "scatter_allgather_ring", algorithm: algo.BcastScatterRing},
	},
	coll.Exscan: scans,
	coll.Gather: {
		{name: "basic_linear", algorithm: algo.GatherLinear},
		{name: "binomial", algorithm: algo.GatherBinomial},
		{name: "linear_sync", algorithm: algo.GatherOnRequest},
	},
	coll.Reduce: {
		{name: "linear", algorithm: algo.ReduceTree(algo.Flat)},
		{name: "chain", algorithm: algo.ReduceTree(algo.Chains), Tuning: pipelined},
		{name: "pipeline", algorithm: algo.ReduceTree(algo.Pipeline), Tuning: pipelined},
		{name: "binary", algorithm: algo.ReduceTree(algo.Binary), Tuning: pipelined},
		{name: "binomial", algorithm: algo.ReduceTree(algo.Binomial)},
		{name: "in-order_binary", algorithm: algo.ReduceTree(algo.Binary), Tuning: pipelined}, // all these trees are in order
		{name: "rabenseifner", algorithm: algo.ReduceRabenseifner},
		{name: "knomial", algorithm: algo.ReduceTree(algo.Knomial)},
	},
	coll.ReduceScatter: {
		{name: "non-overlapping", algorithm: algo.ReduceScatterTree(algo.Binomial)},
		{name: "recursive_halving", algorithm: algo.ReduceScatterHalving, needs: commutative},
		{name: "ring", algorithm: algo.ReduceScatterRing, needs: commutative},
		{name: "butterfly", algorithm: algo.ReduceScatterButterfly},
	},
	coll.ReduceScatterBlock: {
		{name: "basic_linear", algorithm: algo.ReduceScatterTree(algo.Flat)},
		{name: "recursive_doubling"},
		{name: "recursive_halving", algorithm: algo.ReduceScatterHalving, needs: commutative},
		{name: "butterfly", algorithm: algo.ReduceScatterButterfly},
	},
	coll.Scan: scans,
	coll.Scatter: {
		{name: "basic_linear", algorithm: algo.ScatterLinear, Tuning: algo.Tuning{Requests: 1}},
		{name: "binomial", algorithm: algo.ScatterBinomial},
		{name: "linear_nb", algorithm: algo.ScatterLinear},
	},
}

// number returns the number of the named algorithm, or 0 if there is none.
func (m menu) number(name string) int {
	return 1 + slices.IndexFunc(m, func(e entry) bool {
		return strings.EqualFold(name, e.name) || name != "" && strings.EqualFold(name, e.synonym)
	})
}

func (m menu) lacks(number int) bool { return number > 0 && m[number-1].algorithm == nil }

func (m menu) serves(number int, call *coll.Call) bool {
	return number > 0 && !m.lacks(number) && (m[number-1].needs == nil || m[number-1].needs(call))
}

func (m menu) lackWarning(op coll.Op, number int) string {
	return fmt.Sprintf("the %s %v is not in this library, which makes its own choice instead", m[number-1].name, op)
}

// String lists the numbers and names.
func (m menu) String() string {
	names := []string{"0 " + ignore}
	for i, e := range m {
		names = append(names, fmt.Sprint(i+1, " ", e.name))
	}
	return strings.Join(names, ", ")
}
