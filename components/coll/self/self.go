// Package self serves the collectives of a communicator of one rank, where each
// is at most a copy.
package self

import (
	"github.com/ompi-go/ompi-go/components/coll/internal/algo"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/params"
)

var errNotAlone = framework.Decline("the communicator has more than one rank")

// Factory returns the component's factory.
func Factory() framework.Factory {
	info := framework.Info{Name: "self", Priority: 75, Help: "Collectives on a communicator of one rank"}
	return coll.Framework.Factory(info, func(*params.Scope) coll.Component { return component{} })
}

type component struct{}

func (component) Open(*framework.Host) error { return nil }

func (component) Close() error { return nil }

func (component) Module(comm coll.Comm) (coll.Module, error) {
	if comm.Size()+comm.RemoteSize() > 1 {
		return nil, errNotAlone
	}
	return coll.ModuleFunc(plan), nil
}

func plan(call *coll.Call) (coll.Plan, error) {
	var b coll.Builder
	switch {
	case call.Op.Neighborhood(): // a rank can be its own neighbour
		algo.Neighbors(&b, call, algo.Tuning{})
	case call.Op != coll.Exscan && !call.InPlace:
		b.Copy(call.Output(), call.Input())
	}
	return b.Plan("copy"), nil
}
