package metrics

import (
	"sync/atomic"

	"github.com/ompi-go/ompi-go/mpierr"
)

// Errors counts errors by class. It needs no lock, since a call may fail before it has taken one.
type Errors struct {
	counts [mpierr.Last + 1]atomic.Uint64
}

// Add counts an error.
func (e *Errors) Add(class mpierr.Class) {
	if class < mpierr.Other || int(class) >= len(e.counts) {
		class = mpierr.Unknown
	}
	e.counts[class].Add(1)
}

// All yields the classes that have occurred, and how often.
func (e *Errors) All(yield func(mpierr.Class, uint64) bool) {
	for class := range e.counts {
		if n := e.counts[class].Load(); n > 0 && !yield(mpierr.Class(class), n) {
			return
		}
	}
}
