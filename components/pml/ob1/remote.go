package ob1

import (
	"cmp"
	"fmt"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/trials"
)

// Over a BTL with remote memory, the RTS of a long contiguous message carries the key of the
// send buffer in place of its first bytes. The receiver may then get the data, or get one half
// and ask the sender to put the other, and ends with a CTS for nothing. If it prefers a stream,
// or an access fails, it sends the usual CTS. So a failure is reported as it is for any message.

// The protocols of such a message.
const (
	stream    = iota // two copies through frames, by both sides at once
	get              // one copy, by the receiver
	getAndPut        // one copy, half by each side
	protocols

	byTrials = protocols
)

// remote is what an operation needs for that. It is kept for the request's next use.
type remote struct {
	*operation
	btl.Access
	region    btl.Region // the sender's buffer, or the half of the receiver's that is put
	key       []byte     // of the peer's region
	counted   int        // bytes of a key that the metrics have taken for payload
	partner   uint32     // the ID of the peer's operation
	accessing bool       // Access is deferred or under way
	awaitsPut bool       // or a lead
	failed    bool
	lost      error // the peer's end, if that came during an access
	trial     trials.Transfer
}

func (o *operation) prepareRemote(partner uint32, key []byte) *remote {
	if o.remote == nil {
		o.remote = &remote{operation: o}
		o.remote.Owner = o.remote
	}
	r := o.remote
	r.partner, r.key, r.failed, r.lost = partner, append(r.key[:0], key...), false, nil
	return r
}

// remoteLink returns the way to p's memory for a message of that size, or nil.
func (m *module) remoteLink(p *peer, size int) *btl.RemoteLink {
	if size < m.remoteFrom || m.remoteFrom == 0 || p.rank == m.host.Rank {
		return nil
	}
	link, err := p.link.Remote()
	if err != nil || size > link.Limits().Size && !link.Limits().Offloaded { // one access holds the lock for long enough
		return nil
	}
	return link
}

// offer sends an RTS with the key of the send buffer, and reports whether it could.
func (m *module) offer(o *operation) bool {
	data, contiguous := o.request.Data.Contiguous()
	link := m.remoteLink(o.peer, len(data))
	if !contiguous || link == nil {
		return false
	}
	region, err := m.host.Router.Offer(link.BTL(), data)
	if err != nil {
		return false
	}
	rts, lead := o.transfer.Header, m.leadOf(data, link)
	if rts.Aux = rtsHasKey; lead != nil {
		rts.Aux = rtsHasKeyAndLead
	}
	sent := m.sendKey(o.peer, rts, region)
	switch {
	case sent && lead != nil:
		m.sendLead(o.peer, lead)
	case !sent && !link.Limits().Offloaded:
		region.Deregister()
		return false
	}
	r := o.prepareRemote(0, nil)
	if o.stage, o.done, r.region, r.counted = awaitingCTS, 0, region, 0; !sent { // as always with recovery on
		rts.Aux = rtsHasKey
		o.stage, o.transfer.Header, o.transfer.Data, r.counted = sendingRTS, rts, datatype.Bytes(region.Key()), len(region.Key())
		o.peer.link.Post(&o.transfer)
	}
	return true
}

// sendKey sends a frame with the key of a region, if there is room now.
func (m *module) sendKey(p *peer, h btl.Header, region btl.Region) bool {
	if m.control = h; !p.link.TrySend(&m.control, datatype.Bytes(region.Key())) {
		return false
	}
	p.link.Recount(-len(region.Key()), 0)
	return true
}

