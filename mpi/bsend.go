package mpi

import (
	"cmp"

	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/mpierr"
)

// bufferedSends accounts for the copies that Bsend has made.
type bufferedSends struct {
	bytes int
	err   error // of the first that failed
}

// bsendOverhead is about what a buffered send takes besides its payload.
const bsendOverhead = 512

// Bsend is a Send that never waits: it sends a copy. No buffer needs attaching,
// but past mpi_bsend_limit bytes of copies it fails with ErrBuffer. If sending the
// copy fails, FlushBuffered or Finalize says so. One that nobody has received by
// the end of Finalize is dropped, like any other message.
func (c *Comm) Bsend(buf Buffer, dest, tag int) error {
	return c.report("Bsend", c.bsend(buf, dest, tag))
}

// Ibsend is Bsend with a request, which is complete.
func (c *Comm) Ibsend(buf Buffer, dest, tag int) Request {
	return c.finished("Ibsend", c.bsend(buf, dest, tag))
}

func (c *Comm) bsend(buf Buffer, dest, tag int) error {
	if !c.plain(buf, dest, tag) {
		return c.checkOddSend(buf, dest, tag)
	}
	s, data, peer := c.session, buf.data(), c.peers.Proc(dest)
	s.engine.Lock()
	defer s.engine.Unlock()
	if err := c.unusable(); err != nil || s.pml.TrySend(c.envelopeTo(dest, tag), peer, data) {
		return err
	}
	if err := s.job.Router.Link(peer).Err(); err != nil {
		return err
	}
	cost := data.Len() + bsendOverhead
	if cost > s.job.BsendLimit-s.buffered.bytes {
		return mpierr.New(ErrBuffer, "%d bytes of buffered sends wait for their receives, and %d more would pass mpi_bsend_limit (%d)",
			s.buffered.bytes, cost, s.job.BsendLimit)
	}
	s.buffered.bytes += cost
	o, _ := s.begin(bsendCall)
	o.then = func(r *result) {
		_, err := r.get()
		s.buffered.bytes -= cost
		s.buffered.err = cmp.Or(s.buffered.err, err)
	}
	c.startSend(o, snapshot(data), dest, tag, pml.Standard)
	return nil
}

const bsendCall = "Bsend"

// FlushBuffered waits until the copies that Bsend has made so far are sent, and
// returns the error of the first that could not be.
func (s *Session) FlushBuffered() error {
	if s == nil {
		return mpierr.In("FlushBuffered", errNilSession)
	}
	s.engine.Lock()
	copies := s.bufferedCopies()
	s.engine.Unlock()
	_ = WaitAll(copies...) // each has left its error below

	s.engine.Lock()
	defer s.engine.Unlock()
	return s.buffered.takeError()
}

// IflushBuffered starts a FlushBuffered.
func (s *Session) IflushBuffered() Request {
	if s == nil {
		return (*Comm)(nil).finished("IflushBuffered", errNilSession)
	}
	s.engine.Lock()
	defer s.engine.Unlock()
	return s.join("IflushBuffered", s.bufferedCopies(), func() (Status, error) { return emptyStatus, s.buffered.takeError() })
}

// bufferedCopies needs the lock.
func (s *Session) bufferedCopies() (copies []Request) {
	for _, o := range s.operations.active() {
		if o.call == bsendCall {
			copies = append(copies, o.request())
		}
	}
	return copies
}

func (b *bufferedSends) takeError() (err error) {
	err, b.err = b.err, nil
	return err
}
