// Package han composes collectives from two levels of subgroups, so that data
// crosses between nodes once for each node and not once for each rank.
//
// It moves next to nothing itself. Each level is a sub-call that goes down the
// communicator's stack again, so shared memory can serve the nodes while another
// component serves their leaders. A node's own sub-call can come back here, to
// be split by NUMA domain.
package han

import (
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/params"
)

var (
	errInter       = framework.Decline("it serves no intercommunicators")
	errFlat        = framework.Decline("the ranks are all together or all apart, so there is no hierarchy")
	errNoAlgorithm = framework.Decline("it has no algorithm for this operation")
	errInterleaved = framework.Decline("the call needs rank order, and the ranks of a node or NUMA domain are not consecutive")
)

// Factory returns the component's factory.
func Factory() framework.Factory {
	info := framework.Info{Name: "han", Priority: 35, Help: "Hierarchical collectives: within nodes and NUMA domains, and among their leaders"}
	return coll.Framework.Factory(info, func(scope *params.Scope) coll.Component {
		return component{numa: scope.Bool("numa", true, "Split the work of a node by NUMA domain", params.Level(5), params.Uniform())}
	})
}

type component struct{ numa bool }

func (component) Open(*framework.Host) error { return nil }

func (component) Close() error { return nil }

func (c component) Module(comm coll.Comm) (coll.Module, error) {
	switch {
	case comm.RemoteSize() > 0:
		return nil, errInter
	case comm.Size() <= 2:
		return nil, errFlat
	}
	return module{c, comm}, nil
}

type module struct {
	component
	comm coll.Comm
}

var algorithms = [coll.NumOps]func(*hierarchy){
	coll.Allgather:  (*hierarchy).allgather,
	coll.Allgatherv: (*hierarchy).allgather,
	coll.Allreduce:  (*hierarchy).allreduce,
	coll.Barrier:    (*hierarchy).barrier,
	coll.Bcast:      (*hierarchy).bcast,
	coll.Reduce:     (*hierarchy).reduce,
	coll.Scan:       (*hierarchy).scan,
}

func (m module) Plan(call *coll.Call) (coll.Plan, error) {
	compose := algorithms[call.Op]
	if compose == nil {
		return coll.Plan{}, errNoAlgorithm
	}
	h := m.split(call)
	if h == nil {
		return coll.Plan{}, errFlat
	}
	if (call.Op == coll.Scan || call.Op.Reduces() && !call.Commutative) && !h.consecutive() {
		return coll.Plan{}, errInterleaved
	}
	compose(h)
	plan := h.b.Plan(h.name)
	plan.Levels = coll.Hierarchical
	return plan, nil
}

// split returns the coarsest hierarchy of the call's subgroup, or nil if it has none.
func (m module) split(call *coll.Call) *hierarchy {
	h := hierarchy{name: "nodes", call: call, upper: coll.NodeLeaders, lower: coll.Node, domain: m.comm.Node}
	group := call.Attr.Group()
	if group != coll.Whole && group != coll.Node {
		return nil
	}
	if group == coll.Node || m.comm.Subgroup(coll.NodeLeaders).Size == 1 {
		if !m.numa {
			return nil
		}
		h = hierarchy{name: "numa", call: call, upper: coll.NUMALeaders, lower: coll.NUMA, domain: m.comm.NUMA}
	}
	if h.leaders = m.comm.Subgroup(h.upper); h.leaders.Size == 1 || h.leaders.Size == call.Size {
		return nil
	}
	h.part = m.comm.Subgroup(h.lower)
	return &h
}
