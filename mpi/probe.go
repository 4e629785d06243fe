package mpi

import (
	"context"

	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Probe waits for a message that Recv would take, and describes it without
// receiving it. If ctx ends first, the error has the class ErrCanceled and wraps
// the context's. Where several goroutines receive, use Mprobe.
func (c *Comm) Probe(ctx context.Context, source, tag int) (Status, error) {
	_, status, _, err := c.probe(ctx, source, tag, pml.Probe, true, "Probe")
	return status, err
}

// Iprobe is Probe without the wait. It returns false if no such message has come.
func (c *Comm) Iprobe(source, tag int) (Status, bool, error) {
	_, status, found, err := c.probe(context.Background(), source, tag, pml.Probe, false, "Iprobe")
	return status, found, err
}

// Mprobe is a Probe that claims the message, which only the Message can then receive.
func (c *Comm) Mprobe(ctx context.Context, source, tag int) (*Message, Status, error) {
	message, status, _, err := c.probe(ctx, source, tag, pml.MatchedProbe, true, "Mprobe")
	return message, status, err
}

// Improbe is Mprobe without the wait. The Message is nil if none has come.
func (c *Comm) Improbe(source, tag int) (*Message, Status, error) {
	message, status, _, err := c.probe(context.Background(), source, tag, pml.MatchedProbe, false, "Improbe")
	return message, status, err
}

func (c *Comm) probe(ctx context.Context, source, tag int, mode pml.Mode, wait bool, call string) (*Message, Status, bool, error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	if err := c.checkRecv(Buffer{}, source, tag); err != nil {
		return nil, emptyStatus, false, c.report(call, err)
	}
	if ctx == nil {
		return nil, emptyStatus, false, c.report(call, errNilContext)
	}
	s := c.session
	s.engine.Lock()
	defer s.engine.Unlock()
	o := s.beginBlocking(call)
	c.startRecv(o, Buffer{}, source, tag, mode)
	switch {
	case o.event.Fired():
	case wait:
		o.waitOrCancel(ctx)
		s.engine.Wait(&o.event) // the claimed message is there only now
	case !s.test(o.event.Fired):
		c.missedProbe(o.Envelope)
		s.pml.Cancel(&o.Request, nil) // at once
		s.operations.put(o)
		return nil, emptyStatus, false, nil
	}
	claimed := o.Message
	o.Message = nil
	status, err := o.await()
	if err != nil || mode != pml.MatchedProbe {
		return nil, status, err == nil, err
	}
	return &Message{comm: c, claimed: claimed}, status, true, nil
}

// waitOrCancel goes before the await of a receive or probe, and cancels that if ctx ends first.
func (o *operation) waitOrCancel(ctx context.Context) {
	s := o.session
	if ctx.Done() == nil {
		return
	}
	for s.engine.Spin() && !o.event.Fired() {
	}
	if o.event.Fired() {
		return
	}
	waiting := true
	stop := context.AfterFunc(ctx, func() {
		s.engine.Lock()
		defer s.engine.Unlock()
		if waiting && !o.event.Fired() {
			s.pml.Cancel(&o.Request, mpierr.New(ErrCanceled, "%w", ctx.Err()))
		}
	})
	s.diagnostics.contexts.Add(1)
	s.engine.Wait(&o.event)
	s.diagnostics.contexts.Add(-1)
	waiting = false
	stop()
}

// Message is a message that Mprobe has claimed. It must be received, once.
type Message struct {
	comm     *Comm
	claimed  pml.Message // nil for a probe of ProcNull
	received bool
}

// Recv receives the message into buf.
func (m *Message) Recv(buf Buffer) (Status, error) {
	if r := m.recorder(); r != nil {
		defer r.Leave(r.Enter(buf.bytes()))
	}
	return m.recv(buf, "Mrecv").Wait()
}

// Irecv starts a Recv.
func (m *Message) Irecv(buf Buffer) Request {
	if r := m.recorder(); r != nil {
		defer r.Leave(r.Enter(buf.bytes()))
	}
	return m.recv(buf, "Imrecv")
}

func (m *Message) recv(buf Buffer, call string) Request {
	if m == nil || m.comm == nil {
		return (*Comm)(nil).finished(call, mpierr.New(ErrArg, "the message does not come from Mprobe"))
	}
	if err := buf.check(); err != nil {
		return m.comm.finished(call, err)
	}
	s := m.comm.session
	s.engine.Lock()
	defer s.engine.Unlock()
	o, request := s.begin(call)
	switch {
	case !s.ok():
		o.finish(emptyStatus, s.err())
	case m.received:
		o.finish(emptyStatus, mpierr.New(ErrArg, "the message has been received already"))
	case m.claimed == nil:
		o.finish(procNullStatus, nil)
	default:
		status := m.claimed.Status()
		o.comm, o.Sending, o.Envelope, o.Peer = m.comm, false, status.Envelope, status.Peer
		o.Mode, o.Message, o.Data, o.element, o.typ = pml.Matched, m.claimed, buf.data(), s.element(buf), buf.typ
		s.pml.Recv(&o.Request)
	}
	m.claimed, m.received = nil, true
	return request
}
