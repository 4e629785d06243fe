// Package basic is the collective component of last resort: a plain algorithm
// for every operation, on any communicator.
package basic

import (
	"github.com/ompi-go/ompi-go/components/coll/internal/algo"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/params"
)

// Factory returns the component's factory.
func Factory() framework.Factory {
	info := framework.Info{Name: "basic", Priority: 10, Help: "Linear algorithms for every operation and every kind of communicator"}
	return coll.Framework.Factory(info, func(*params.Scope) coll.Component { return component{} })
}

type component struct{}

func (component) Open(*framework.Host) error { return nil }

func (component) Close() error { return nil }

func (component) Module(coll.Comm) (coll.Module, error) { return coll.ModuleFunc(plan), nil }

func plan(call *coll.Call) (coll.Plan, error) {
	if call.Inter() && call.Op.Rooted() && call.Root == coll.NoRank {
		return coll.Plan{Algorithm: "linear"}, nil
	}
	algorithm := within(call)
	if call.Inter() {
		algorithm = between(call)
	}
	if algorithm == nil {
		return coll.Plan{}, framework.Decline("%v is not defined on this kind of communicator", call.Op)
	}
	return algorithm.Plan("linear", call, algo.Tuning{}), nil
}

// within returns the algorithm for an intracommunicator.
func within(call *coll.Call) algo.Algorithm {
	switch call.Op {
	case coll.Allgather, coll.Allgatherv:
		return algo.AllgatherLinear
	case coll.Allreduce, coll.Barrier:
		return algo.AllreduceTree(algo.Flat)
	case coll.Alltoall, coll.Alltoallv, coll.Alltoallw:
		if call.InPlace {
			return algo.AlltoallPairwise
		}
		return algo.AlltoallDirect
	case coll.Bcast:
		return algo.BcastTree(algo.Flat)
	case coll.Gather, coll.Gatherv:
		return algo.GatherLinear
	case coll.Reduce:
		return algo.ReduceTree(algo.Flat)
	case coll.ReduceScatter, coll.ReduceScatterBlock:
		return algo.ReduceScatterTree(algo.Flat)
	case coll.Scan, coll.Exscan:
		return algo.ScanLinear
	case coll.Scatter, coll.Scatterv:
		return algo.ScatterLinear
	case coll.NeighborAllgather, coll.NeighborAllgatherv, coll.NeighborAlltoall, coll.NeighborAlltoallv, coll.NeighborAlltoallw:
		return algo.Neighbors
	default:
		return nil
	}
}

// between returns the algorithm for an intercommunicator.
func between(call *coll.Call) algo.Algorithm {
	switch call.Op {
	case coll.Allgather, coll.Allgatherv:
		return algo.AllgatherDirect
	case coll.Allreduce, coll.Barrier:
		return algo.InterAllreduce
	case coll.Bcast:
		return algo.InterBcast
	case coll.Reduce:
		return algo.InterReduce
	case coll.ReduceScatter, coll.ReduceScatterBlock:
		return algo.InterReduceScatter
	case coll.Alltoall, coll.Alltoallv, coll.Alltoallw, coll.Gather, coll.Gatherv, coll.Scatter, coll.Scatterv:
		return within(call)
	default:
		return nil
	}
}
