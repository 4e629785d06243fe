package mpi_test

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/params"
)

// ether is a network with no connections, in which only a send finds a peer
// gone. Its frames are so small that news takes several.
type ether struct {
	hosts sync.Map // of the ranks that are open
	cut   func(from, to int) bool
	cause error // of a failed send, if not errNoRoute
}

func (e *ether) option() mpi.Option {
	return mpi.WithComponents(btl.Framework.Factory(framework.Info{Name: "ether"},
		func(*params.Scope) btl.Component { return &antenna{ether: e} }))
}

type antenna struct {
	*ether
	host *btl.Host
}

func (a *antenna) Open(host *btl.Host) error {
	a.host = host
	a.hosts.Store(host.Rank, host)
	return nil
}

func (a *antenna) Close() error {
	a.hosts.Delete(a.host.Rank)
	return nil
}

func (a *antenna) DelProcs([]int) {}

func (a *antenna) AddProcs(peers []int) (routes []btl.Route) {
	for _, peer := range peers {
		routes = append(routes, btl.Route{Endpoint: beam{a, peer}})
	}
	return routes
}

type beam struct {
	*antenna
	peer int
}

func (beam) Limits() btl.Limits { return btl.Limits{Eager: btl.MinFrame, Frame: btl.MinFrame} }

var errNoRoute = errors.New(strings.Repeat("no route; ", 60) + "none at all")

func (b beam) Send(h *btl.Header, data datatype.Data) bool {
	found, open := b.hosts.Load(b.peer)
	if !open || b.cut != nil && b.cut(b.host.Rank, b.peer) {
		b.host.Lost(b.peer, cmp.Or(b.cause, errNoRoute))
		return false
	}
	to, header, payload := found.(*btl.Host), *h, make([]byte, data.Len())
	data.Pack(payload)
	to.Progress.Post(func() { to.Deliver(b.host.Rank, &header, payload) })
	return true
}

func TestADeathIsNoticedWithNoConnection(t *testing.T) {
	mortalRanks(t, 4, slices.Concat([]string{"btl", "ether"}, recovery), func(world *mpi.Comm) {
		if world.Rank() == 2 {
			time.Sleep(400 * time.Millisecond) // past the watch's first frame
			die(world)
			return
		}
		wantFailure(t, "Recv", second(world.Recv(mpi.Buffer{}, 2, 0)), "rank 2 is gone", errNoRoute.Error())
	}, new(ether).option())
}

func TestARankOutOfReachIsCutOff(t *testing.T) {
	// Neither watches the other, and so only rank 1's send finds the fault.
	network := &ether{cut: func(from, to int) bool { return from == 1 && to == 5 }}
	mortalRanks(t, 7, []string{"btl", "ether"}, func(world *mpi.Comm) {
		switch world.Rank() {
		case 1:
			wantFailure(t, "Send", world.Send(mpi.Buffer{}, 5, 0), "rank 5 is gone")
		case 5:
			const words = "rank 5, which is this one, has been cut off"
			wantFailure(t, "Recv", second(world.Recv(mpi.Buffer{}, 1, 0)), words, "as rank 1 reports")
			wantFailure(t, "AckFailed", second(world.AckFailed()), words)
			wantFailure(t, "Shrink", second(world.Shrink()), words)
			return
		}
		wantFailure(t, "Barrier", world.Barrier(), "rank 5 is gone")
		rest, err := world.Shrink()
		must(t, err)
		wantSum(t, rest, 1, 6)
	}, network.option())
}

func TestALongCauseOfDeathIsCut(t *testing.T) {
	const prefix, letter = "ether: ", "𝔵" // of four bytes
	network := &ether{cut: func(from, to int) bool { return from == 1 && to == 5 }, cause: errors.New(strings.Repeat(letter, 5000))}
	mortalRanks(t, 7, []string{"btl", "ether"}, func(world *mpi.Comm) {
		switch world.Rank() {
		case 1:
			wantFailure(t, "Send", world.Send(mpi.Buffer{}, 5, 0), network.cause.Error())
		case 0:
			heard := "rank 5 is gone: " + prefix + strings.Repeat(letter, 1024-len(prefix)) + " (as rank 1 reports)"
			wantFailure(t, "Recv", second(world.Recv(mpi.Buffer{}, 5, 0)), heard)
		}
		wantFailure(t, "Barrier", world.Barrier())
	}, network.option())
}

func TestRanksThatCannotReachEachOtherDoNotHang(t *testing.T) {
	for name, cut := range map[string]func(from, to int) bool{
		"a pair":     func(from, to int) bool { return from+to == 1 },
		"two halves": func(from, to int) bool { return from/3 != to/3 },
	} {
		t.Run(name, func(t *testing.T) {
			mortalRanks(t, 6, []string{"btl", "ether"}, func(world *mpi.Comm) {
				wantFailure(t, "Recv", second(world.Recv(mpi.Buffer{}, mpi.AnySource, 0)))
				wantFailure(t, "Finalize", world.Session().Finalize())
			}, (&ether{cut: cut}).option())
		})
	}
}
