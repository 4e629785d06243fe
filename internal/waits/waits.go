// Package waits is the part of a progress.Engine that only a session may use, and
// that is therefore not exported there: who waits, where, and for how long.
//
// Package progress imports this one, so its types appear here as type parameters.
package waits

import "time"

// Trace describes a goroutine that waits, for a report.
type Trace[Event any] struct {
	Event     *Event                    // nil if it tests in a loop of its own
	Condition interface{ Holds() bool } // what Event stands for, if it is in WaitUntil
	Callers   []uintptr                 // as from runtime.Callers
}

// Observer looks at an engine's waiters. Its methods need the engine's lock.
type Observer[Event any] interface {
	// Activity returns a number that changes when the application begins a wait, or
	// polls with success.
	Activity() uint64

	// Missed says that the caller has polled once, and lacks what it polled for.
	Missed()

	// Ask has the next goroutine that spins or misses leave its Trace.
	Ask()

	// Answered reports whether one has done so since Ask.
	Answered() bool

	// Traces returns the goroutines that are parked, and the last that answered Ask
	// unless there has been activity since.
	Traces() []Trace[Event]

	// Waited returns for how long goroutines have waited with nothing moving, the
	// present wait included. Waits that overlap count once, and the first few
	// hundred polls of each are not timed.
	Waited() time.Duration
}

// Lent is the Of of package progress, which sets it once as it is initialized.
var Lent any

// Of returns the Observer of a progress.Engine.
func Of[Event, Engine any](e *Engine) Observer[Event] {
	return Lent.(func(*Engine) Observer[Event])(e) //nolint:errcheck,forcetypeassert // nothing else is lent
}
