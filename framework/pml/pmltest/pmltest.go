// Package pmltest checks a PML against the contract of package pml.
//
//	func TestContract(t *testing.T) {
//		if err := pmltest.Check(mypml.Factory()); err != nil {
//			t.Fatal(err)
//		}
//	}
//
// Run it with the race detector, which sees a PML that touches a request or its
// data after it has completed.
package pmltest

import (
	"strconv"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/internal/testing/kit"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/params"
)

// Check runs a PML, with the given parameters, in small jobs inside this process,
// and returns what it does wrong. The PML is asked first, so one that wraps gets
// ob1. No parameter file or environment variable is read.
//
// It checks messages of up to a megabyte, contiguous and strided, expected and
// not; their status and order; wildcards; truncation; synchronous sends; probes;
// Cancel; Pending and Unmatched; a flood; a lost peer; and collectives on top. Each
// start of a request must complete once. The jobs run on one node and on two,
// which speak TCP over loopback.
//
// Check does not hang: it gives up when nothing has moved for the time of the
// setting pmltest_patience, which is 20s by default. A call into the PML that
// never returns is then left behind on its goroutine.
func Check(factory framework.Factory, settings ...params.Setting) error {
	k, err := kit.New(pml.Framework.Name, factory, settings)
	if err != nil {
		return err
	}
	name := factory.Info().Name
	for nodes := 1; nodes <= 2 && k.Err() == nil; nodes++ {
		for _, c := range checks() {
			k.Run(kit.Check{Name: c.name, Nodes: nodes, Rank: func(base *kit.Rank) ([]mpi.Option, func()) {
				r := &rank{Rank: base, me: base.Rank}
				options := []mpi.Option{mpi.WithComponents(r.factory()), mpi.WithParam("pml_"+name+"_priority", strconv.Itoa(kit.First-1))}
				return options, func() {
					r.wantChosen(name)
					r.Meet()
					c.body(r)
				}
			}})
		}
	}
	return k.Err()
}

// factory makes the rank a PML of its own, which only takes note of the next one's module.
func (r *rank) factory() framework.Factory {
	info := framework.Info{Name: "pmltest", Priority: kit.First, Always: true, Wraps: true}
	return pml.Framework.Factory(info, func(*params.Scope) pml.Component { return spy{r} })
}

type spy struct{ rank *rank }

func (spy) Open(*pml.Host) error { return nil }
func (spy) Close() error         { return nil }

func (s spy) Module(next func() (pml.Module, error)) (_ pml.Module, err error) {
	s.rank.module, err = next()
	return s.rank.module, err
}

func (r *rank) wantChosen(name string) {
	if r.me != 0 { // all ranks have chosen alike
		return
	}
	for _, status := range r.Instance.PMLs.Statuses() {
		r.Want(status.Name != name || status.Taken, "it was not chosen: %s", status.Reason)
	}
}
