package cmpi

import (
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/op"
)

type opObject struct {
	handle      handle
	*mpi.Op     // nil for the program's, which is made anew for each datatype
	commutative bool

	callback
	destroy Word         // if not 0, it is called with the state at the end
	uses    atomic.Int64 // by the program, and by reductions
	latest  atomic.Pointer[boundOp]
}

// boundOp is the program's operator on one datatype. A loop that gets the same again finds its plan too.
type boundOp struct {
	*mpi.Op
	dtype handle
	shift Word
}

// operatorUse is what a reduction by the program's operator keeps from ending.
type operatorUse struct {
	op    *opObject
	dtype *typeObject // nil if it is predefined
}

func (c *call) op(w Word) *opObject { return lookup(c, &c.ops, w) }

func (c *call) newOp(fn callback, destroy Word, commutative bool) (handle, error) {
	if fn.fn == 0 {
		return 0, errNull
	}
	o := &opObject{callback: fn, destroy: destroy, commutative: commutative}
	o.uses.Store(1)
	o.handle = c.ops.add(o)
	return o.handle, nil
}

func (l *Library) freeOp(o *opObject) error {
	err := l.ops.release(o.handle)
	if err == nil {
		l.endUse(operatorUse{op: o})
	}
	return err
}

func (l *Library) endUse(use operatorUse) {
	if o := use.op; o.uses.Add(-1) == 0 && o.destroy != 0 {
		l.host.Call(o.destroy, [8]Word{o.extra})
	}
	if use.dtype != nil {
		_ = l.freeType(use.dtype) // if an attribute refuses to go, the type stays
	}
}

// operator reads the operator of a reduction of dtype, whose buffers have been moved up by shift.
func (c *call) operator(w, dtype, shift Word) *mpi.Op {
	o := c.op(w)
	if o == nil {
		return nil
	}
	if o.fn == 0 {
		return o.Op
	}
	c.operands.op = o
	o.uses.Add(1)
	if t := c.types.find(handle(dtype)); t != nil && !t.predefined() {
		c.operands.dtype = t
		t.uses.Add(1)
	}
	bound := o.latest.Load()
	if bound == nil || bound.dtype != handle(dtype) || bound.shift != shift {
		bound = &boundOp{o.bind(c.host, dtype, shift), handle(dtype), shift}
		o.latest.Store(bound)
	}
	return bound.Op
}

// bind pins the operator, since it may use its thread's data, or not expect to run beside the program.
func (o *opObject) bind(host Host, dtype, shift Word) *mpi.Op {
	return op.NewRaw(func(in, inout unsafe.Pointer, count int, t *datatype.Type) {
		const most = 1 << 30 // for an int
		_, extent := t.Extent()
		for done := 0; done < count; done += most {
			skip := Word(done*extent) - shift
			o.reduce(host, Word(uintptr(in))+skip, Word(uintptr(inout))+skip, Word(min(most, count-done)), dtype)
		}
		runtime.KeepAlive(in)
		runtime.KeepAlive(inout)
	}, o.commutative).Pinned()
}

func (o *opObject) reduce(host Host, in, inout, count, dtype Word) {
	switch o.style {
	case withState:
		host.Call(o.fn, [8]Word{in, inout, count, dtype, o.extra})
	case throughCXX:
		host.Call(o.extra, [8]Word{in, inout, count, dtype, o.fn})
	default:
		given := newCells(count, dtype)
		host.Call(o.fn, [8]Word{in, inout, given.address(0), given.address(1)})
		runtime.KeepAlive(given)
	}
}
