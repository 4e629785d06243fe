package mpi

import (
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/progress"
)

// For a binding that keeps requests in tables of its own.

// Immediate reports whether r was complete from the start. Its Wait then takes no lock.
func (Foreign) Immediate(r Request) bool { return r.op == nil }

// Survey is for calls such as MPI_Testsome. It makes progress, and then calls pass with the session's
// lock held. If that reports that it has found nothing complete, the whole counts as a Test that failed.
func (f Foreign) Survey(pass func() bool) bool {
	const polls = 8 // a pass may be long, so it should find all that has arrived
	s := f.session
	s.engine.Lock()
	defer s.engine.Unlock()
	for i := 0; i < polls && s.catchUp(); i++ {
	}
	return pass() || s.test(func() bool { return false })
}

// Pending is for the pass of a Survey.
func (Foreign) Pending(r *Request) bool { return r.pending() }

// Outcome is Wait for the pass of a Survey, and a request that is not pending.
func (Foreign) Outcome(r *Request) (Status, error) { return r.outcome() }

// The following start and await a batch of requests under one hold of the Engine's lock.
// They take only arguments that are right.

// IrecvLocked is [Comm.Irecv].
func (Foreign) IrecvLocked(c *Comm, buf Buffer, source, tag int) Request {
	return c.irecv(buf, source, tag)
}

// IsendLocked is [Comm.Isend], and reports whether the request is Succeeded.
func (Foreign) IsendLocked(c *Comm, buf Buffer, dest, tag int) (Request, bool) {
	s := c.session
	if c.open() && (dest == ProcNull || s.pml.TrySend(c.envelopeTo(dest, tag, s.element(buf)), c.peers.Proc(dest), buf.data())) {
		return succeeded(emptyStatus), true
	}
	o, request := s.begin("Isend")
	c.startSend(o, buf.data(), buf.typ, dest, tag, pml.Standard)
	return request, false
}

// WaitLocked is [Request.Wait].
func (Foreign) WaitLocked(r *Request) (Status, error) {
	if r.pending() {
		r.op.session.wait(*r)
	}
	return r.outcome()
}

// Engine returns the session's, to which the binding may add a source of its own.
func (f Foreign) Engine() *progress.Engine { return f.session.engine }

// Bytes returns the size of the data in a buffer that has no fault.
func (Foreign) Bytes(b Buffer) int { return b.bytes() }

// After has f called with r's error before anybody can see that r is complete, or else at
// once. It may run under the session's lock, so it must make no call on the session.
func (Foreign) After(r Request, f func(error)) {
	if r.op != nil {
		r.op.session.engine.Lock()
		defer r.op.session.engine.Unlock()
	}
	r.after(f)
}
