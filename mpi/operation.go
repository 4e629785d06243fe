package mpi

import (
	"cmp"
	"slices"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/internal/callsite"
	"github.com/ompi-go/ompi-go/internal/profile"
	"github.com/ompi-go/ompi-go/mpierr"
)

// operation is a call that is under way. Operations are reused; the session's
// lock guards them, and all that this file does needs it.
type operation struct {
	pml.Request       // of a point-to-point call
	comm        *Comm // nil if it is none

	session *Session
	call    string
	running bool
	element datatype.Element // of a receive's buffer
	slab    *slab            // of its Request; nil for a blocking call
	ticket  ticket

	// A blocking call waits for event and reads own. Others have watchers.
	event    progress.Event
	own      result
	watchers []*progress.Event
	done     chan struct{}
	then     func(*result) // called at the end, if set

	index     int // in the pool
	nextSpare *operation
	doneAt    [2]uintptr          // who asked for done
	origin    callsite.Origin     // of a collective
	recorded  *profile.Collective // if it is one, and there is a profile
	details   operationDetails    // nil for most

	typ     *datatype.Type // of a message's buffer
	checked *checkedCall   // nil unless a check is on
}

const spareOperations = 1024

// beginBlocking starts an operation for which the caller will await.
func (s *Session) beginBlocking(call string) *operation {
	o := s.operations.get(s)
	o.call, o.running = call, true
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
	o := s.operations.get(s)
	o.issue(call, s.nextTicket(AnySource, AnyTag, 0))
	return o, o.request()
}

// nextTicket returns a ticket in s.slab for a request that expects the given status.
func (s *Session) nextTicket(source, tag, bytes int) ticket {
	if s.cellsLeft == 0 {
		s.slab, s.cellsLeft = new(slab), cellsPerSlab
	}
	s.cellsLeft--
	return ticket{pairOf(int32(source), int32(tag)), pairOf(int32(bytes), int32(s.cellsLeft))}
}

func (o *operation) issue(call string, t ticket) {
	o.call, o.running, o.slab, o.ticket = call, true, o.session.slab, t
}

func (o *operation) request() Request { return Request{o, o.slab, o.ticket} }

// Complete implements pml.Owner.
func (o *operation) Complete(r *pml.Request) {
	got, want, pool := &r.Status, &o.ticket, &o.session.operations
	if r.Err != nil || r.Sending || o.slab == nil || o.observed() || pool.full() ||
		pairOf(got.Source, got.Tag) != want.sourceAndTag || got.Bytes != want.bytes() || got.Flags != uint16(o.element) {
		o.finishMessage()
		return
	}
	// All that finish does for an Irecv that got what it expected, if nobody waits for it yet.
	o.forget()
	pool.keep(o)
}

func (o *operation) finishMessage() {
	if o.Sending || o.Err != nil && mpierr.ClassOf(o.Err) != ErrTruncate {
		o.finish(emptyStatus, o.Err)
		return
	}
	status, err := statusOf(&o.Status), o.Err
	if o.Status.Flags != uint16(o.element) {
		err = cmp.Or(checkElement(status, o.Status.Flags, o.element), err) // a wider type is why it was too long
	}
	o.finish(status, err)
}

// finish stores the outcome and tells those who wait. A nonblocking operation
// must not be touched after it.
func (o *operation) finish(status Status, err error) {
	if o.own.set(status); err != nil {
		o.own.fail(o.report(err))
	} else if r := o.session.instance.Recorder; r != nil && o.comm != nil {
		r.Completed(&o.Request)
	}
	slab := o.slab
	if o.forget(); slab == nil {
		o.event.Fire()
		return
	}
	if o.own.err != nil {
		o.session.unseen.add(o.own.err)
	}
	slab.store(o.ticket, o.own)
	if o.observed() {
		o.notify(&o.own)
	}
	o.session.operations.put(o)
}

// forget lets go of the caller's memory.
func (o *operation) forget() {
	o.running, o.slab, o.comm, o.Data = false, nil, nil, datatype.Data{}
	o.session.operations.ended++
}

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
	ended  uint64 // how many have finished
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
	return slices.DeleteFunc(slices.Clone(p.all), func(o *operation) bool { return !o.running })
}
