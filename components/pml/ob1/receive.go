package ob1

import (
	"fmt"
	"math"

	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Recv implements pml.Module.
func (m *module) Recv(r *pml.Request) {
	o, reused := r.State.(*operation)
	var p *peer
	if r.Peer != pml.Any {
		p = m.peers[r.Peer]
	}
	if !reused || o.request != r || r.Mode == pml.Matched || p == nil || p.unexpected > 0 || p.link.Err() != nil {
		m.startReceive(m.operation(r))
		return
	}
	o.peer = p
	o.ask()
	m.posted.push(&o.entry)
}

// ask sets the key by which a receive is matched.
func (o *operation) ask() {
	r, k := o.request, &o.entry.key
	k.context, k.source, k.dest, k.tag = r.Context, r.Source, r.Dest, r.Tag
	o.stage, r.Sending = posted, false
}

// startReceive is Recv in every case.
func (m *module) startReceive(o *operation) {
	r := o.request
	o.ask()
	if r.Mode == pml.Matched {
		m.receiveClaimed(o)
		return
	}
	if e := m.unexpected.firstMessage(o.entry.key); e != nil {
		m.matchWaiting(o, e.value)
		return
	}
	o.peer = nil
	if r.Peer != pml.Any {
		o.peer = m.peer(r.Peer)
		if err := o.peer.link.Err(); err != nil {
			o.complete(err)
			return
		}
	}
	m.posted.push(&o.entry)
}

// matchWaiting gives a new request a message from the unexpected queue.
func (m *module) matchWaiting(o *operation, msg *message) {
	if o.request.Mode != pml.Probe {
		m.dequeue(msg)
	}
	if o.request.Mode == pml.Standard {
		m.receiveHeld(o, msg)
		return
	}
	o.reportProbe(msg)
}

// dequeue takes a message out of the unexpected queue.
func (m *module) dequeue(msg *message) {
	m.unexpected.remove(&msg.entry)
	msg.from.unexpected--
}

func (o *operation) reportProbe(msg *message) {
	o.request.Status = msg.Status()
	if o.request.Mode == pml.MatchedProbe {
		o.request.Message = msg
	}
	o.complete(nil)
}

func (m *module) receiveClaimed(o *operation) {
	msg, ok := o.request.Message.(*message)
	if !ok {
		o.complete(mpierr.New(mpierr.Arg, "the message does not come from a matched probe"))
		return
	}
	o.request.Message = nil
	m.receiveHeld(o, msg)
}

func (m *module) receiveHeld(o *operation, msg *message) {
	m.receive(o, msg.from, &msg.header, msg.payload)
	m.messages.put(msg)
}

// arrive matches the first frame of a message, or keeps it for later.
func (m *module) arrive(p *peer, h *btl.Header, payload []byte) error {
	if h.Source < 0 || h.Tag < 0 || h.Op == frameAnnounce && (h.Arg < uint64(len(payload)) || h.Arg > math.MaxInt) {
		return fmt.Errorf("an impossible envelope: source %d, tag %d, size %d", h.Source, h.Tag, h.Arg)
	}
	var held *message
	for {
		e := m.posted.firstReceive(key{h.Context, h.Source, h.Dest, h.Tag})
		if e != nil {
			m.posted.remove(e)
			if e.value.request.Mode == pml.Standard {
				m.receive(e.value, p, h, payload)
				return nil
			}
		}
		if e == nil && m.unwanted != nil && h.Op == frameEager && m.discards(h.Context) {
			m.repay(p, len(payload)+eagerOverhead)
			return nil
		}
		if held == nil {
			held = m.messages.hold(p, h, payload)
		}
		if e == nil {
			m.unexpected.push(&held.entry)
			p.unexpected++
			return nil
		}
		claimed := e.value.request.Mode == pml.MatchedProbe
		if e.value.reportProbe(held); claimed {
			return nil
		}
	}
}

// receive stores the first frame of a message, and asks for the rest if there is more.
func (m *module) receive(o *operation, p *peer, h *btl.Header, payload []byte) {
	r := o.request
	if h.Op == frameEager {
		describe(&r.Status, h, p.rank, r.Data.Unpack(payload))
		m.repay(p, len(payload)+eagerOverhead)
		o.complete(truncation(r, len(payload)))
		return
	}

	o.size = int(h.Arg)
	describe(&r.Status, h, p.rank, min(o.size, r.Data.Len()))
	o.done = min(len(payload), r.Status.Bytes)
	err := p.link.Err()
	if o.done < r.Status.Bytes && err == nil {
		o.stage, o.peer = receiving, p
		m.receives.add(o)
	}
	// The answer goes first, so that the sender copies while this side does.
	m.notify(p, btl.Header{Op: frameAccept, ID: h.ID, Aux: o.id, Arg: uint64(r.Status.Bytes)})
	r.Data.Unpack(payload)
	m.repay(p, len(payload))
	if o.done == r.Status.Bytes {
		o.complete(truncation(r, o.size))
	} else if err != nil {
		o.complete(err)
	}
}

// truncation returns an error if a message of the given size did not fit r.
func truncation(r *pml.Request, size int) error {
	if size <= r.Data.Len() {
		return nil
	}
	return truncated(r, size)
}

func truncated(r *pml.Request, size int) error {
	return mpierr.New(mpierr.Truncate, "rank %d sent %d bytes with tag %d, but the buffer of rank %d holds %d",
		r.Status.Source, size, r.Status.Tag, r.Status.Dest, r.Data.Len())
}

// expecting returns the receive that waits for just this piece of data.
func (m *module) expecting(p *peer, h *btl.Header, n int) *operation {
	o := m.receives.find(h.ID, p, receiving)
	if o == nil || h.Arg != uint64(o.done) || n == 0 || n > o.request.Status.Bytes-o.done {
		return nil
	}
	return o
}

// Place implements btl.Handler.
func (m *module) Place(from int, h *btl.Header, n int) []byte {
	if h.Op != frameData {
		return nil
	}
	o := m.receives.find(h.ID, m.peer(from), receiving)
	if o == nil || n <= 0 || h.Arg < uint64(o.done) || h.Arg > uint64(o.request.Status.Bytes) || n > o.request.Status.Bytes-int(h.Arg) {
		return nil
	}
	memory, _ := o.request.Data.Slice(int(h.Arg), int(h.Arg)+n).Contiguous()
	return memory
}

func (m *module) receiveData(p *peer, h *btl.Header, payload []byte) error {
	o := m.expecting(p, h, len(payload))
	if o == nil {
		return fmt.Errorf("%d bytes at offset %d that no receive waits for", len(payload), h.Arg)
	}
	target := o.request.Data.Slice(o.done, o.done+len(payload))
	if memory, contiguous := target.Contiguous(); !contiguous || &memory[0] != &payload[0] {
		target.Unpack(payload)
	}
	if o.done += len(payload); o.done == o.request.Status.Bytes {
		m.receives.remove(o.id)
		o.complete(truncation(o.request, o.size))
	}
	return nil
}

// withdraw drops an announced message that its sender has canceled. If it was
// matched meanwhile, the acceptance is the sender's answer.
func (m *module) withdraw(p *peer, id uint32) {
	for msg := range m.unexpected.values {
		if msg.from == p && msg.header.Op == frameAnnounce && msg.header.ID == id {
			m.dequeue(msg)
			m.repay(p, len(msg.payload))
			m.messages.put(msg)
			m.notify(p, btl.Header{Op: frameWithdrawn, ID: id})
			return
		}
	}
}
