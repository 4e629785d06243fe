package mpi_test

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
	"github.com/ompi-go/ompi-go/params"
)

func TestPriorityPicksTheBTLForEachPeer(t *testing.T) {
	for _, c := range []struct {
		settings []string
		want     string // the BTLs that carry rank 0's messages to ranks 0 to 3
	}{
		{nil, "[self shm shm shm]"},
		{[]string{"topo_virtual_nodes", "2"}, "[self shm tcp tcp]"},
		{[]string{"btl_tcp_priority", "70000"}, "[self tcp tcp tcp]"},
		{[]string{"btl_vader_exclusivity", "99"}, "[self tcp tcp tcp]"},
		{[]string{"btl_tcp_priority", "65536"}, "[self shm shm shm]"},
		{[]string{"btl", "^shm,self"}, "[self tcp tcp tcp]"},
	} {
		mpitest.Run(t, 4, func(t testing.TB, world *mpi.Comm) {
			const size = 1000
			if world.Rank() != 0 {
				must(t, second(world.Recv(mpi.Slice(make([]byte, size)), 0, 0)))
				return
			}
			var carriers []string
			for dest := range world.Size() {
				before := mpi.BytesSent(world.Session())
				must(t, world.Send(mpi.Slice(make([]byte, size)), dest, 0))
				for name, bytes := range mpi.BytesSent(world.Session()) {
					if bytes-before[name] == size {
						carriers = append(carriers, name)
					}
				}
			}
			if got := fmt.Sprint(carriers); got != c.want {
				t.Errorf("with %q: got %s, want %s", c.settings, got, c.want)
			}
			must(t, second(world.Recv(mpi.Slice(make([]byte, size)), 0, 0)))
		}, withParams(c.settings...)...)
	}
}

func TestJobWithNoTransportBetweenNodesDoesNotStart(t *testing.T) {
	eachRank(t, 2, func(_ int, inJob mpi.Option) {
		_, err := mpi.Init(append(withParams("btl", "shm", "topo_virtual_nodes", "2"), inJob)...)
		wantWords(t, err, "no transport is left between the job's 2 nodes", "tcp: excluded by btl = shm")
	})
}

// unplugged is a BTL that opens, and then reaches no peer.
type unplugged struct{}

func (unplugged) Open(*btl.Host) error { return nil }
func (unplugged) AddProcs(peers []int) []btl.Route {
	return slices.Repeat([]btl.Route{{Err: errors.New("there is no cable")}}, len(peers))
}
func (unplugged) DelProcs([]int) {}
func (unplugged) Close() error   { return nil }

func TestAnUnreachablePeerIsAnErrorWithEveryReason(t *testing.T) {
	withUnplugged := mpi.WithComponents(btl.Framework.Factory(framework.Info{Name: "unplugged"},
		func(*params.Scope) btl.Component { return unplugged{} }))
	eachRank(t, 2, func(rank int, inJob mpi.Option) {
		session, err := mpi.Init(append(withParams("btl", "shm,unplugged", "topo_virtual_nodes", "2"), withUnplugged, inJob)...)
		if err != nil {
			t.Error(err)
			return
		}
		for _, err := range []error{
			session.World().Send(mpi.Buffer{}, 1-rank, 0),
			second(session.World().Recv(mpi.Buffer{}, 1-rank, 0)),
			session.Finalize(),
		} {
			wantWords(t, err, "shm: the peer is on another node", "unplugged: there is no cable", "tcp: excluded by btl = shm,unplugged")
		}
	})
}

// sink is a PML that drops every message.
type sink struct{ unusedMethods }

type unusedMethods = pml.Module

func (s sink) Open(*pml.Host) error                                  { return nil }
func (s sink) Module(func() (pml.Module, error)) (pml.Module, error) { return s, nil }
func (s sink) TrySend(*pml.Envelope, int, datatype.Data) bool        { return true }
func (s sink) TryRecv(*pml.Envelope, int, datatype.Data) (int, bool) { return 0, false }
func (s sink) Recv(r *pml.Request) {
	r.Err = mpi.ErrUnsupportedOperation
	r.Owner.Complete(r)
}
func (s sink) Unmatched() iter.Seq[pml.Status] { return func(func(pml.Status) bool) {} }
func (s sink) Close() error                    { return nil }

var withSink = mpi.WithComponents(pml.Framework.Factory(framework.Info{Name: "sink", Priority: 5},
	func(*params.Scope) pml.Component { return sink{} }))

func TestPriorityPicksThePML(t *testing.T) {
	for priority, chosen := range map[string]bool{"19": false, "20": false, "21": true} {
		mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
			if _, err := world.Sendrecv(mpi.Buffer{}, 0, 0, mpi.Buffer{}, 0, 0); (err != nil) != chosen {
				t.Errorf("with the sink at priority %s, a message gave %v", priority, err)
			}
		}, withSink, mpi.WithParam("pml_sink_priority", priority))
	}
}

func TestRanksWithDifferentPMLsDoNotStart(t *testing.T) {
	eachRank(t, 3, func(rank int, inJob mpi.Option) {
		_, err := mpi.Init(inJob, withSink, mpi.WithParam("pml", []string{"ob1", "sink", "ob1"}[rank]))
		wantWords(t, err, `the PML is "ob1" on rank 0, but "sink" on rank 1`)
	})
}
