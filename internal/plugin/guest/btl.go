package guest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/internal/base/routing"
	"github.com/ompi-go/ompi-go/internal/plugin/protocol"
	"github.com/ompi-go/ompi-go/params/mca"
)

// transport runs a BTL under a router of its own, and relays its frames.
type transport struct {
	*guest
	stack     *registry.Stack[btl.Component]
	component btl.Component
	router    *routing.Router
	addresses addresses
	channel   *protocol.Channel
	owed      []int // by peer: the credit that the rank has not been told of
	queued    int   // frames that wait for room in the BTL
	closing   bool
}

func (t *transport) register(factory framework.Factory, set *mca.Set) (err error) {
	t.stack, err = create(btl.Framework, factory, set)
	return err
}

func (t *transport) handlers() []grpc.MethodDesc {
	return []grpc.MethodDesc{handler(t.guest, protocol.Meet, t.meet), handler(t.guest, protocol.Reach, t.reach)}
}

// opener gives a BTL what the rank's own stack would have, and keeps the error of its Open.
type opener struct {
	btl.Component
	host framework.Host
	err  error
}

func (o *opener) Open(host *btl.Host) error {
	host.Host = o.host
	o.err = o.Component.Open(host)
	return o.err
}

// addresses stands in for the launcher, for one BTL.
type addresses struct {
	name string
	own  []byte
	all  [][]byte // by rank; nil until Meet
}

func (a *addresses) Publish(own map[string][]byte) error {
	a.own = own[a.name]
	return nil
}

func (a *addresses) Lookup(peer int) (map[string][]byte, error) {
	switch {
	case a.all == nil:
		return nil, errors.New("no address is known before the first AddProcs")
	case peer < 0 || peer >= len(a.all):
		return nil, fmt.Errorf("the job has no rank %d", peer)
	case a.all[peer] == nil:
		return nil, nil
	}
	return map[string][]byte{a.name: a.all[peer]}, nil
}

// Assured serves only to save a Lookup, and here that costs nothing.
func (a *addresses) Assured(int, string) bool { return false }

func (t *transport) open(host framework.Host) (opened protocol.Opened, err error) {
	entry := t.stack.Entries()[0]
	t.component, t.addresses.name, t.owed = entry.Component, entry.Name, make([]int, host.Size)
	o := &opener{Component: t.component, host: host}
	entry.Component = o
	t.router, err = routing.OpenWith(t.stack, host, &t.addresses)
	if err = cmp.Or(o.err, err); err != nil {
		return opened, err
	}
	wake := func() { t.engine.Wake(); t.wake() }
	if t.channel, err = protocol.NewChannel(protocol.PluginSide, inherited(protocol.RingsFD), inherited(protocol.BellFD), host.Size, wake); err != nil {
		return opened, err
	}
	for kind := range btl.KindControl + 1 {
		t.router.Handle(kind, t)
	}
	t.router.OnLost(t.lost)
	t.engine.Watch(t)
	return protocol.Opened{Note: note(t.component), Address: t.addresses.own}, nil
}

func (t *transport) meet(all [][]byte) (protocol.None, error) {
	t.addresses.all = all
	t.router.AddFirstProcs()
	return protocol.None{}, nil
}

func (t *transport) start(protocol.None) (protocol.None, error) { return start(t.component) }

func (t *transport) reach(peer int) (btl.Limits, error) {
	if _, refusals := t.router.Choice(peer); len(refusals) > 0 {
		return btl.Limits{}, framework.Decline("%s", t.ownWords(refusals[0]))
	}
	link := t.router.Link(peer)
	return link.Limits(), link.Err()
}

// ownWords takes off what the router puts before the BTL's reason, as the rank's will again.
func (t *transport) ownWords(text string) string {
	if _, reason, ok := strings.Cut(text, t.addresses.name+": "); ok {
		return reason
	}
	return text
}

func (t *transport) Arm() { t.channel.Arm() }

func (t *transport) Poll() bool {
	moved, err := t.channel.Receive(t.take)
	if err != nil {
		panic(err) // the rank reports the crash
	}
	return t.channel.Flush() || moved
}

func (t *transport) take(r *protocol.Record) {
	if r.Type == protocol.Gone {
		t.router.Lose(r.Peer, errors.New("the rank has given it up"))
		return
	}
	link, cost := t.router.Link(r.Peer), protocol.Cost(len(r.Payload))
	if link.TrySend(&r.Header, datatype.Bytes(r.Payload)) {
		t.credit(r.Peer, cost)
		return
	}
	t.queued++
	link.Post(&btl.Transfer{Header: r.Header, Data: datatype.Bytes(slices.Clone(r.Payload)), Owner: queuedFrame{t, r.Peer, cost}})
}

type queuedFrame struct {
	transport  *transport
	peer, cost int
}

// Sent needs no error: if there is one, the peer is lost.
func (f queuedFrame) Sent(*btl.Transfer, error) {
	f.transport.queued--
	f.transport.credit(f.peer, f.cost)
}

func (t *transport) credit(peer, cost int) {
	if t.owed[peer] += cost; t.owed[peer] >= protocol.Window/4 {
		t.channel.Post(protocol.Record{Type: protocol.Credit, Peer: peer, Header: btl.Header{Arg: uint64(t.owed[peer])}})
		t.owed[peer] = 0
	}
}

// Deliver waits for room, which is how a busy rank holds its senders up. It does
// not while the rank makes a call, for the rank reads no ring until it is answered.
func (t *transport) Deliver(peer int, h *btl.Header, payload []byte) {
	if t.closing {
		return
	}
	if len(payload) > protocol.MaxPayload {
		t.router.Lose(peer, fmt.Errorf("%s: it sent a frame of %d bytes, and a plugin takes %d; if it has this BTL compiled in, all ranks must",
			t.addresses.name, len(payload), protocol.MaxPayload))
		return
	}
	t.channel.Post(protocol.Record{Type: protocol.Frame, Peer: peer, Header: *h, Payload: payload})
	for t.channel.Backlog() > 0 && t.callers.Load() == 0 {
		if t.channel.Arm(); !t.channel.Flush() {
			<-t.wakeup
		}
	}
}

func (t *transport) Place(int, *btl.Header, int) []byte { return nil }

func (t *transport) lost(peer int, err error) {
	t.channel.Post(protocol.Record{Type: protocol.Gone, Peer: peer, Payload: fmt.Appendf(nil, "%.4096s", t.ownWords(err.Error()))})
}

// close first hands the BTL all that the rank counts as sent.
func (t *transport) close(c protocol.Closing) (none protocol.None, err error) {
	const nap = 200 * time.Microsecond
	t.closing = true
	for t.Poll() {
	}
	for deadline := time.Now().Add(c.Linger); t.queued > 0 && time.Now().Before(deadline); {
		if !t.engine.Poll() {
			t.engine.Unlock()
			time.Sleep(nap)
			t.engine.Lock()
		}
	}
	if t.queued > 0 {
		err = fmt.Errorf("%d frames found no room in %v, and are lost", t.queued, c.Linger)
	}
	if c.Abandoned {
		t.router.Abandon()
	}
	t.engine.Unwatch(t)
	return none, errors.Join(err, t.router.Close())
}
