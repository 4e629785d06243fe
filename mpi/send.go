package mpi

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Send sends buf to the rank dest, and returns when buf may be changed again. A
// short message is on its way by then; a long one waits for its receive.
func (c *Comm) Send(buf Buffer, dest, tag int) error {
	if c.recorder() == nil && c.trySend(buf, dest, tag) {
		return nil
	}
	return c.send(buf, dest, tag, pml.Standard, "Send")
}

// Ssend is a Send that always waits until a receive has matched the message.
func (c *Comm) Ssend(buf Buffer, dest, tag int) error {
	return c.send(buf, dest, tag, pml.Synchronous, "Ssend")
}

// Rsend is a Send for which the caller promises that the receive is posted.
func (c *Comm) Rsend(buf Buffer, dest, tag int) error {
	return c.send(buf, dest, tag, pml.Standard, "Rsend")
}

// Isend starts a Send. The buffer must not change until the request is complete.
func (c *Comm) Isend(buf Buffer, dest, tag int) Request {
	if c.recorder() == nil && c.trySend(buf, dest, tag) { // the Wait of a recorded one must know the session
		return succeeded(emptyStatus)
	}
	return c.isend(buf, dest, tag, pml.Standard, "Isend")
}

// Issend starts an Ssend.
func (c *Comm) Issend(buf Buffer, dest, tag int) Request {
	return c.isend(buf, dest, tag, pml.Synchronous, "Issend")
}

// Irsend starts an Rsend.
func (c *Comm) Irsend(buf Buffer, dest, tag int) Request {
	return c.isend(buf, dest, tag, pml.Standard, "Irsend")
}

// trySend is all that most short messages need. If it returns false, nothing has happened.
func (c *Comm) trySend(buf Buffer, dest, tag int) (sent bool) {
	if !c.plain(buf, dest, tag) {
		return c.isProcNull(buf, dest, tag)
	}
	s, engine := c.session, c.session.engine
	engine.Lock()
	if c.open() {
		sent = s.pml.TrySend(c.envelopeTo(dest, tag, s.element(buf)), c.peers.Proc(dest), buf.data())
	}
	engine.Unlock()
	return sent
}

func (c *Comm) send(buf Buffer, dest, tag int, mode pml.Mode, call string) error {
	if r := c.recorder(); r != nil {
		if entered := r.Enter(buf.bytes()); entered.Counts() {
			return recorded{r, entered}.err(c.send(buf, dest, tag, mode, call))
		}
	}
	if !c.plain(buf, dest, tag) {
		return c.report(call, c.checkOddSend(buf, dest, tag))
	}
	s := c.session
	s.engine.Lock()
	// A rank that only sends has not seen the credit that came back meanwhile.
	// Without it, even a short message would wait for its receive.
	s.catchUp()
	o := s.beginBlocking(call)
	c.startSend(o, buf.data(), buf.typ, dest, tag, mode)
	if mode == pml.Standard {
		s.engine.Linger(&o.event)
	}
	_, err := o.await()
	s.engine.Unlock()
	return err
}

// checkOddSend returns the outcome of a send that is not plain: its fault, or nil for ProcNull.
func (c *Comm) checkOddSend(buf Buffer, dest, tag int) error {
	if err := c.checkSend(buf, dest, tag); err != nil {
		return err
	}
	return c.usable()
}

func (c *Comm) isend(buf Buffer, dest, tag int, mode pml.Mode, call string) Request {
	if r := c.recorder(); r != nil {
		if entered := r.Enter(buf.bytes()); entered.Counts() {
			return recorded{r, entered}.request(c.isend(buf, dest, tag, mode, call))
		}
	}
	if !c.plain(buf, dest, tag) {
		return c.finished(call, c.checkOddSend(buf, dest, tag))
	}
	s := c.session
	s.engine.Lock()
	o, request := s.begin(call)
	c.startSend(o, buf.data(), buf.typ, dest, tag, mode)
	s.engine.Unlock()
	return request
}

// plain reports whether the arguments are right, and name a real rank and tag.
func (c *Comm) plain(buf Buffer, peer, tag int) bool {
	return c != nil && buf.fault == nil && uint(peer) < uint(c.peers.Len()) && uint(tag) <= MaxTag
}

// isProcNull reports whether the arguments are right and the peer is ProcNull, as
// at every edge of a grid, so that the call is done.
func (c *Comm) isProcNull(buf Buffer, peer, tag int) bool {
	return peer == ProcNull && c != nil && buf.fault == nil && uint(tag) <= MaxTag && c.open()
}

// checkSend returns what is wrong with the arguments of a send. If nothing is,
// they are plain, or dest is ProcNull.
func (c *Comm) checkSend(buf Buffer, dest, tag int) error {
	switch {
	case c == nil:
		return errNilComm
	case buf.fault != nil:
		return buf.fault()
	case tag == AnyTag:
		return mpierr.New(ErrTag, "only a receive takes AnyTag")
	case tag < 0 || tag > MaxTag:
		return mpierr.New(ErrTag, "the tag %d is not between 0 and %d", tag, MaxTag)
	case dest == AnySource:
		return mpierr.New(ErrRank, "only a receive takes AnySource")
	case dest != ProcNull && (dest < 0 || dest >= c.peers.Len()):
		return mpierr.New(ErrRank, "there is no rank %d among the %d of the communicator (for no peer, use ProcNull)",
			dest, c.peers.Len())
	}
	return nil
}

// envelopeTo addresses the session's one envelope, which is good while the lock is held.
func (c *Comm) envelopeTo(dest, tag int, element datatype.Element) *pml.Envelope {
	e := &c.session.outgoing
	e.Context, e.Source, e.Dest, e.Tag, e.Flags = c.context, int32(c.rank), int32(dest), int32(tag), uint16(element)
	return e
}

// startSend needs the lock.
func (c *Comm) startSend(o *operation, data datatype.Data, t *datatype.Type, dest, tag int, mode pml.Mode) {
	if err := c.unusable(); err != nil {
		o.finish(emptyStatus, err)
		return
	}
	o.comm, o.Sending, o.Mode, o.Data, o.typ = c, true, mode, data, t
	o.Envelope, o.Peer = *c.envelopeTo(dest, tag, c.session.elementOf(t)), c.peers.Proc(dest)
	c.session.pml.Send(&o.Request)
}
