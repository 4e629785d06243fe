package mpi

import (
	"cmp"
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpierr"
	"github.com/ompi-go/ompi-go/op"
)

// Op is an associative operator, which reductions apply item by item.
type Op = op.Op

// The predefined operators. Package op says which types each takes. Replace and
// NoOp are for one-sided operations only.
var (
	Sum     = op.Sum
	Prod    = op.Prod
	Min     = op.Min
	Max     = op.Max
	LAnd    = op.LAnd
	LOr     = op.LOr
	LXor    = op.LXor
	BAnd    = op.BAnd
	BOr     = op.BOr
	BXor    = op.BXor
	MinLoc  = op.MinLoc
	MaxLoc  = op.MaxLoc
	Replace = op.Replace
	NoOp    = op.NoOp
)

// Loc is what MinLoc and MaxLoc reduce: a Value and its Index. A tie goes to the lowest index.
type Loc[T any] = datatype.Loc[T]

// NewOp returns the operator that fn computes: inout[i] = in[i] ∘ inout[i], where
// in comes from the lower rank. Unless it is commutative, reductions keep rank order.
//
// fn may be called many times on pieces of the data, on any goroutine, while other
// calls go on. It must not change in, keep either slice, or communicate.
func NewOp[T any](fn func(in, inout []T), commutative bool) *Op { return op.New(fn, commutative) }

// ReduceLocal sets inout to in ∘ inout, with no communication.
func ReduceLocal(in, inout Buffer, op *Op) error {
	if err := cmp.Or(in.check(), inout.check()); err != nil {
		return mpierr.In("ReduceLocal", err)
	}
	var a arguments
	a.Send, a.Recv = in.data(), inout.data()
	a.operator(op, in, inout)
	a.sameLength()
	a.apart()
	if a.Fault == nil {
		a.Fault = a.Kernel.Apply(a.Recv, a.Send, a.Recv)
	}
	return mpierr.In("ReduceLocal", a.Fault)
}

// AllreduceOne is Allreduce for one value, of a type that Ptr takes. It allocates nothing.
func AllreduceOne[T any](c *Comm, v T, op *Op) (result T, _ error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(int(unsafe.Sizeof(v))))
	}
	const call = "AllreduceOne"
	if c == nil {
		return result, mpierr.In(call, errNilComm)
	}
	t, err := datatype.Of[T]()
	if err != nil {
		return result, c.report(call, err)
	}
	// A Buffer of v would move it to the heap.
	s, size := c.session, int(unsafe.Sizeof(v))
	c.lockCollective()
	scratch := s.instance.Collectives.Scratch(2*size + 1)
	in, out := unsafe.Pointer(&scratch[0]), unsafe.Pointer(&scratch[size])
	*(*T)(in) = v
	err = c.runLocked(new(arguments).allreduce(c, Buffer{origin: in, count: 1, typ: t}, Buffer{origin: out, count: 1, typ: t}, op))
	result = *(*T)(out)
	s.instance.Collectives.Recycle(scratch)
	if err = c.unlockCollective(err); err != nil {
		return *new(T), c.report(call, err)
	}
	return result, nil
}
