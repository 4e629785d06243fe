package callsite

import (
	"runtime"
	"slices"
	"strings"
)

// Origin is the top of the stack that has started a call, kept for after the call has
// returned. Origins of one site are equal if they were noted in the same function.
type Origin struct {
	stack   stack
	foreign uintptr
}

type stack [8]uintptr

// Note makes o the origin of the call that this goroutine is in, from no more than seven
// functions below the application. It takes a few nanoseconds, and an Exact one from C about fifty.
func (f Finder) Note(o *Origin) {
	o.stack.take()
	if o.foreign = 0; f.Exact {
		o.foreign = f.Caller()
	}
}

// Site names an origin.
func (f Finder) Site(o *Origin) Site { return f.Of(o.callers(), o.foreign) }

// callers returns a copy, so that o may stay on the stack.
func (o *Origin) callers() []uintptr {
	callers := o.stack[:]
	if end := slices.Index(callers, 0); end >= 0 {
		callers = callers[:end]
	}
	return slices.Clone(callers)
}

// Functions returns those of package mpi that lie between the note and the application, innermost first.
func (o *Origin) Functions() (names []string) {
	frames := runtime.CallersFrames(o.callers())
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); strings.HasPrefix(frame.Function, module+"mpi.") && !strings.HasSuffix(frame.File, "_test.go") {
			names = append(names, frame.Function)
		} else if names != nil && !inLibrary(frame.Function) {
			break
		}
	}
	return names
}
