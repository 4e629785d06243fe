package mpi

import (
	"errors"

	"github.com/ompi-go/ompi-go/mpierr"
)

// Revoke makes c useless on all its ranks, so that none goes on waiting for one
// that has changed its plans. One rank's call is enough, and it waits for nobody.
//
// Operations on c then fail with ErrRevoked, pending ones too unless their
// message has been matched, and messages that were not received are dropped. Agree,
// Shrink and the calls that involve no other rank still work. Windows made from c
// are revoked with it, and can only be freed. Communicators made from c, and their
// windows, are not affected.
func (c *Comm) Revoke() error {
	return c.report("Revoke", c.locally(c.revoke))
}

// revoke needs the lock.
func (c *Comm) revoke() {
	if s := c.session; c == s.self { // every rank's has the same context
		s.revoke(c.context, mpierr.New(ErrRevoked, "this rank called Revoke on Self"))
		s.instance.AbandonContext(c.context)
		s.instance.DiscardUnwanted()
	} else {
		s.instance.Failures.Revoke(c.baseContext())
	}
}

// locally is update for a call that works on a revoked communicator too.
func (c *Comm) locally(f func()) error {
	if c == nil {
		return errNilComm
	}
	c.session.engine.Lock()
	defer c.session.engine.Unlock()
	if err := c.ended(); err != nil {
		return err
	}
	f()
	return nil
}

// ended is unusable, but for a revocation. It needs the lock.
func (c *Comm) ended() error {
	if err := c.unusable(); err != nil && !errors.Is(err, ErrRevoked) {
		return err
	}
	return nil
}

// baseContext returns the context by which c is revoked, which it shares with its shadow.
func (c *Comm) baseContext() uint64 { return c.context &^ contextsPerComm }

// revocation returns the error of c if it has been revoked, which may happen
// before this rank has made it. It needs the lock.
func (c *Comm) revocation() error { return c.session.instance.Failures.Revoked(c.baseContext()) }

// revoke needs the lock.
func (s *Session) revoke(context uint64, err error) {
	for _, p := range s.comms {
		if c := p.Value(); c != nil && (c.baseContext() == context || c.windowOf == context) && c.ok() {
			if c.setErr(err); c.stack != nil {
				c.stack.Fail(err)
			}
			s.instance.Windows.Fail(c.context, err)
		}
	}
	s.instance.Collectives.Fail(context, err) // it may have been freed meanwhile
	for _, o := range s.operations.active() {
		if o.comm != nil && o.comm.baseContext() == context {
			s.pml.Cancel(&o.Request, err)
		}
	}
	s.instance.DiscardUnwanted()
}
