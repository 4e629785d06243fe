package soft

import (
	"errors"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
)

var errDisconnected = errors.New("this process has given the peer up")

// descriptor is an MD.
type descriptor struct {
	memory     []byte
	queue      *queue
	operations int
}

// operation is a put, a get or an atomic, until its answer is complete.
type operation struct {
	descriptor *descriptor
	memory     []byte
	token      uint64
	answer     ptl.Kind // EventAck or EventReply
	sent       bool     // all of the request has left
}

// MDBind implements ptl.NI.
func (ni *NI) MDBind(memory []byte, eq ptl.EQ) (ptl.MD, error) {
	ni.mu.Lock()
	defer ni.mu.Unlock()
	q, err := ni.queue(eq)
	switch {
	case err != nil:
		return 0, err
	case len(ni.descriptors) >= ni.config.Limits.MDs:
		return 0, ptl.ErrNoSpace
	}
	md := ptl.MD(ni.newHandle())
	ni.descriptors[md] = &descriptor{memory: memory, queue: q}
	return md, nil
}

// MDRelease implements ptl.NI.
func (ni *NI) MDRelease(md ptl.MD) error {
	ni.mu.Lock()
	defer ni.mu.Unlock()
	if err := ni.usable(); err != nil {
		return err
	}
	if d := ni.descriptors[md]; d == nil || d.operations > 0 {
		return ptl.ErrArgInvalid
	}
	delete(ni.descriptors, md)
	return nil
}

// Put implements ptl.NI.
func (ni *NI) Put(op ptl.Operation) error { return ni.issue(&op, putRecord, 0) }

// Get implements ptl.NI.
func (ni *NI) Get(op ptl.Operation) error { return ni.issue(&op, getRecord, 0) }

func (ni *NI) issue(op *ptl.Operation, kind recordKind, atomic ptl.AtomicOp) error {
	ni.mu.Lock()
	defer ni.mu.Unlock()
	if err := ni.usable(); err != nil {
		return err
	}
	d, limits := ni.descriptors[op.MD], ni.config.Limits
	id, known := ni.physical(op.Target)
	span, answer := op.Length, ptl.EventReply
	switch kind {
	case putRecord:
		answer = ptl.EventAck
	case atomicRecord:
		span *= 2
	default:
	}
	if d == nil || !known || int(op.PT) > limits.HighestPT || op.Length > limits.MessageSize ||
		min(op.Offset, op.Length, op.RemoteOffset) < 0 || span > len(d.memory)-op.Offset {
		return ptl.ErrArgInvalid
	}
	memory := d.memory[op.Offset:][:span]
	o := &operation{descriptor: d, memory: memory[span-op.Length:], token: op.Token, answer: answer}
	d.operations++
	l := ni.link(id)
	if l.ended != nil {
		ni.fail(o, l.ended)
		return nil
	}
	m := &message{operation: o, record: record{
		kind: kind, id: ni.newHandle(), pt: op.PT, atomic: atomic, matchBits: op.MatchBits, headerData: op.HeaderData,
		length: op.Length, offset: op.RemoteOffset,
	}}
	if kind != getRecord {
		m.data = memory[:op.Length]
	}
	l.operations[m.id] = o
	l.send(m)
	return nil
}

// sent notes that a request has left.
func (ni *NI) sent(o *operation) {
	o.sent = true
	if o.answer == ptl.EventAck {
		ni.post(o.descriptor.queue, ptl.Event{Kind: ptl.EventSend, Token: o.token, Moved: len(o.memory)})
	}
}

func (ni *NI) answer(o *operation, event ptl.Event) {
	o.descriptor.operations--
	event.Token = o.token
	ni.post(o.descriptor.queue, event)
}

// fail ends an operation. A put that has not left gets no Ack, but a failed Send.
func (ni *NI) fail(o *operation, cause error) {
	event := ptl.Event{Kind: o.answer, Status: ptl.Undeliverable, Cause: cause}
	if o.answer == ptl.EventAck && !o.sent {
		event.Kind = ptl.EventSend
	}
	ni.answer(o, event)
}

// Disconnect implements ptl.Connected.
func (ni *NI) Disconnect(peer ptl.Process) {
	ni.mu.Lock()
	defer ni.mu.Unlock()
	if id, known := ni.physical(peer); known && !ni.closed {
		ni.link(id).end(errDisconnected)
	}
}
