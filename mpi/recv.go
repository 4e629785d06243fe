package mpi

import (
	"cmp"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/pml"
)

// Recv waits for a message with the given source and tag, which may be AnySource
// and AnyTag, and stores it in buf. Messages from one rank match in the order
// in which they were sent. One that is too long fills buf, and is ErrTruncate.
// One of another basic type than buf's is consumed, and is ErrType.
func (c *Comm) Recv(buf Buffer, source, tag int) (Status, error) {
	if r := c.recorder(); r != nil {
		if entered := r.Enter(buf.bytes()); entered.Counts() {
			return recorded{r, entered}.status(c.Recv(buf, source, tag))
		}
	}
	if !c.plain(buf, source, tag) {
		if err := c.checkRecv(buf, source, tag); err != nil {
			return emptyStatus, c.report("Recv", err)
		}
	}
	s, engine := c.session, c.session.engine
	engine.Lock()
	if c.open() && source >= 0 {
		if n, ok := s.pml.TryRecv(c.envelopeFrom(source, tag), c.peers.Proc(source), buf.data()); ok {
			status, flags := Status{Source: source, Tag: int(s.incoming.Tag), Bytes: n}, s.incoming.Flags
			if engine.Unlock(); flags != uint16(s.element(buf)) {
				return status, c.report("Recv", checkElement(status, flags, s.element(buf)))
			}
			return status, nil
		}
	}
	o := s.beginBlocking("Recv")
	c.startRecv(o, buf, source, tag, pml.Standard)
	status, err := o.await()
	engine.Unlock()
	return status, err
}

// Irecv starts a Recv. The buffer must be left alone until the request is complete.
func (c *Comm) Irecv(buf Buffer, source, tag int) Request {
	if r := c.recorder(); r != nil {
		if entered := r.Enter(buf.bytes()); entered.Counts() {
			return recorded{r, entered}.request(c.Irecv(buf, source, tag))
		}
	}
	if !c.plain(buf, source, tag) {
		if c.isProcNull(buf, source, tag) {
			return succeeded(procNullStatus)
		}
		if err := c.checkRecv(buf, source, tag); err != nil {
			return c.finished("Irecv", err)
		}
	}
	engine := c.session.engine
	engine.Lock()
	request := c.irecv(buf, source, tag)
	engine.Unlock()
	return request
}

// irecv needs the lock, and arguments that are right.
func (c *Comm) irecv(buf Buffer, source, tag int) Request {
	s := c.session
	o := s.operations.get(s)
	o.issue("Irecv", s.nextTicket(source, tag, buf.data().Len()))
	request := o.request()
	c.startRecv(o, buf, source, tag, pml.Standard)
	return request
}

// Sendrecv is a Send and a Recv at the same time, so that ranks in a ring cannot
// block each other. The two buffers must not overlap.
func (c *Comm) Sendrecv(send Buffer, dest, sendTag int, recv Buffer, source, recvTag int) (Status, error) {
	if r := c.recorder(); r != nil {
		if entered := r.Enter(send.bytes()); entered.Counts() {
			return recorded{r, entered}.status(c.Sendrecv(send, dest, sendTag, recv, source, recvTag))
		}
	}
	if err := cmp.Or(c.checkSend(send, dest, sendTag), c.checkRecv(recv, source, recvTag)); err != nil {
		return emptyStatus, c.report("Sendrecv", err)
	}
	return c.sendrecv(send.data(), send.typ, dest, sendTag, recv, source, recvTag, "Sendrecv")
}

// SendrecvReplace is a Sendrecv in which the message received replaces the one sent.
func (c *Comm) SendrecvReplace(buf Buffer, dest, sendTag, source, recvTag int) (Status, error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(buf.bytes()))
	}
	if err := cmp.Or(c.checkSend(buf, dest, sendTag), c.checkRecv(buf, source, recvTag)); err != nil {
		return emptyStatus, c.report("SendrecvReplace", err)
	}
	return c.sendrecv(snapshot(buf.data()), buf.typ, dest, sendTag, buf, source, recvTag, "SendrecvReplace")
}

// snapshot returns a packed copy.
func snapshot(data datatype.Data) datatype.Data {
	packed := make([]byte, data.Len())
	data.Pack(packed)
	return datatype.Bytes(packed)
}

func (c *Comm) sendrecv(send datatype.Data, t *datatype.Type, dest, sendTag int, recv Buffer, source, recvTag int, call string) (Status, error) {
	s := c.session
	s.engine.Lock()
	defer s.engine.Unlock()
	if err := c.unusable(); err != nil {
		return emptyStatus, c.report(call, err)
	}
	var sending *operation
	if dest != ProcNull && !s.pml.TrySend(c.envelopeTo(dest, sendTag, s.elementOf(t)), c.peers.Proc(dest), send) {
		sending = s.beginBlocking(call)
		c.startSend(sending, send, t, dest, sendTag, pml.Standard)
	}
	if sending == nil && source >= 0 {
		if n, ok := s.pml.TryRecv(c.envelopeFrom(source, recvTag), c.peers.Proc(source), recv.data()); ok {
			status := Status{Source: source, Tag: int(s.incoming.Tag), Bytes: n}
			if flags := s.incoming.Flags; flags != uint16(s.element(recv)) {
				return status, c.report(call, checkElement(status, flags, s.element(recv)))
			}
			return status, nil
		}
	}
	receiving := s.beginBlocking(call)
	c.startRecv(receiving, recv, source, recvTag, pml.Standard)

	var sendErr error
	if sending != nil {
		// After a failed send, the message that this rank waits for may never be sent either.
		if _, sendErr = sending.await(); sendErr != nil && !receiving.event.Fired() {
			s.pml.Cancel(&receiving.Request, sendErr)
		}
	}
	status, err := receiving.await()
	if sendErr != nil || err != nil {
		return status, c.report(call, cmp.Or(sendErr, err))
	}
	return status, nil
}

// checkRecv returns what is wrong with the arguments of a receive or a probe.
func (c *Comm) checkRecv(buf Buffer, source, tag int) error {
	if source == AnySource {
		source = ProcNull
	}
	if tag == AnyTag {
		tag = 0
	}
	return c.checkSend(buf, source, tag)
}

// envelopeFrom is envelopeTo for a receive from a named source.
func (c *Comm) envelopeFrom(source, tag int) *pml.Envelope {
	e := &c.session.incoming
	e.Context, e.Source, e.Dest, e.Tag = c.context, int32(source), int32(c.rank), int32(max(tag, pml.Any))
	return e
}

// startRecv needs the lock.
func (c *Comm) startRecv(o *operation, buf Buffer, source, tag int, mode pml.Mode) {
	if !c.open() {
		o.finish(emptyStatus, c.unusable())
		return
	}
	s := c.session
	o.comm, o.Sending, o.Mode, o.Data, o.element, o.typ = c, false, mode, buf.data(), s.element(buf), buf.typ
	o.Context, o.Dest, o.Tag = c.context, int32(c.rank), int32(max(tag, pml.Any))
	switch source {
	default:
		o.Source, o.Peer = int32(source), c.peers.Proc(source)
		s.pml.Recv(&o.Request)
	case AnySource:
		o.Source, o.Peer = pml.Any, pml.Any
		s.pml.Recv(&o.Request)
		if err := c.failedPeer(); err != nil && o.running {
			s.pml.Cancel(&o.Request, err)
		}
	case ProcNull:
		o.finish(procNullStatus, nil)
	}
}
