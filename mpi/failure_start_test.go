package mpi_test

import (
	"errors"
	"testing"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/params"
)

// dawdler reaches nobody. It holds up the start of rank 2's other BTLs until rank 1 has died.
type dawdler struct{ host *btl.Host }

func (d *dawdler) Open(host *btl.Host) error { d.host = host; return nil }
func (*dawdler) DelProcs([]int)              {}
func (*dawdler) Close() error                { return nil }
func (d *dawdler) Holds() bool               { return d.host.Rank != 2 || d.host.Memory.Failed(1) != nil }

func (d *dawdler) Start() error {
	d.host.Progress.WaitUntil(d)
	return nil
}

func (*dawdler) AddProcs(peers []int) []btl.Route {
	routes := make([]btl.Route, len(peers))
	for i := range routes {
		routes[i].Err = errors.New("it reaches nobody")
	}
	return routes
}

func TestNewsOfADeathWaitsUntilTheTransportsHaveStarted(t *testing.T) {
	factory := btl.Framework.Factory(framework.Info{Name: "dawdler"}, func(*params.Scope) btl.Component { return new(dawdler) })
	mortalRanks(t, 3, append([]string{"btl", "dawdler,shm"}, recovery...), func(world *mpi.Comm) {
		if world.Rank() == 1 {
			die(world)
			return
		}
		_, err := world.Recv(mpi.Buffer{}, 1, 0)
		wantFailure(t, "Recv", err, "rank 1")
	}, mpi.WithComponents(factory))
}
