package mpi

import (
	"context"

	"github.com/ompi-go/ompi-go/mpierr"
)

// Request stands for a nonblocking operation, which advances whether or not
// anybody waits for it. Every copy of a Request gives the same result, to any
// goroutine, however often it is asked; there is nothing to free. A call that
// could not start returns one that is complete with its error. The zero Request
// is complete. Finalize warns of one that has failed if nobody has asked for its result.
//
// The buffers of the operation are the library's until it is complete.
type Request struct {
	op     *operation // nil if it was complete from the start; someone else's once it is complete
	slab   *slab      // nil in the zero Request
	ticket ticket
}

// noSurprises is the slab of all that was done at once. It is never written.
var noSurprises slab

// succeeded returns a Request that is complete, with a status of no bytes.
func succeeded(status Status) Request {
	return Request{slab: &noSurprises, ticket: ticket{sourceAndTag: pairOf(int32(status.Source), int32(status.Tag))}}
}

// finished returns a Request that is complete, with err unless that is nil.
// It takes a nil c.
func (c *Comm) finished(call string, err error) Request {
	if err == nil {
		return succeeded(emptyStatus)
	}
	only := cell{used: true}
	only.set(emptyStatus)
	only.fail(c.report(call, err))
	if c != nil {
		c.session.unseen.add(only.err)
	}
	return Request{slab: &slab{[]cell{only}}}
}

// outcome returns the result of a complete request. Like pending, it needs the
// lock of r's session, if it has one.
func (r Request) outcome() (Status, error) {
	if r.slab == nil {
		return emptyStatus, nil
	}
	if r.slab.cells == nil {
		expected := r.ticket.expected()
		return expected.get()
	}
	if r.slab.cells[r.ticket.cell()].checked != nil {
		r.collect()
	}
	result := r.slab.load(r.ticket)
	result.look()
	return result.get()
}

func (r Request) pending() bool {
	return r.op != nil && r.op.slab == r.slab && r.op.ticket.bytesAndCell == r.ticket.bytesAndCell
}

// Wait returns when the operation is complete.
func (r Request) Wait() (Status, error) {
	if rec := r.recorder(); rec != nil {
		if entered := rec.Enter(0); entered.Counts() {
			return recorded{rec, entered}.status(r.Wait())
		}
	}
	if r.op == nil {
		return r.outcome()
	}
	s := r.op.session
	s.engine.Lock()
	for r.pending() && s.engine.Spin() {
	}
	if r.pending() {
		s.sleepOn(r)
	}
	status, err := r.outcome()
	s.engine.Unlock()
	return status, err
}

// WaitContext is Wait until ctx ends. Then the operation stays pending, and the
// error has the class ErrPending and wraps the context's.
func (r Request) WaitContext(ctx context.Context) (Status, error) {
	if rec := r.recorder(); rec != nil {
		defer rec.Leave(rec.Enter(0))
	}
	if r.op != nil {
		s := r.op.session
		if ctx == nil {
			return emptyStatus, s.report("WaitContext", errNilContext)
		}
		s.engine.Lock()
		defer s.engine.Unlock()
		if r.pending() {
			if err := s.waitAny(ctx, r); err != nil {
				return emptyStatus, s.report("WaitContext", mpierr.New(ErrPending, "%w", err))
			}
		}
	}
	return r.outcome()
}

var errNilContext = mpierr.New(ErrArg, "the context is nil; for no deadline, use context.Background()")

// Test reports whether the operation is complete, and if so its result.
func (r Request) Test() (Status, bool, error) {
	if rec := r.recorder(); rec != nil {
		defer rec.Leave(rec.Enter(0))
	}
	if r.op != nil {
		s := r.op.session
		s.engine.Lock()
		defer s.engine.Unlock()
		if !s.test(func() bool { return !r.pending() }) {
			return emptyStatus, false, nil
		}
	}
	status, err := r.outcome()
	return status, true, err
}

// complete is Test without a look at the result.
func (r Request) complete() bool {
	if r.op == nil {
		return true
	}
	s := r.op.session
	s.engine.Lock()
	defer s.engine.Unlock()
	return s.test(func() bool { return !r.pending() })
}

// closed is the Done channel of every complete request.
var closed = func() chan struct{} {
	c := make(chan struct{})
	close(c)
	return c
}()

// Done returns a channel that is closed when the operation is complete.
func (r Request) Done() <-chan struct{} {
	if r.op == nil {
		return closed
	}
	s := r.op.session
	s.engine.Lock()
	defer s.engine.Unlock()
	if !r.pending() {
		return closed
	}
	if r.op.done == nil {
		r.op.makeChannel()
	}
	return r.op.done
}

// Cancel asks for a send or a receive to be given up, and does not wait. If that
// happens the request completes with ErrCanceled; if its message has been
// matched or is on its way, it completes as it would have.
func (r Request) Cancel() error {
	if r.op == nil {
		return nil
	}
	s := r.op.session
	s.engine.Lock()
	defer s.engine.Unlock()
	switch {
	case !r.pending() || !s.ok():
	case r.op.comm == nil:
		return s.report("Cancel", mpierr.New(ErrRequest, "only sends and receives can be canceled, not %s", r.op.call))
	default:
		s.pml.Cancel(&r.op.Request, ErrCanceled)
	}
	return nil
}
