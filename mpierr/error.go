// Package mpierr holds the error type that every layer of ompi-go returns.
// Applications meet it as mpi.Error; components import it from here.
package mpierr

import (
	"errors"
	"fmt"
	"strings"
)

// Error is a failure with its MPI class. It is not changed once made, so one
// value may be handed to many callers.
type Error struct {
	Class Class
	Call  string // the function that reports it, such as "Recv"; may be empty
	cause error
}

// New returns an Error whose cause is fmt.Errorf(format, args...). A good cause
// names the ranks and values involved, and the likely cure.
func New(class Class, format string, args ...any) *Error {
	return &Error{Class: class, cause: fmt.Errorf(format, args...)}
}

// In returns err as reported by the named call, or nil if err is nil. An error
// that has no class yet gets Other.
func In(call string, err error) error {
	if err == nil {
		return nil
	}
	if e, ok := err.(*Error); ok { //nolint:errorlint // a wrapped Error must keep its wrapper's words
		return &Error{Class: e.Class, Call: call, cause: e.cause}
	}
	return &Error{Class: ClassOf(err), Call: call, cause: err}
}

// ClassOf returns the class of the first Error in err's chain, or else the first
// Class in it, or else Other.
func ClassOf(err error) Class {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Class
	}
	if class, ok := errors.AsType[Class](err); ok {
		return class
	}
	return Other
}

// Error returns the call, the class and the cause.
func (e *Error) Error() string {
	var parts []string
	if e.Call != "" {
		parts = append(parts, e.Call)
	}
	// Other says nothing, and a cause of the same class has said it already.
	if e.cause == nil || e.Class != Other && !errors.Is(e.cause, e.Class) {
		parts = append(parts, e.Class.Error())
	}
	if e.cause != nil {
		parts = append(parts, e.cause.Error())
	}
	return strings.Join(parts, ": ")
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.cause }

// Is reports whether target is e's class.
func (e *Error) Is(target error) bool { return target == e.Class }
