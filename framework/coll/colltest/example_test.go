package colltest_test

import (
	"fmt"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/coll/colltest"
	"github.com/ompi-go/ompi-go/params"
)

// relay broadcasts along a chain.
type relay struct{}

func (relay) Open(*framework.Host) error            { return nil }
func (relay) Close() error                          { return nil }
func (relay) Module(coll.Comm) (coll.Module, error) { return relay{}, nil }

func (relay) Plan(call *coll.Call) (coll.Plan, error) {
	if call.Op != coll.Bcast || call.Inter() {
		return coll.Plan{}, framework.Decline("it only broadcasts within a group")
	}
	var b coll.Builder
	if !call.IsRoot() {
		b.Recv((call.Rank+call.Size-1)%call.Size, call.Recv())
		b.Wait()
	}
	if next := (call.Rank + 1) % call.Size; next != call.Root {
		b.Send(next, call.Recv())
	}
	return b.Plan("chain"), nil
}

func ExampleCheck() {
	factory := coll.Framework.Factory(framework.Info{Name: "relay", Priority: 50},
		func(*params.Scope) coll.Component { return relay{} })
	fmt.Println(colltest.Check(factory, colltest.Options{}))
	// Output: <nil>
}
