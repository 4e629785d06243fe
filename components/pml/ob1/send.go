package ob1

import (
	"fmt"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/pml"
)

// headStart is the most that travels with an RTS. It is copied once
// more than the rest, which a BTL may put straight in its place.
const headStart = 16 << 10

// TrySend implements pml.Module.
func (m *module) TrySend(e *pml.Envelope, to int, data datatype.Data) bool {
	p := m.peer(to)
	cost := data.Len() + eagerOverhead
	if data.Len() > p.eager || cost > p.credit {
		return false
	}
	h := &m.header
	h.Context, h.Source, h.Dest, h.Tag, h.Flags = e.Context, e.Source, e.Dest, e.Tag, e.Flags
	if !p.link.TryMessage(h, data) {
		return false
	}
	p.credit -= cost
	p.link.CountMessage(cost - eagerOverhead)
	return true
}

// Send implements pml.Module.
func (m *module) Send(r *pml.Request) {
	o, p, size := m.operation(r), m.peer(r.Peer), r.Data.Len()
	r.Sending = true
	o.peer, o.cancelCause = p, nil
	m.sends.add(o)
	t := &o.transfer
	t.Header = btl.Header{Context: r.Context, Source: r.Source, Dest: r.Dest, Tag: r.Tag, Flags: r.Flags}

	short := r.Mode != pml.Synchronous && size <= p.eager
	if short && size+eagerOverhead <= p.credit {
		o.stage, t.Data = sending, r.Data
		p.credit -= size + eagerOverhead
		p.queuedEager.add(size)
	} else {
		t.Header.Op, t.Header.Arg, t.Header.ID = frameRTS, uint64(size), o.id
		if p.rendezvous.add(size); size > p.eager && m.offer(o) {
			return
		}
		// The first bytes travel while the answer is on its way.
		if o.done = min(size, p.eager, headStart); short || o.done > p.credit {
			o.done = 0
		}
		if short {
			t.Header.Aux = rtsLackedCredit
		}
		o.stage, t.Data = sendingRTS, r.Data.Slice(0, o.done)
		if p.credit -= o.done; p.link.TrySend(&t.Header, t.Data) {
			o.stage, t.Data = awaitingCTS, datatype.Data{}
			return
		}
	}
	p.link.Post(t)
}

// Sent implements btl.Sender.
func (o *operation) Sent(_ *btl.Transfer, err error) {
	if o.stage == sendingRTS && err == nil {
		o.stage = awaitingCTS
		return
	}
	o.endSend(err)
}

func (o *operation) endSend(err error) {
	o.remote.deregister()
	o.module.sends.remove(o.id)
	o.complete(err)
}

// cleared sends what the receiver still lacks.
func (m *module) cleared(p *peer, h *btl.Header) error {
	o := m.sends.find(h.ID, p, awaitingCTS)
	if o == nil || h.Arg > uint64(o.request.Data.Len()) || o.remote != nil && o.remote.accessing {
		return fmt.Errorf("a CTS for %d bytes that fits no send", h.Arg)
	}
	wanted := int(h.Arg)
	if wanted <= o.done {
		if o.remote != nil && h.Context > 0 {
			p.link.Recount(int(min(h.Context, uint64(o.request.Data.Len())))-o.remote.counted, 0)
		}
		o.endSend(nil)
		return nil
	}
	o.stage = sending
	o.transfer.Header = btl.Header{Op: frameData, ID: h.Aux, Arg: uint64(o.done)}
	o.transfer.Data = o.request.Data.Slice(o.done, wanted)
	p.link.Stream(&o.transfer)
	return nil
}

func (m *module) withdrawn(p *peer, id uint32) error {
	o := m.sends.find(id, p, awaitingCTS)
	if o == nil || o.cancelCause == nil || o.remote != nil && o.remote.accessing {
		return fmt.Errorf("the withdrawal of send %d, which was not canceled", id)
	}
	o.endSend(o.cancelCause)
	return nil
}
