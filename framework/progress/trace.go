package progress

import (
	"runtime"
	"slices"
	"time"
)

// traceDepth reaches the application from the deepest wait in the library.
const traceDepth = 24

// pollGap is the longest pause between two polls that still counts as a loop.
const pollGap = 2 * time.Second

// stack is where a goroutine was. It is taken only by one that is about to
// sleep, or that has been asked.
type stack struct {
	callers [traceDepth]uintptr
	depth   int
	foreign uintptr
}

func (s *stack) take(foreign func() uintptr) {
	if s.depth = runtime.Callers(3, s.callers[:]); foreign != nil {
		s.foreign = foreign()
	}
}

func (s *stack) list() []uintptr { return slices.Clone(s.callers[:s.depth]) }

// Observer looks at an engine's waiters: who waits, where, and for how long. Only
// the engine's owner has it. Its methods need the lock.
type Observer Engine

// Trace describes a goroutine that waits, for a report.
type Trace struct {
	Event     *Event    // nil if it tests in a loop of its own
	Condition Condition // what Event stands for, if it is in WaitUntil
	Callers   []uintptr // as from runtime.Callers
	Foreign   uintptr   // what the function of NoteCallers returned on that goroutine
}

// NoteCallers has each Trace tell of a caller that Go's stack does not show.
func (e *Observer) NoteCallers(foreign func() uintptr) { e.sampler.foreign = foreign }

// sampler finds the goroutines that wait without parking.
type sampler struct {
	foreign func() uintptr

	asked  bool
	misses uint64 // polls that ended in Missed

	taken time.Time
	at    uint64 // the engine's Activity then
	event *Event
	stack stack
}

// Activity returns a number that changes when the application begins a wait, or polls with success.
func (e *Observer) Activity() uint64 { return e.polls - e.sampler.misses }

// Missed says that the caller has polled once, and lacks what it polled for.
func (e *Observer) Missed() {
	e.sampler.misses++
	(*Engine)(e).answer(nil)
}

// Ask has the next goroutine that spins or misses leave its Trace.
func (e *Observer) Ask() { e.sampler.asked = true }

// Answered reports whether one has done so since Ask.
func (e *Observer) Answered() bool { return !e.sampler.asked }

func (e *Engine) answer(ev *Event) {
	if s := &e.sampler; s.asked {
		s.asked, s.taken, s.at, s.event = false, time.Now(), (*Observer)(e).Activity(), ev
		s.stack.take(s.foreign)
	}
}

// Traces returns the goroutines that are parked, and the last that answered Ask
// unless there has been activity since.
func (e *Observer) Traces() (traces []Trace) {
	for w := e.parked.first; w != nil; w = w.next {
		traces = append(traces, e.trace(w.event, &w.stack))
	}
	s := &e.sampler
	spins := s.event != nil && e.driving && !s.event.fired && s.event.waiter == nil
	polls := s.event == nil && time.Since(s.taken) < pollGap
	if s.at == e.Activity() && (spins || polls) {
		traces = append(traces, e.trace(s.event, &s.stack))
	}
	return traces
}

func (e *Observer) trace(ev *Event, at *stack) Trace {
	t := Trace{Event: ev, Callers: at.list(), Foreign: at.foreign}
	for _, c := range e.conditions {
		if &c.event == ev {
			t.Condition = c.Condition
		}
	}
	return t
}
