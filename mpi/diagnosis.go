package mpi

import (
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/internal/diagnose"
)

// What a session tells package diagnose. All that this file does needs the lock.

// diagnostics are what a session keeps for reports alone.
type diagnostics struct {
	channels uint64 // how many Done has made

	contexts atomic.Int64 // those whose end would cancel a wait, or revoke; it needs no lock

	// The last probe that found nothing, and the engine's activity then.
	probe    pml.Envelope
	prober   *Comm
	probedAt uint64
}

// makeChannel is for Done, whose caller may wait where the engine cannot see it.
func (o *operation) makeChannel() {
	o.done = make(chan struct{})
	o.session.diagnostics.channels++
	runtime.Callers(2, o.doneAt[:])
}

// missedProbe notes a probe that found nothing, in case it is part of a loop.
func (c *Comm) missedProbe(envelope pml.Envelope) {
	s := c.session
	s.diagnostics.probe, s.diagnostics.prober, s.diagnostics.probedAt = envelope, c, s.instance.Waits.Activity()
}

func (s *coreSession) Unseen() (activity uint64, waits bool) {
	waits = slices.ContainsFunc(s.operations.all, func(o *operation) bool { return o.done != nil && !o.isAlarm() })
	for f := range s.files {
		waits = waits || len(f.file.Calls()) > 0
	}
	return s.diagnostics.channels + s.instance.Files.Moves(), waits
}

// isAlarm tells the receive that Threads keeps posted, for which nobody waits.
func (o *operation) isAlarm() bool {
	return o.comm != nil && o.comm.context%contextStep == alarmContext
}

func (s *coreSession) Describe(to *diagnose.Snapshot) {
	for c := range s.comms.all {
		to.Comms = append(to.Comms, c.describe())
	}
	for _, o := range s.operations.active() {
		if !o.isAlarm() && !o.isPartition() {
			to.Requests = append(to.Requests, o.describe())
		}
	}
	for f := range s.files {
		for _, call := range f.file.Calls() {
			to.FileCalls = append(to.FileCalls, diagnose.FileCall{Call: "File." + call.Name, Comm: f.comm.describe(), Collective: call.Collective})
		}
	}
	if c := &s.diagnostics; c.prober != nil && c.probedAt == s.instance.Waits.Activity() {
		to.Probe = &diagnose.Probe{Comm: c.prober.describe(), Envelope: c.probe}
	}
	to.Unseen, to.Open = append(to.Unseen, s.unseen.warnings()...), to.Open || s.ok()
	to.Interruptible = to.Interruptible || s.diagnostics.contexts.Load() > 0
}

func (c *Comm) describe() *diagnose.Comm {
	s := c.session
	d := &diagnose.Comm{
		Context: c.context, Name: c.name, Predefined: c == s.world || c == s.self, OfWindow: c.windowOf != 0, File: c.fileName,
		Members: c.members, Peers: c.peers, First: s.instance.Procs.Name(c.firstProc()).Rank, Window: s.instance.Windows.Window(c.context),
	}
	if c.stack != nil {
		d.Collectives = c.stack
	}
	d.Fail = func(err error) {
		if c.stack != nil {
			c.stack.Fail(err)
		}
		s.instance.Windows.Fail(c.context, err)
	}
	return d
}

func (o *operation) describe() *diagnose.Request {
	d := &diagnose.Request{Request: &o.Request, Call: o.call, Owner: o, Watchers: o.watchers}
	if o.comm != nil {
		d.Comm, d.Unbuffered = o.comm.describe(), o.checked != nil && o.checked.unbuffered
		d.Fail = func(err error) { o.session.pml.Cancel(&o.Request, err) }
	}
	if o.slab == nil {
		d.Event = &o.event
	}
	if o.done != nil {
		d.DoneAt = o.doneAt[:]
	}
	if o.details != nil {
		o.details.describe(d)
	}
	return d
}

// operationDetails completes the description of an operation that has several steps.
type operationDetails interface {
	describe(to *diagnose.Request)
}

// describeBy is for a nonblocking operation that has just begun.
func (o *operation) describeBy(details operationDetails) {
	o.details, o.then = details, func(*result) { o.details = nil }
}
