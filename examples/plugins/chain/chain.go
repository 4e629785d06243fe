// Package chain is an example of a coll component: a broadcast that passes the
// data from rank to rank, in segments, so that all links work at once.
//
// Compile it in with mpi.WithComponents(chain.Factory()), or build ../mca_coll_chain.
package chain

import (
	"math"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/params"
)

// Factory returns the component's factory. Its priority is above those of the
// built-in broadcasts, so it is used wherever it is installed.
func Factory() framework.Factory {
	info := framework.Info{Name: "chain", Version: "1.0.0", Priority: 60, Help: "A pipelined broadcast along a chain of ranks"}
	return coll.Framework.Factory(info, func(scope *params.Scope) coll.Component {
		return chain{segment: scope.Size("segment_size", 64<<10, "Bytes that a rank receives before it passes them on",
			params.Range(1, math.MaxInt), params.Uniform())}
	})
}

type chain struct {
	segment int
}

func (chain) Open(*framework.Host) error { return nil }

func (chain) Close() error { return nil }

func (c chain) Module(comm coll.Comm) (coll.Module, error) {
	if comm.RemoteSize() > 0 {
		return nil, framework.Decline("it serves no intercommunicator")
	}
	return coll.ModuleFunc(c.plan), nil
}

func (c chain) plan(call *coll.Call) (coll.Plan, error) {
	if call.Op != coll.Bcast {
		return coll.Plan{}, framework.Decline("it only broadcasts")
	}
	var b coll.Builder
	previous, next := (call.Rank+call.Size-1)%call.Size, (call.Rank+1)%call.Size
	pass := func(segment coll.Range) {
		if call.Rank != call.Root {
			b.Recv(previous, segment)
		}
		b.Wait() // for this segment to come, and for the one before it to leave
		if next != call.Root {
			b.Send(next, segment)
		}
	}
	// The last segment may be short, and is sent even if it is empty.
	data, full := call.Recv(), max(call.Bytes-1, 0)/c.segment
	b.Loop(full, func() { pass(data.Slice(0, c.segment).Advancing(c.segment)) })
	pass(data.Slice(full*c.segment, call.Bytes))
	return b.Plan("chain"), nil
}
