package mpi

import (
	"cmp"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/internal/base/collective"
	"github.com/ompi-go/ompi-go/internal/diagnose"
)

// IsendValue starts a SendValue. It sends a copy, so v may change at once.
func IsendValue[T any](c *Comm, v T, dest, tag int) Request {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	const call = "IsendValue"
	if err := c.checkSend(Buffer{}, dest, tag); err != nil {
		return c.finished(call, err)
	}
	message, err := encode(c, nil, &v)
	if err != nil {
		return c.finished(call, err)
	}
	return c.isend(Slice(message), dest, tag, pml.Standard, call)
}

// IrecvValue starts a RecvValue into *v, which must be left alone until the request
// is complete. If that fails, or source is ProcNull, *v stays as it was.
func IrecvValue[T any](c *Comm, v *T, source, tag int) Request {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	return irecvValue(c, v, source, tag, "IrecvValue")
}

func irecvValue[T any](c *Comm, v *T, source, tag int, call string) Request {
	err := c.checkRecv(Buffer{}, source, tag)
	if err == nil && v == nil {
		err = errNilResult
	}
	if err != nil {
		return c.finished(call, err)
	}
	if source == ProcNull {
		return c.Irecv(Buffer{}, source, tag)
	}
	s := c.session
	s.engine.Lock()
	defer s.engine.Unlock()
	if err := c.unusable(); err != nil {
		return c.finished(call, err)
	}
	o, request := s.begin(call)
	r := &valueReceive{request: request, op: o, store: func(message []byte, source int) error { return decodeInto(c, v, message, source) }}
	o.Owner, o.then = r, func(*result) { o.Owner, o.Message = o, nil }
	c.startRecv(o, Buffer{}, source, tag, pml.MatchedProbe)
	return request
}

// SendrecvValue is a SendValue and a RecvValue at the same time, so that ranks in a
// ring cannot block each other.
func SendrecvValue[T any](c *Comm, v T, dest, sendTag, source, recvTag int) (got T, _ Status, _ error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	const call = "SendrecvValue"
	if err := cmp.Or(c.checkSend(Buffer{}, dest, sendTag), c.checkRecv(Buffer{}, source, recvTag), c.usable()); err != nil {
		return got, emptyStatus, c.report(call, err)
	}
	message, err := encode(c, nil, &v)
	if err != nil {
		return got, emptyStatus, c.report(call, err)
	}
	receiving := irecvValue(c, &got, source, recvTag, call)
	if _, err = c.isend(Slice(message), dest, sendTag, pml.Standard, call).Wait(); err != nil {
		_ = receiving.Cancel() // the message that it waits for may never be sent either
	}
	status, recvErr := receiving.Wait()
	return got, status, c.report(call, cmp.Or(err, recvErr))
}

// valueReceive owns the PML's request of an IrecvValue, which is first a matched
// probe, and then the receive of what that has found. It needs the lock.
type valueReceive struct {
	request Request
	op      *operation
	message []byte
	store   func(message []byte, source int) error
}

// Complete implements pml.Owner.
func (r *valueReceive) Complete(*pml.Request) { r.op.session.engine.Defer(r) }

// Run takes the next step. It implements progress.Task.
func (r *valueReceive) Run() {
	if !r.request.pending() { // the session has ended
		return
	}
	o, status := r.op, statusOf(&r.op.Status)
	switch {
	case o.Mode == pml.Matched && r.message == nil:
		o.finish(status, noValueFrom(status.Source))
	case o.Err != nil:
		o.finish(emptyStatus, o.Err)
	case o.Mode == pml.Matched:
		o.finishByDecoding(len(r.message), status, func() error { return r.store(r.message, status.Source) })
	default:
		if status.Bytes <= maxValueBytes {
			r.message = make([]byte, status.Bytes)
		}
		o.Envelope, o.Peer, o.Mode, o.Data = o.Status.Envelope, o.Status.Peer, pml.Matched, datatype.Bytes(r.message)
		o.session.pml.Recv(&o.Request)
	}
}

// task makes a progress.Task of a function.
type task func()

func (t task) Run() { t() }

// finishByDecoding ends o with the result of decode, which runs outside the lock
// unless it has few bytes to read. It needs the lock.
func (o *operation) finishByDecoding(bytes int, status Status, decode func() error) {
	const few = 4 << 10
	if bytes <= few {
		o.finish(status, decode())
		return
	}
	engine, request := o.session.engine, o.request()
	engine.Go(task(func() {
		engine.Unlock()
		err := decode()
		if engine.Lock(); request.pending() {
			o.finish(status, err)
		}
	}))
}

// IbcastValue starts a BcastValue of the root's *v into that of the others.
//
// This and the other nonblocking collectives on values have copied what they send
// when they return. They store their result when the request completes without an
// error, and until then the pointer's target must be left alone.
func IbcastValue[T any](c *Comm, v *T, root int) Request {
	return c.startValues("IbcastValue", bcastValue(c, v, root))
}

// IgatherValue starts a GatherValue into the root's *all. The others may give nil.
func IgatherValue[T any](c *Comm, v T, all *[]T, root int) Request {
	return c.startValues("IgatherValue", gatherValue(c, v, all, root))
}

// IallgatherValue starts an AllgatherValue into *all.
func IallgatherValue[T any](c *Comm, v T, all *[]T) Request {
	return c.startValues("IallgatherValue", allgatherValue(c, v, all))
}

// IscatterValue starts a ScatterValue into *v.
func IscatterValue[T any](c *Comm, vs []T, v *T, root int) Request {
	return c.startValues("IscatterValue", scatterValue(c, vs, v, root))
}

// IalltoallValue starts an AlltoallValue into *all.
func IalltoallValue[T any](c *Comm, vs []T, all *[]T) Request {
	return c.startValues("IalltoallValue", alltoallValue(c, vs, all))
}

// valueRun takes a valueExchange through its steps in the background. Other collectives
// may start between them, so the second is a Series, whose place in the order is fixed at once.
type valueRun struct {
	*valueExchange
	request Request
	op      *operation
	second  *collective.Series // nil once it has started
	release func()
}

func (c *Comm) startValues(call string, x *valueExchange) Request {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	if x.headers.refusal != nil {
		return c.finished(call, c.blame(x.headers.refusal))
	}
	c.lockCollective()
	defer c.unlockCollective(nil) //nolint:errcheck // an overlap fails the request too
	if err := c.unusable(); err != nil {
		return c.finished(call, err)
	}
	stack := c.collectives()
	r := &valueRun{valueExchange: x, second: stack.NewSeries(nil), release: stack.Hold()}
	r.op, r.request = c.session.begin(call)
	c.session.instance.Sites.Note(&r.op.origin)
	r.op.describeBy(r)
	stack.Start(&x.headers.Args, r)
	return r.request
}

// CollectiveDone implements collective.Owner.
func (r *valueRun) CollectiveDone(err error) {
	r.comm.session.engine.Defer(task(func() { r.next(err) }))
}

func (r *valueRun) next(err error) {
	switch second := r.second; {
	case !r.request.pending(): // the session has ended
		r.release()
	case second != nil:
		r.second = nil
		r.readHeaders(err)
		a := r.messages()
		a.Join()
		second.Start(&a.Args, r)
	default:
		r.release()
		r.op.finishByDecoding(len(r.recv), emptyStatus, func() error { return r.finish(err) })
	}
}

func (r *valueRun) describe(to *diagnose.Request) { to.Owner = r }
