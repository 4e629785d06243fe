package mpi

import (
	"errors"
	"slices"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/mpierr"
)

// operation is a call that is under way. Operations are reused; the session's
// lock guards them, and all that this file does needs it.
type operation struct {
	pml.Request       // of a point-to-point call
	comm        *Comm // nil if it is none

	session *Session
	call    string
	result  *result // where the outcome goes; nil once it is there

	// A blocking call waits for event and reads own. Others have watchers.
	event    progress.Event
	own      result
	watchers []*progress.Event
	done     chan struct{}
	then     func(*result) // called at the end, if set

	index     int // in the pool
	nextSpare *operation
}

// result is the outcome of an operation. The one that a Request points to is
// never reused, and never changes once it is no longer pending.
type result struct {
	source, tag int32
	bytes       int // or pending
	err         *Error
}

const (
	pending = -1

	resultsPerSlab  = 256
	spareOperations = 1024
)

func (r *result) pending() bool { return r.bytes == pending }

func (r *result) get() (Status, error) {
	status := Status{Source: int(r.source), Tag: int(r.tag), Bytes: r.bytes}
	if r.err != nil {
		return status, r.err
	}
	return status, nil
}

func (r *result) set(status Status) {
	r.source, r.tag, r.bytes = int32(status.Source), int32(status.Tag), status.Bytes
}

func (r *result) fail(reported error) { r.err, _ = errors.AsType[*Error](reported) }

// beginBlocking starts an operation for which the caller will await.
func (s *Session) beginBlocking(call string) *operation {
	o := s.operations.get(s)
	o.call, o.result, o.own = call, &o.own, result{bytes: pending}
	o.event.Reset()
	return o
}

// await ends a blocking operation.
func (o *operation) await() (Status, error) {
	s := o.session
	s.engine.Wait(&o.event)
	s.operations.put(o)
	return o.own.get()
}

// begin starts a nonblocking operation, which something must then finish.
func (s *Session) begin(call string) (*operation, Request) {
	if s.resultsLeft == 0 {
		s.results, s.resultsLeft = new([resultsPerSlab]result), resultsPerSlab
	}
	s.resultsLeft--
	r := &s.results[uint8(s.resultsLeft)]
	o := s.operations.get(s)
	r.bytes = pending
	o.call, o.result = call, r
	return o, Request{o, r}
}

// Complete implements pml.Owner.
func (o *operation) Complete(r *pml.Request) {
	switch result, pool := o.result, &o.session.operations; {
	case r.Sending || r.Err != nil && mpierr.ClassOf(r.Err) != ErrTruncate:
		o.finish(emptyStatus, r.Err)
	case r.Err != nil || result == &o.own || o.observed() || pool.full():
		o.finish(statusOf(&r.Status), r.Err)
	default: // what finish does for an Irecv that nobody waits for yet
		result.source, result.tag, result.bytes = r.Status.Source, r.Status.Tag, r.Status.Bytes
		o.forget()
		pool.keep(o)
	}
}

// finish stores the outcome and tells those who wait. A nonblocking operation
// must not be touched after it.
func (o *operation) finish(status Status, err error) {
	r := o.result
	if r.set(status); err != nil {
		r.fail(o.report(err))
	}
	o.forget()
	if r == &o.own {
		o.event.Fire()
		return
	}
	if o.observed() {
		o.notify(r)
	}
	o.session.operations.put(o)
}

// forget lets go of the caller's memory.
func (o *operation) forget() { o.result, o.comm, o.Data = nil, nil, datatype.Data{} }

func (o *operation) observed() bool { return len(o.watchers) > 0 || o.done != nil || o.then != nil }

func (o *operation) notify(r *result) {
	if o.then != nil {
		o.then(r)
	}
	for _, watcher := range o.watchers {
		watcher.Fire()
	}
	if o.done != nil {
		close(o.done)
	}
	clear(o.watchers)
	o.watchers, o.done, o.then = o.watchers[:0], nil, nil
}

func (o *operation) unwatch(event *progress.Event) {
	o.watchers = slices.DeleteFunc(o.watchers, func(other *progress.Event) bool { return other == event })
}

// operationPool knows every operation of a session.
type operationPool struct {
	all    []*operation
	spare  *operation
	spares int
}

func (p *operationPool) get(s *Session) *operation {
	if p.spare == nil {
		p.add(s)
	}
	o := p.spare
	p.spare = o.nextSpare
	p.spares--
	return o
}

func (p *operationPool) full() bool { return p.spares == spareOperations }

func (p *operationPool) keep(o *operation) {
	o.nextSpare, p.spare = p.spare, o
	p.spares++
}

//go:noinline
func (p *operationPool) add(s *Session) {
	o := &operation{session: s, index: len(p.all)}
	o.Owner = o
	p.all = append(p.all, o)
	p.keep(o)
}

func (p *operationPool) put(o *operation) {
	if !p.full() {
		p.keep(o)
		return
	}
	last := len(p.all) - 1
	p.all[o.index], p.all[last].index = p.all[last], o.index
	p.all[last] = nil
	p.all = p.all[:last]
}

// active returns the operations that have not finished.
func (p *operationPool) active() []*operation {
	return slices.DeleteFunc(slices.Clone(p.all), func(o *operation) bool { return o.result == nil })
}
