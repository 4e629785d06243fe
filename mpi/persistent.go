package mpi

import (
	"sync"

	"github.com/ompi-go/ompi-go/mpierr"
)

// Persistent is an operation whose arguments are given once, and which can be
// started many times, one after another. Its buffers must be left alone from
// each Start until that request is complete.
type Persistent struct {
	comm  *Comm
	mu    sync.Mutex
	start func() Request // nil once freed
	last  Request

	send *partitionedSend // nil unless it comes from PsendInit
	recv *partitionedRecv // likewise for PrecvInit
}

// communicator takes a nil p.
func (p *Persistent) communicator() *Comm {
	if p == nil {
		return nil
	}
	return p.comm
}

// SendInit returns a persistent Send.
func (c *Comm) SendInit(buf Buffer, dest, tag int) (*Persistent, error) {
	return c.sendInit("SendInit", c.Isend, buf, dest, tag)
}

// SsendInit returns a persistent Ssend.
func (c *Comm) SsendInit(buf Buffer, dest, tag int) (*Persistent, error) {
	return c.sendInit("SsendInit", c.Issend, buf, dest, tag)
}

// BsendInit returns a persistent Bsend.
func (c *Comm) BsendInit(buf Buffer, dest, tag int) (*Persistent, error) {
	return c.sendInit("BsendInit", c.Ibsend, buf, dest, tag)
}

// RsendInit returns a persistent Rsend.
func (c *Comm) RsendInit(buf Buffer, dest, tag int) (*Persistent, error) {
	return c.sendInit("RsendInit", c.Irsend, buf, dest, tag)
}

// RecvInit returns a persistent Recv.
func (c *Comm) RecvInit(buf Buffer, source, tag int) (*Persistent, error) {
	if err := c.checkRecv(buf, source, tag); err != nil {
		return nil, c.report("RecvInit", err)
	}
	return &Persistent{comm: c, start: func() Request { return c.Irecv(buf, source, tag) }}, nil
}

func (c *Comm) sendInit(call string, isend func(Buffer, int, int) Request, buf Buffer, dest, tag int) (*Persistent, error) {
	if err := c.checkSend(buf, dest, tag); err != nil {
		return nil, c.report(call, err)
	}
	return &Persistent{comm: c, start: func() Request { return isend(buf, dest, tag) }}, nil
}

// Start starts the operation. The request of the previous Start must be complete.
func (p *Persistent) Start() Request {
	if r := p.recorder(); r != nil {
		if entered := r.Enter(0); entered.Counts() {
			return recorded{r, entered}.request(p.Start())
		}
	}
	if p == nil {
		return (*Comm)(nil).finished("Start", mpierr.New(ErrRequest, "the persistent request is nil"))
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.start == nil {
		return p.comm.finished("Start", mpierr.New(ErrRequest, "the persistent request has been freed"))
	}
	if !p.last.complete() {
		return p.comm.finished("Start", mpierr.New(ErrRequest, "the previous start of this persistent request is not complete"))
	}
	p.last = p.start()
	return p.last
}

// StartAll starts each operation, in order.
func StartAll(ps ...*Persistent) []Request {
	reqs := make([]Request, len(ps))
	for i, p := range ps {
		reqs[i] = p.Start()
	}
	return reqs
}

// Free ends p's use. An operation that is under way still completes. It takes a
// nil p, and may be called again.
func (p *Persistent) Free() error {
	if p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.start != nil {
			p.send.free()
		}
		p.start = nil
	}
	return nil
}
