// Package osctest checks an osc component against the contract of package osc.
//
//	func TestContract(t *testing.T) {
//		if err := osctest.Check(myosc.Factory()); err != nil {
//			t.Fatal(err)
//		}
//	}
//
// Run it with the race detector, which sees an access that goes on after its flush.
package osctest

import (
	"fmt"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/internal/testing/kit"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/params"
)

// Check runs an osc component, with the given parameters, in small jobs inside
// this process, and returns what it does wrong. No parameter file or environment
// variable is read.
//
// The component is offered allocated, created, dynamic and shared windows, on one
// node and on two, which speak TCP over loopback. It may decline any but not all.
// On those that it takes, Check tries puts and gets, long and strided too; fences;
// the results, order and atomicity of accumulations; flushes; locks; post, start,
// complete and wait; and a lost target. Each Completion must be told once. Even a
// Direct module gets every access, and is held in a wrapper, as another's may hold it.
//
// Check does not hang: it gives up when nothing has moved for the time of the
// setting osctest_patience, which is 20s by default. A call into the component
// that never returns is then left behind on its goroutine.
func Check(factory framework.Factory, settings ...params.Setting) error {
	k, err := kit.New(osc.Framework.Name, factory, settings)
	if err != nil {
		return err
	}
	var outcome outcome
	for nodes := 1; nodes <= 2; nodes++ {
		for _, f := range flavors() {
			outcome.declined.Store(false)
			for _, c := range checks() {
				if k.Err() != nil || outcome.declined.Load() || f.flavor == osc.FlavorShared && nodes > 1 {
					break
				}
				k.Run(kit.Check{Name: c.name + " of " + f.name + " window", Nodes: nodes, Rank: func(base *kit.Rank) ([]mpi.Option, func()) {
					r := &rank{Rank: base, me: base.Rank, component: factory.Info().Name, outcome: &outcome}
					return []mpi.Option{mpi.WithComponents(r.factory())}, func() { r.run(f.flavor, c.body) }
				}})
			}
		}
	}
	if k.Err() == nil && !outcome.served.Load() {
		return fmt.Errorf("osc %s: it serves no window: %s", factory.Info().Name, *outcome.reason.Load())
	}
	return k.Err()
}

// outcome is what has become of the windows that were offered.
type outcome struct {
	served   atomic.Bool // any
	declined atomic.Bool // the latest
	reason   atomic.Pointer[string]
}

type flavor struct {
	name   string
	flavor osc.Flavor
}

func flavors() []flavor {
	return []flavor{{"an allocated", osc.FlavorAllocate}, {"a created", osc.FlavorCreate}, {"a dynamic", osc.FlavorDynamic}, {"a shared", osc.FlavorShared}}
}
