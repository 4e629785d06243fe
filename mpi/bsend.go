package mpi

import (
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Bsend is a Send that never waits: it sends a copy. No buffer needs attaching,
// but past mpi_bsend_limit bytes of copies it fails with ErrBuffer. If sending the
// copy fails, FlushBuffered says so, or Finalize unless Revoke was the cause. One
// that nobody has received by the end of Finalize is dropped, like any other message.
func (c *Comm) Bsend(buf Buffer, dest, tag int) error {
	return c.report("Bsend", c.bsend(buf, dest, tag))
}

// Ibsend is Bsend with a request, which is complete.
func (c *Comm) Ibsend(buf Buffer, dest, tag int) Request {
	return c.finished("Ibsend", c.bsend(buf, dest, tag))
}

func (c *Comm) bsend(buf Buffer, dest, tag int) error {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(buf.bytes()))
	}
	if !c.plain(buf, dest, tag) {
		return c.checkOddSend(buf, dest, tag)
	}
	s, data, peer := c.session, buf.data(), c.peers.Proc(dest)
	s.engine.Lock()
	defer s.engine.Unlock()
	if err := c.unusable(); err != nil || s.pml.TrySend(c.envelopeTo(dest, tag, s.element(buf)), peer, data) {
		return err
	}
	if err := s.instance.Router.Link(peer).Err(); err != nil {
		return err
	}
	pool := c.bsendPool()
	if err := pool.makeRoom(data.Len()); err != nil {
		return err
	}
	o, _ := s.begin("Bsend")
	pool.hold(o, data.Len())
	c.startSend(o, snapshot(data), buf.typ, dest, tag, pml.Standard)
	return nil
}

// FlushBuffered waits until the copies that Bsend has made so far are sent, and
// returns the error of the first that could not be.
func (s *Session) FlushBuffered() error {
	if r := s.World().recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	if s == nil {
		return mpierr.In("FlushBuffered", errNilSession)
	}
	return s.buffered.Flush()
}

// IflushBuffered starts a FlushBuffered.
func (s *Session) IflushBuffered() Request {
	if s == nil {
		return (*Comm)(nil).finished("IflushBuffered", errNilSession)
	}
	return s.buffered.Iflush()
}
