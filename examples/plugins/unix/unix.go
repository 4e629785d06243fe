// Package unix is an example of a BTL: frames go over Unix sockets, between the
// ranks of one host.
//
// Each direction has its own connection, which the sender opens at its first
// frame, and a goroutine at each end. Goroutines reach the session only through
// Progress.Post, so the component's own state needs no lock.
//
// Compile it in with mpi.WithComponents(unix.Factory()), or build ../mca_btl_unix.
package unix

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"runtime"
	"sync"
	"time"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/params"
)

// Factory returns the component's factory. Its priority is between those of tcp and shm.
func Factory() framework.Factory {
	info := framework.Info{Name: "unix", Version: "1.0.0", Priority: 200, Help: "Unix sockets, between the ranks of one host"}
	return btl.Framework.Factory(info, func(scope *params.Scope) btl.Component {
		return &transport{
			frame:  scope.Size("max_send_size", 32<<10, "The most payload in one frame", params.Range(btl.MinFrame, 16<<20), params.Uniform()),
			depth:  scope.Int("queue_depth", 32, "Frames that may wait at each end of a connection", params.Range(1, 1<<16)),
			linger: scope.Duration("linger", 5*time.Second, "How long a rank that ends waits for its last frames to leave"),
			peers:  map[int]*peer{},
		}
	})
}

type transport struct {
	frame  int
	depth  int
	linger time.Duration

	host     *btl.Host
	listener *net.UnixListener
	peers    map[int]*peer

	open       context.Context // ends at Close
	close      context.CancelFunc
	goroutines sync.WaitGroup
}

// peer is what is known of another rank.
type peer struct {
	out     *endpoint // nil until it is added
	reading bool      // more frames may come from it
	failure error
	dropped bool
}

func (t *transport) Open(host *btl.Host) (err error) {
	if runtime.GOOS != "linux" {
		return framework.Decline("its sockets have abstract names, which only Linux has")
	}
	// An abstract name leaves no file behind, however the rank ends.
	address := &net.UnixAddr{Net: "unix", Name: "@mca_btl_unix/" + rand.Text()}
	if t.listener, err = net.ListenUnix("unix", address); err != nil {
		return framework.Decline("%w", err)
	}
	t.host = host
	t.open, t.close = context.WithCancel(context.Background())
	host.Publish([]byte(address.Name))
	t.goroutines.Go(t.accept)
	return nil
}

func (t *transport) peer(rank int) *peer {
	if t.peers[rank] == nil {
		t.peers[rank] = new(peer)
	}
	return t.peers[rank]
}

func (t *transport) AddProcs(ranks []int) []btl.Route {
	routes := make([]btl.Route, len(ranks))
	for i, rank := range ranks {
		address, err := t.host.Address(rank)
		if err == nil && t.host.Topology.Host(rank) != t.host.Topology.Host(t.host.Rank) {
			err = errors.New("it is on another host")
		}
		if routes[i].Err = err; err == nil {
			out := &endpoint{transport: t, rank: rank, address: string(address)}
			routes[i].Endpoint, t.peer(rank).out = out, out
		}
	}
	return routes
}

func (t *transport) DelProcs(ranks []int) {
	for _, rank := range ranks {
		p := t.peer(rank)
		if p.dropped = true; p.out != nil && p.out.frames != nil {
			p.out.hangUp()
		}
	}
}

// post runs f with the instance's lock, unless Close comes first.
func (t *transport) post(f func()) {
	t.host.Progress.Post(func() {
		if t.open.Err() == nil {
			f()
		}
	})
}

// fail notes an error, which may be nil, and reports a peer's first once all its frames are delivered.
func (t *transport) fail(rank int, err error) {
	p := t.peer(rank)
	if p.failure == nil {
		p.failure = err
	}
	if p.failure != nil && !p.reading && !p.dropped {
		t.host.Lost(rank, p.failure)
	}
}

func (t *transport) Close() error {
	t.close() // first, so that a peer which closes too does not wait for this rank to read
	err := t.listener.Close()
	for _, p := range t.peers {
		if out := p.out; out != nil && out.frames != nil {
			out.orderly = !t.host.Abandoned()
			close(out.frames)
			defer time.AfterFunc(t.linger, out.hangUp).Stop()
		}
	}
	t.goroutines.Wait()
	return err
}
