package mpi

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/ompi-go/ompi-go/mpierr"
)

const (
	// bsendOverhead is about what a buffered send takes besides its payload.
	bsendOverhead = 512

	// attachedOverhead takes its place in a buffer that C has attached. Programs
	// size that by MPI_BSEND_OVERHEAD, which is no less.
	attachedOverhead = 64

	// A program may learn by another route that its message has been received, and
	// count on its room, before this rank knows. So a full buffer is given some time.
	attachedPatience = time.Second
)

// bsendPool accounts for copies that Bsend has made. A session has one, and a C program
// may give a communicator its own. It is a BsendPool; its other methods need the lock.
type bsendPool struct {
	session *Session
	copies  map[Request]struct{}
	payload int        // of the copies
	shared  *bsendPool // of a communicator's pool, that of its session in C, if any

	attached bool
	size     int // of the attached buffer; negative if it grows as needed
}

func (s *Session) newBsendPool() *bsendPool {
	return &bsendPool{session: s, copies: map[Request]struct{}{}}
}

// bsendPool returns the pool that c's buffered sends go in. It needs the lock.
func (c *Comm) bsendPool() *bsendPool {
	for p := c.buffered; p != nil; p = p.shared {
		if p.attached {
			return p
		}
	}
	return c.session.buffered
}

func (c *Comm) ownBsendPool() *bsendPool {
	c.session.engine.Lock()
	defer c.session.engine.Unlock()
	if c.buffered == nil {
		c.buffered = c.session.newBsendPool()
	}
	return c.buffered
}

// taken returns how much room the copies would take with one more, of n bytes.
func (p *bsendPool) taken(n, overhead int) int { return p.payload + n + (len(p.copies)+1)*overhead }

func (p *bsendPool) pending() []Request { return slices.Collect(maps.Keys(p.copies)) }

// makeRoom returns an error if a copy of n bytes does not fit. It may give up the lock meanwhile.
func (p *bsendPool) makeRoom(n int) error {
	if p.attached && p.size >= 0 {
		return p.makeAttachedRoom(n)
	}
	if limit := p.session.instance.BsendLimit; p.taken(n, bsendOverhead) > limit {
		return mpierr.New(ErrBuffer, "%d bytes of buffered sends wait for their receives, and %d more would pass mpi_bsend_limit (%d)",
			p.payload, n, limit)
	}
	return nil
}

func (p *bsendPool) makeAttachedRoom(n int) error {
	size := p.size
	if p.taken(n, attachedOverhead) <= size {
		return nil
	}
	ctx, stop := context.WithTimeout(context.Background(), attachedPatience)
	defer stop()
	for n+attachedOverhead <= size && p.session.waitAny(ctx, p.pending()...) == nil {
		if p.taken(n, attachedOverhead) <= size {
			return nil
		}
	}
	return mpierr.New(ErrBuffer, "a message of %d bytes does not fit the attached buffer of %d, in which %d wait for their receives",
		n, size, p.payload)
}

// hold counts the copy that o sends, until it is sent.
func (p *bsendPool) hold(o *operation, n int) {
	request := o.request()
	p.copies[request] = struct{}{}
	p.payload += n
	o.then = func(r *result) {
		delete(p.copies, request)
		p.payload -= n
		if _, err := r.get(); err != nil {
			r.look()
			p.session.bsendFailures.add(p, err)
		}
	}
}

func (p *bsendPool) Attach(size int) { p.setBuffer(true, size) }

func (p *bsendPool) Detach() error {
	p.setBuffer(false, 0)
	return p.Flush()
}

func (p *bsendPool) setBuffer(attached bool, size int) {
	p.session.engine.Lock()
	defer p.session.engine.Unlock()
	p.attached, p.size = attached, size
}

func (p *bsendPool) Flush() error {
	s := p.session
	s.engine.Lock()
	copies := p.pending()
	s.engine.Unlock()
	_ = WaitAll(copies...) // each has left its error below

	s.engine.Lock()
	defer s.engine.Unlock()
	return s.bsendFailures.take(p)
}

func (p *bsendPool) Iflush() Request {
	s := p.session
	s.engine.Lock()
	defer s.engine.Unlock()
	return s.join("IflushBuffered", p.pending(), func() (Status, error) { return emptyStatus, s.bsendFailures.take(p) })
}

// bsendFailures holds the first error of each pool since its last flush. It is
// the session's, so that Finalize finds those of pools that nobody has flushed.
type bsendFailures []bsendFailure

type bsendFailure struct {
	pool *bsendPool
	err  error
}

func (fs bsendFailures) index(p *bsendPool) int {
	return slices.IndexFunc(fs, func(f bsendFailure) bool { return f.pool == p })
}

func (fs *bsendFailures) add(p *bsendPool, err error) {
	if i := fs.index(p); i < 0 {
		*fs = append(*fs, bsendFailure{p, err})
	} else if errors.Is((*fs)[i].err, ErrRevoked) {
		(*fs)[i].err = err
	}
}

func (fs *bsendFailures) take(p *bsendPool) (err error) {
	if i := fs.index(p); i >= 0 {
		err = (*fs)[i].err
		*fs = slices.Delete(*fs, i, i+1)
	}
	return err
}

// first is for Finalize, which a copy that Revoke has dropped does not fail.
func (fs bsendFailures) first() error {
	for _, f := range fs {
		if !errors.Is(f.err, ErrRevoked) {
			return f.err
		}
	}
	return nil
}
