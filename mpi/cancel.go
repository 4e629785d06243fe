package mpi

import (
	"context"
	"errors"

	"github.com/ompi-go/ompi-go/mpierr"
)

// WaitOrCancel is Wait, but cancels a send or a receive if ctx ends first. If that
// takes effect, the error has the class ErrCanceled and wraps the context's. A message
// that has been matched completes as it would have. Either way the buffer is free afterwards.
//
// An operation that cannot be canceled stays pending, as with WaitContext. To give
// up a collective, use [Comm.RevokeOn].
func (r Request) WaitOrCancel(ctx context.Context) (Status, error) {
	if rec := r.recorder(); rec != nil {
		defer rec.Leave(rec.Enter(0))
	}
	status, err := r.WaitContext(ctx)
	if !errors.Is(err, ErrPending) || r.op == nil {
		return status, err
	}
	s := r.op.session
	s.engine.Lock()
	defer s.engine.Unlock()
	if r.pending() && r.op.comm == nil {
		return status, err
	}
	if r.pending() && s.ok() {
		s.pml.Cancel(&r.op.Request, mpierr.New(ErrCanceled, "%w", ctx.Err()))
	}
	s.wait(r)
	return r.outcome()
}

// RevokeOn revokes c when ctx ends, unless stop has been called. That is how a
// collective is canceled, since no rank can leave one alone: the calls on c fail with
// ErrRevoked on all its ranks. A revoked communicator stays so, so give it a Dup.
//
// Like that of [context.AfterFunc], stop reports whether it came in time.
func (c *Comm) RevokeOn(ctx context.Context) (stop func() bool) {
	if ctx == nil {
		ctx = context.Background()
	}
	if c == nil || ctx.Done() == nil {
		return context.AfterFunc(ctx, func() {})
	}
	watched := &c.session.diagnostics.contexts
	watched.Add(1)
	cancel := context.AfterFunc(ctx, func() {
		_ = c.locally(c.revoke) // it fails only if c has ended
		watched.Add(-1)
	})
	return func() bool {
		stopped := cancel()
		if stopped {
			watched.Add(-1)
		}
		return stopped
	}
}
