// Package op holds the reduction operators and the loops that apply them.
//
// Applications only name an operator, or make one with [New]. Components bind it
// to a datatype with [Op.Bind], and reduce data with the [Kernel] they get.
package op

import (
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Op is an associative binary operator. It is immutable.
type Op struct {
	name        string
	commutative bool

	// A predefined operator.
	loops  []loops
	domain string // the types that it takes, in words

	// A user's operator.
	user userFunc
	elem *datatype.Type // what user takes; nil for whatever it is bound to
	err  error          // why it cannot be used

	pinned bool
}

type userFunc func(in, inout unsafe.Pointer, count int, t *datatype.Type)

// New returns the operator that fn computes: inout[i] = in[i] ∘ inout[i], where in
// comes from the lower rank. It reduces any type made of whole Ts.
//
// fn may be called many times on pieces of the data, from several goroutines. It
// must not change in, or keep either slice. A nil fn, or a T that [datatype.Of]
// refuses, is an error of the call that uses the operator.
func New[T any](fn func(in, inout []T), commutative bool) *Op {
	o := NewRaw(func(in, inout unsafe.Pointer, count int, _ *datatype.Type) {
		fn(unsafe.Slice((*T)(in), count), unsafe.Slice((*T)(inout), count))
	}, commutative)
	elem, err := datatype.Of[T]()
	switch {
	case fn == nil:
		o.err = errNoFunction()
	case err != nil:
		o.err = mpierr.New(mpierr.Op, "the operator's element type cannot be sent: %w", err)
	default:
		o.name, o.elem = "user operator on "+elem.String(), elem
	}
	return o
}

// NewRaw is [New] for functions that serve any datatype, as those of C do. fn gets
// count items of the type t that the operator was bound to, in t's own layout;
// in and inout point at displacement 0.
func NewRaw(fn func(in, inout unsafe.Pointer, count int, t *datatype.Type), commutative bool) *Op {
	o := &Op{name: "user operator", commutative: commutative, user: fn}
	if fn == nil {
		o.err = errNoFunction()
	}
	return o
}

// Pinned returns an operator like o whose function runs only on a goroutine that is
// in a call of the session's, as one that uses thread-local data needs. A nonblocking
// reduction by it advances only while some goroutine waits or tests.
func (o *Op) Pinned() *Op {
	if o == nil || o.user == nil {
		return o
	}
	pinned := *o
	pinned.pinned = true
	return &pinned
}

func errNoFunction() error { return mpierr.New(mpierr.Op, "the operator has no function") }

// Commutative reports whether the order of the operands is free.
func (o *Op) Commutative() bool { return o != nil && o.commutative }

// Predefined reports whether o is one of this package's operators.
func (o *Op) Predefined() bool { return o != nil && o.loops != nil }

// String returns the name of a predefined operator, and a description of any other.
func (o *Op) String() string {
	if o == nil {
		return "<nil>"
	}
	return o.name
}

// Bind returns the kernel that applies o to data of type t. A predefined operator
// takes any type built from a single predefined type that it is defined on. Every
// operator takes a type without data.
func (o *Op) Bind(t *datatype.Type) (Kernel, error) {
	if o != nil && t != nil {
		base, _, _ := t.SinglePredefined()
		for i := range o.loops {
			if l := &o.loops[i]; l.base == base {
				return Kernel{loops: l}, nil
			}
		}
	}
	return o.bindOther(t)
}

func (o *Op) bindOther(t *datatype.Type) (Kernel, error) {
	switch {
	case o == nil:
		return Kernel{}, mpierr.New(mpierr.Op, "the operator is nil")
	case o.err != nil:
		return Kernel{}, o.err
	case o.loops == nil && o.user == nil:
		return Kernel{}, errNoFunction()
	case t == nil:
		return Kernel{}, mpierr.New(mpierr.Type, "the datatype is nil")
	case t.Size() == 0:
		return Kernel{}, nil
	case o.user != nil:
		return o.bindUser(t)
	}
	if base, _, ok := t.SinglePredefined(); ok {
		return Kernel{}, mpierr.New(mpierr.Op, "%v is not defined on %v; it takes %s", o, base, o.domain)
	}
	return Kernel{}, mpierr.New(mpierr.Op, "%v needs data of one predefined type, but %v mixes several; "+
		"give each its own buffer, or reduce with an operator made by NewOp", o, t)
}
