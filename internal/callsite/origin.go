package callsite

import "slices"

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
func (f Finder) Site(o *Origin) Site {
	callers := o.stack[:]
	if end := slices.Index(callers, 0); end >= 0 {
		callers = callers[:end]
	}
	return f.Of(slices.Clone(callers), o.foreign)
}
