package ob1

import (
	"fmt"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/mpierr"
)

// directRun is how many receives in a row may go without polling the other peers.
const directRun = 64

// TryRecv implements pml.Module. If no unexpected message is for it, the peer's
// next frame probably is, and then the receive need not be posted.
func (m *module) TryRecv(e *pml.Envelope, from int, data datatype.Data) (int, bool) {
	p, q, wanted := m.peer(from), m.matchers.at(e.Context, e.Dest), keyOf(e.Source, e.Tag)
	if first := q.unexpected.firstMessage(wanted); first != nil {
		msg := first.value
		if msg.header.Op != frameEager || len(msg.payload) > data.Len() {
			return 0, false
		}
		e.Tag, e.Flags = msg.header.Tag, msg.header.Flags
		n := data.Unpack(msg.payload)
		m.dequeue(q, msg)
		m.release(msg)
		return n, true
	}
	if m.direct++; p.inlet == nil || data.Len() > p.eager || m.sends.len() > 0 || m.direct%directRun == 0 {
		return 0, false
	}
	h, payload := p.inlet.Peek()
	if h == nil || h.Kind != btl.KindPML || h.Op != frameEager || h.Context != e.Context || h.Dest != e.Dest || h.Source|h.Tag < 0 ||
		len(payload) > data.Len() || !wanted.takes(keyOf(h.Source, h.Tag)) || q.posted.firstReceive(keyOf(h.Source, h.Tag)) != nil {
		return 0, false
	}
	e.Tag, e.Flags = h.Tag, h.Flags
	n := data.Unpack(payload)
	p.inlet.Pop()
	m.repay(p, n+eagerOverhead)
	return n, true
}

// Recv implements pml.Module.
func (m *module) Recv(r *pml.Request) {
	o := m.operation(r)
	r.Sending = false
	if r.Mode == pml.Matched {
		m.receiveClaimed(o)
		return
	}
	q, wanted := m.matchers.at(r.Context, r.Dest), keyOf(r.Source, r.Tag)
	if first := q.unexpected.firstMessage(wanted); first != nil {
		m.matchWaiting(o, q, first.value)
		return
	}
	if o.peer = nil; r.Peer != pml.Any {
		if o.peer = m.peer(r.Peer); o.peer.link.Err() != nil {
			o.complete(o.peer.link.Err())
			return
		}
	}
	o.stage, o.entry.key = posted, wanted
	q.posted.push(&o.entry)
}

func (m *module) unpost(o *operation) {
	m.matchers.at(o.request.Context, o.request.Dest).posted.remove(&o.entry)
}

// matchWaiting gives a new request a message from the unexpected queue.
func (m *module) matchWaiting(o *operation, q *matcher, msg *message) {
	if o.request.Mode != pml.Probe {
		m.dequeue(q, msg)
	}
	if o.request.Mode == pml.Standard {
		m.receiveHeld(o, msg)
		return
	}
	o.reportProbe(msg)
}

func (m *module) enqueue(q *matcher, msg *message) {
	q.unexpected.push(&msg.entry)
	if msg.queued = true; msg.header.Op == frameRTS && msg.from.unmatched != nil {
		msg.from.unmatched[msg.header.ID] = msg
	}
}

func (m *module) dequeue(q *matcher, msg *message) {
	q.unexpected.remove(&msg.entry)
	if msg.queued = false; msg.from.unmatched != nil && msg.from.unmatched[msg.header.ID] == msg {
		delete(msg.from.unmatched, msg.header.ID)
	}
}

// drop ends an unexpected message that will never be received.
func (m *module) drop(msg *message) {
	m.dequeue(m.matchers.at(msg.header.Context, msg.header.Dest), msg)
	m.release(msg)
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
	if msg.fetch != nil {
		o.stage, msg.fetch.waiting = fetching, o
		return
	}
	m.receive(o, msg.from, &msg.header, msg.payload)
	m.release(msg)
}

// arrive matches the first frame of a message, or keeps it for later.
func (m *module) arrive(p *peer, h *btl.Header, payload []byte) {
	q := m.matchers.at(h.Context, h.Dest)
	var held *message
	for {
		first := q.posted.firstReceive(keyOf(h.Source, h.Tag))
		if first == nil {
			break
		}
		o := first.value
		if q.posted.remove(first); o.request.Mode == pml.Standard {
			m.receive(o, p, h, payload)
			m.repay(p, cost(h, payload))
			return
		}
		if held == nil {
			held = m.hold(p, h, payload)
		}
		claimed := o.request.Mode == pml.MatchedProbe
		if o.reportProbe(held); claimed {
			return
		}
	}
	if held == nil {
		held = m.hold(p, h, payload)
	}
	switch m.enqueue(q, held); {
	case m.discards(h.Context):
		if h.Op == frameEager {
			m.drop(held)
		}
	case h.Op == frameRTS && h.Aux == rtsLackedCredit && len(payload) == 0:
		m.startFetch(held)
	}
}

// receive stores the first frame of a message, and asks for the rest if there is more.
func (m *module) receive(o *operation, p *peer, h *btl.Header, payload []byte) {
	r := o.request
	if h.Op != frameEager {
		m.clearToSend(o, p, h, payload)
		return
	}
	describe(&r.Status, h, p.rank, r.Data.Unpack(payload))
	o.complete(truncation(r, len(payload)))
}

func (m *module) clearToSend(o *operation, p *peer, h *btl.Header, payload []byte) {
	r := o.request
	o.size = int(h.Arg)
	describe(&r.Status, h, p.rank, min(o.size, r.Data.Len()))
	if hasKey(h) {
		if m.takeOffer(o, p, h, payload) {
			return
		}
		payload = nil
	}
	o.done = min(len(payload), r.Status.Bytes)
	err := p.link.Err()
	if o.done < r.Status.Bytes && err == nil {
		o.stage, o.peer = receiving, p
		m.receives.add(o)
	}
	// The answer goes first, so that the sender copies while this side does.
	m.notify(p, btl.Header{Op: frameCTS, ID: h.ID, Aux: o.id, Arg: uint64(r.Status.Bytes)})
	r.Data.Unpack(payload)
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
		o.endReceive(truncation(o.request, o.size))
	}
	return nil
}

func (o *operation) endReceive(err error) {
	if o.remote != nil {
		o.module.chooser.End(&o.remote.trial)
	}
	o.module.receives.remove(o.id)
	o.complete(err)
}

// withdraw drops an RTS whose send has been canceled. If it was matched or
// fetched meanwhile, the CTS is the sender's answer.
func (m *module) withdraw(p *peer, id uint32) {
	if p.unmatched == nil {
		p.unmatched = map[uint32]*message{}
		for msg := range m.matchers.messages {
			if msg.from == p && msg.header.Op == frameRTS && msg.reserved == 0 {
				p.unmatched[msg.header.ID] = msg
			}
		}
	}
	if msg := p.unmatched[id]; msg != nil && msg.reserved == 0 {
		m.drop(msg)
		m.notify(p, btl.Header{Op: frameWithdrawn, ID: id})
	}
}
