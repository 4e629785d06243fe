package plugin

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/internal/plugin/protocol"
)

// transport stands in for a BTL plugin. Frames go through the rings, and never through gRPC.
type transport struct {
	*plugin
	host         *btl.Host
	channel      *protocol.Channel
	peers        []peer
	refused      []*peer // they wait for Ready
	hasAddresses bool
	used         bool // a frame has passed, or one is awaited
	failed       error
	closed       bool

	quit    chan struct{}
	watcher sync.WaitGroup
}

// peer is the endpoint for a rank.
type peer struct {
	transport *transport
	rank      int
	limits    btl.Limits
	owing     int // the cost of the frames that have not been credited
	refused   bool
	dropped   bool
}

func (t *transport) Open(host *btl.Host) error {
	opened, err := t.open(&host.Host)
	if err != nil {
		return err
	}
	if t.channel, err = protocol.NewChannel(protocol.RankSide, t.process.rings, t.process.bell, host.Size, host.Progress.Wake); err != nil {
		return err
	}
	t.host, t.peers, t.quit = host, make([]peer, host.Size), make(chan struct{})
	for rank := range t.peers {
		t.peers[rank] = peer{transport: t, rank: rank}
	}
	if opened.Address != nil {
		host.Publish(opened.Address)
	}
	host.RequestEarlyRoutes() // so that no call waits, with the lock, for an answer to Reach
	host.Progress.Watch(t)
	t.watcher.Go(t.watch)
	return nil
}

// watch finds out that the plugin has died or stalled, which no ring would show.
func (t *transport) watch() {
	for {
		select {
		case <-t.quit:
			return
		case <-t.process.life.Done():
		case <-time.After(t.process.timeout / 4):
		}
		if _, err := ask(t.process, protocol.Ping, protocol.None{}); err != nil {
			t.host.Progress.Post(func() { t.fail(err) })
			return
		}
	}
}

// fail delivers what has come. If the plugin was in use, frames may be lost, and
// it is this rank that is cut off from the job: its peers are alive.
func (t *transport) fail(err error) {
	if t.closed {
		return
	}
	for t.Poll() {
	}
	t.failed = err
	if t.host.Log.Error(err.Error()); t.used {
		t.host.Lost(t.host.Rank, err)
	}
}

func (t *transport) AddProcs(ranks []int) []btl.Route {
	routes := make([]btl.Route, len(ranks))
	err := t.meet()
	for i, rank := range ranks {
		if routes[i].Err = err; err == nil {
			routes[i] = t.reach(&t.peers[rank])
		}
	}
	return routes
}

// meet gives the plugin every rank's modex entry at once. It may need any of them at any
// time, and could not ask for one while this rank waits for it.
func (t *transport) meet() error {
	if t.hasAddresses {
		return nil
	}
	addresses := make([][]byte, t.host.Size)
	for rank := range addresses {
		addresses[rank], _ = t.host.Address(rank) // the plugin says that the rank does not use it
	}
	_, err := ask(t.process, protocol.Meet, addresses)
	t.hasAddresses = err == nil
	return err
}

// errOwnRank keeps the way to this rank itself off the plugin: a rank that is cut
// off gives up only the others, and would wait for ever for its own messages.
var errOwnRank = errors.New("a plugin does not carry a rank's messages to itself")

func (t *transport) reach(p *peer) btl.Route {
	if p.rank == t.host.Rank {
		return btl.Route{Err: errOwnRank}
	}
	limits, err := ask(t.process, protocol.Reach, p.rank)
	if err != nil {
		return btl.Route{Err: err}
	}
	p.limits = btl.Limits{Eager: min(limits.Eager, protocol.MaxPayload), Frame: min(limits.Frame, protocol.MaxPayload)}
	t.used = true
	return btl.Route{Endpoint: p}
}

func (t *transport) DelProcs(ranks []int) {
	for _, rank := range ranks {
		t.peers[rank].dropped = true
		t.channel.Post(protocol.Record{Type: protocol.Gone, Peer: rank})
	}
}

func (p *peer) Limits() btl.Limits { return p.limits }

func (p *peer) Send(h *btl.Header, payload datatype.Data) bool {
	t := p.transport
	if t.used = true; t.failed != nil {
		t.host.Lost(t.host.Rank, t.failed)
		return false
	}
	if p.hasCredit() && t.channel.Send(p.rank, h, payload) {
		p.owing += protocol.Cost(payload.Len())
		return true
	}
	if !p.refused {
		p.refused, t.refused = true, append(t.refused, p)
		t.host.Progress.Nudge()
	}
	return false
}

func (p *peer) hasCredit() bool { return p.owing < protocol.Window }

func (t *transport) Arm() {
	if !t.closed {
		t.channel.Arm()
	}
}

func (t *transport) Poll() bool {
	if t.closed || t.failed != nil {
		return false
	}
	moved, err := t.channel.Receive(t.take)
	if err != nil {
		t.process.kill(fmt.Errorf("was killed, since %w", err))
	}
	moved = t.channel.Flush() || moved
	if len(t.refused) > 0 && t.channel.Room() {
		moved = t.resume() || moved
	}
	return moved
}

func (t *transport) take(r *protocol.Record) {
	switch p := &t.peers[r.Peer]; {
	case p.dropped:
	case r.Type == protocol.Frame:
		t.used = true
		t.host.Deliver(r.Peer, &r.Header, r.Payload)
	case r.Type == protocol.Credit:
		p.owing -= int(r.Header.Arg)
	case r.Type == protocol.Gone:
		t.host.Lost(r.Peer, errors.New(string(r.Payload)))
	}
}

// resume calls Ready for the first peer that can send again. It goes to the back if it fills the ring.
func (t *transport) resume() bool {
	for i, p := range t.refused {
		if p.hasCredit() || p.dropped {
			p.refused, t.refused = false, append(t.refused[:i], t.refused[i+1:]...)
			t.host.Ready(p.rank)
			return true
		}
	}
	return false
}

func (t *transport) Close() error {
	t.closed = true
	t.host.Progress.Unwatch(t)
	close(t.quit)
	t.watcher.Wait()
	return errors.Join(t.channel.Close(), t.close(t.host.Abandoned()))
}
