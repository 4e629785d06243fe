package progress

import (
	"runtime"
	"slices"
	"time"

	"github.com/ompi-go/ompi-go/internal/waits"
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
}

func (s *stack) take() { s.depth = runtime.Callers(3, s.callers[:]) }

func (s *stack) list() []uintptr { return slices.Clone(s.callers[:s.depth]) }

// observer is an Engine as a waits.Observer, which components have no use for.
type observer Engine

func init() { waits.Lent = func(e *Engine) waits.Observer[Event] { return (*observer)(e) } }

// sampler finds the goroutines that wait without parking.
type sampler struct {
	asked  bool
	misses uint64 // polls that ended in Missed

	taken time.Time
	at    uint64 // the engine's Activity then
	event *Event
	stack stack
}

func (e *observer) Activity() uint64 { return e.polls - e.sampler.misses }

func (e *observer) Missed() {
	e.sampler.misses++
	(*Engine)(e).answer(nil)
}

func (e *observer) Ask() { e.sampler.asked = true }

func (e *observer) Answered() bool { return !e.sampler.asked }

func (e *Engine) answer(ev *Event) {
	if s := &e.sampler; s.asked {
		s.asked, s.taken, s.at, s.event = false, time.Now(), (*observer)(e).Activity(), ev
		s.stack.take()
	}
}

func (e *observer) Traces() (traces []waits.Trace[Event]) {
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

func (e *observer) trace(ev *Event, at *stack) waits.Trace[Event] {
	t := waits.Trace[Event]{Event: ev, Callers: at.list()}
	for _, c := range e.conditions {
		if &c.event == ev {
			t.Condition = c.Condition
		}
	}
	return t
}