// takeOffer starts the receive of a message whose RTS has a key, unless it should be streamed.
func (m *module) takeOffer(o *operation, p *peer, h *btl.Header, key []byte) bool {
	data, contiguous := o.request.Data.Slice(0, o.request.Status.Bytes).Contiguous()
	link := m.remoteLink(p, len(data))
	if !contiguous || link == nil {
		return false
	}
	r := o.prepareRemote(h.ID, key)
	switch {
	case m.protocol != byTrials:
		r.trial.Way = m.protocol
	case link.Limits().Offloaded:
		r.trial.Way = get
	default:
		r.trial = m.chooser.Begin(len(data))
	}
	if r.trial.Way == stream {
		return false
	}
	o.stage, o.peer, o.done = getting, p, 0
	m.receives.add(o)
	from := 0
	if half := len(data) / 2; r.trial.Way == get {
		from = r.claimLead(link)
	} else {
		ask := btl.Header{Op: framePut, ID: h.ID, Aux: o.id, Context: uint64(half), Arg: uint64(len(data))}
		if region, err := m.host.Router.Register(link.BTL(), data[half:]); err == nil && m.sendKey(p, ask, region) {
			r.region, r.awaitsPut, data = region, true, data[:half]
		} else if err == nil {
			region.Deregister()
		}
	}
	r.Op, r.Data, r.At, r.accessing = btl.AccessGet, data[from:], btl.Address{Key: r.key, Offset: from}, true
	if link.Limits().Offloaded {
		link.Start(&r.Access)
	} else { // it would copy now, but the program may be about to start sends that the peer needs
		m.host.Progress.Defer(r)
	}
	return true
}

// put starts to write the part of a send that its receiver asks for.
func (m *module) put(p *peer, h *btl.Header, key []byte) error {
	o := m.sends.find(h.ID, p, awaitingCTS)
	if o == nil || o.remote == nil || o.remote.region == nil || o.remote.accessing ||
		h.Context >= h.Arg || h.Arg > uint64(o.request.Data.Len()) || len(key) > btl.MaxKey {
		return fmt.Errorf("a request to put bytes %d to %d that fits no send", h.Context, h.Arg)
	}
	p.link.Recount(0, -len(key))
	r := o.prepareRemote(h.Aux, key)
	r.Data, _ = o.request.Data.Slice(int(h.Context), int(h.Arg)).Contiguous()
	r.Op, r.At, r.accessing = btl.AccessPut, btl.Address{Key: r.key}, true
	r.Run()
	return nil
}

// Run implements progress.Task.
func (r *remote) Run() {
	if link, err := r.peer.link.Remote(); err != nil {
		r.Accessed(&r.Access, err)
	} else {
		link.Start(&r.Access)
	}
}

// Accessed implements btl.Accessor.
func (r *remote) Accessed(_ *btl.Access, err error) {
	if r.failed = r.failed || err != nil; r.Op == btl.AccessPut && !r.failed {
		r.Op = btl.AccessFlush
		r.Run()
		return
	}
	switch r.accessing = false; {
	case r.Op == btl.AccessGet:
		r.settle()
	case r.lost != nil:
		r.endSend(r.lost)
	default:
		answer := btl.Header{Op: framePutDone, ID: r.partner}
		if r.failed {
			answer.Aux = 1
		}
		r.module.notify(r.peer, answer)
	}
}

func (m *module) putDone(p *peer, h *btl.Header) error {
	o := m.receives.find(h.ID, p, getting)
	if o == nil || !o.remote.awaitsPut {
		return fmt.Errorf("the end of a put that receive %d has not asked for", h.ID)
	}
	o.remote.awaitsPut, o.remote.failed = false, o.remote.failed || h.Aux != 0
	o.remote.settle()
	return nil
}

// settle ends a receive once its accesses have, or falls back on a stream.
func (r *remote) settle() {
	if r.accessing || r.awaitsPut {
		return
	}
	m, o := r.module, r.operation
	r.deregister()
	cts := btl.Header{Op: frameCTS, ID: r.partner, Aux: o.id}
	switch err := cmp.Or(r.lost, o.peer.link.Err()); {
	case !r.failed:
		cts.Context = uint64(o.request.Status.Bytes)
		o.peer.link.Recount(0, o.request.Status.Bytes)
		m.notify(o.peer, cts)
		o.endReceive(truncation(o.request, o.size))
	case err != nil:
		o.endReceive(err)
	default:
		o.stage, cts.Arg = receiving, uint64(o.request.Status.Bytes)
		m.notify(o.peer, cts)
	}
}

// abandon is for an operation whose peer is lost during an access, or before a put that was asked for.
func (r *remote) abandon(err error) {
	r.lost, r.failed, r.awaitsPut = err, r.failed || r.awaitsPut, false
	if r.stage == getting {
		r.settle()
	}
}

func (r *remote) deregister() {
	if r != nil && r.region != nil {
		r.region.Deregister()
		r.region = nil
	}
}
