package mpi

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/ompi-go/ompi-go/internal/core/ranks"
	"github.com/ompi-go/ompi-go/mpierr"
)

const (
	maxThreads = 1 << 16

	// alarmContext marks the context in which the processes of a call of Threads
	// tell each other that a body has failed.
	alarmContext = 1
)

// Threads calls body on n goroutines, each of which is a rank of one new
// communicator, and returns when they are done. All ranks of c call it, each
// with its own n. The new ranks are numbered by their rank in c and then by
// goroutine. Their communicators, and those made from them, end with the call.
//
// If a body returns an error, the calls that the others make on those
// communicators fail with ErrProcAborted, on all processes, so that nobody waits
// for it. Threads returns the errors of its own goroutines, and passes a panic on.
func (c *Comm) Threads(n int, body func(tc *Comm) error) error {
	t, comms, err := c.newThreadTeam(n, body)
	if err != nil {
		return c.report("Threads", err)
	}
	var bodies sync.WaitGroup
	for _, tc := range comms {
		bodies.Go(func() { t.run(tc, body) })
	}
	bodies.Wait()
	t.end()
	if t.panicked != nil {
		panic(t.panicked)
	}
	return c.report("Threads", errors.Join(t.errs...))
}

// threadTeam is one process's part in a call of Threads. The instance's lock guards it.
type threadTeam struct {
	alarms *Comm   // among the callers of Threads
	alarm  Request // the receive of one
	comms  map[*Comm]struct{}

	cause    error // why the communicators have been aborted
	errs     []error
	panicked error
}

// newThreadTeam returns a communicator for each of the caller's n goroutines.
func (c *Comm) newThreadTeam(n int, body func(*Comm) error) (*threadTeam, []*Comm, error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	defer c.beginSteps().endSteps()
	if err := c.needIntra(); err != nil {
		return nil, nil, err
	}
	var fault error
	if body == nil {
		fault = mpierr.New(ErrArg, "the body is nil")
	} else if n < 1 || n > maxThreads {
		fault = mpierr.New(ErrArg, "a rank can have from 1 to %d goroutines, not %d", maxThreads, n)
	}
	records, err := c.gatherRecords(splitRecord{Key: n}, fault)
	if err != nil {
		return nil, nil, err
	}
	members, first := c.threadMembers(records)

	s, context := c.session, records[0].Context
	t, comms := &threadTeam{comms: map[*Comm]struct{}{}}, make([]*Comm, n)
	s.engine.Lock()
	// A context of another rank's, so that Revoke in a body silences no alarm.
	t.alarms = s.newComm("", records[len(records)-1].Context+alarmContext, c.rank, c.members)
	for i := range comms {
		comms[i] = s.newComm("", context, first+i, members)
		t.adopt(comms[i])
	}
	s.engine.Unlock()
	t.listen()
	return t, comms, nil
}

// threadMembers returns the goroutines of all ranks, and the index of this rank's first.
func (c *Comm) threadMembers(records []splitRecord) (_ ranks.List, first int) {
	var members []ranks.Member
	threads := map[int]int{} // by process
	for rank, r := range records {
		if rank == c.rank {
			first = len(members)
		}
		for proc, end := c.members.Proc(rank), len(members)+min(r.Key, maxThreads); len(members) < end; {
			threads[proc]++
			members = append(members, ranks.Member{Proc: proc, Thread: threads[proc]})
		}
	}
	return ranks.OfMembers(members), first
}

// adopt makes c end with t, which may be nil. It needs the lock.
func (t *threadTeam) adopt(c *Comm) {
	if t != nil {
		t.comms[c], c.team = struct{}{}, t
		c.setErr(cmp.Or(t.cause, c.err()))
	}
}

// forget is for a communicator that has been freed. It needs the lock.
func (t *threadTeam) forget(c *Comm) {
	if t != nil {
		delete(t.comms, c)
	}
}

func (t *threadTeam) listen() {
	var culprit int
	engine := t.alarms.session.engine
	t.alarm = t.alarms.Irecv(Ptr(&culprit), AnySource, 0)
	engine.Lock()
	defer engine.Unlock()
	t.alarm.after(func(err error) {
		if err == nil {
			engine.Post(func() { t.abort(culprit) })
		}
	})
}

func (t *threadTeam) run(tc *Comm, body func(*Comm) error) {
	err := errors.New("it called runtime.Goexit")
	defer func() {
		var panicked error
		if p := recover(); p != nil {
			panicked = fmt.Errorf("rank %d of Threads panicked: %v\n\n%s", tc.rank, p, debug.Stack())
			err = panicked
		}
		if err != nil && t.fail(tc.rank, err, panicked) {
			t.raiseAlarm(tc.rank)
		}
	}()
	err = body(tc)
}

// fail records a body's error, and reports whether that aborted the communicators.
func (t *threadTeam) fail(rank int, err, panicked error) bool {
	engine := t.alarms.session.engine
	engine.Lock()
	defer engine.Unlock()
	if t.panicked == nil {
		t.panicked = panicked
	}
	if echo := t.cause != nil && errors.Is(err, errors.Unwrap(t.cause)); !echo || len(t.errs) == 0 {
		t.errs = append(t.errs, fmt.Errorf("rank %d: %w", rank, err))
	}
	return t.abort(rank)
}

func (t *threadTeam) raiseAlarm(culprit int) {
	for rank := range t.alarms.Size() {
		if rank != t.alarms.rank {
			t.alarms.Isend(Ptr(&culprit), rank, 0)
		}
	}
}

// abort fails what is under way on the communicators, unless that has been done. It needs the lock.
func (t *threadTeam) abort(culprit int) bool {
	s := t.alarms.session
	if t.cause != nil || !s.ok() {
		return false
	}
	t.cause = mpierr.New(ErrProcAborted, "the body of rank %d of Threads has failed", culprit)
	for c := range t.comms {
		if c.setErr(t.cause); c.stack != nil {
			c.stack.Fail(t.cause)
		}
		s.instance.AbandonContext(c.context)
	}
	others := func(o *operation) bool { return o.comm == nil || o.comm.team != t }
	for _, o := range slices.DeleteFunc(s.operations.active(), others) {
		s.pml.Cancel(&o.Request, t.cause)
	}
	s.instance.AbandonContext(t.alarms.context)
	s.instance.DiscardUnwanted()
	s.instance.Failures.Review()
	s.engine.Nudge() // a root may be asleep at a port
	return true
}

func (t *threadTeam) end() {
	_ = t.alarm.Cancel() // a receive can always be canceled
	engine := t.alarms.session.engine
	engine.Lock()
	defer engine.Unlock()
	for c := range t.comms {
		c.retire()
	}
	// The ties of alarms would keep another job from ending. To retire it would not do: its context may be an agreement's.
	t.alarms.session.instance.Failures.Untie(t.alarms.ties)
	t.alarms.ties = nil
}
