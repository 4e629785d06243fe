package cmpi

import (
	"runtime"
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/op"
)

type opObject struct {
	handle      handle
	*mpi.Op     // nil for the application's, which is made anew for each datatype
	fn          Word
	large       bool
	commutative bool
}

func (c *call) op(w Word) *opObject { return lookup(c, &c.ops, w) }

func (c *call) newOp(fn Word, commutative bool) (handle, error) {
	if fn == 0 {
		return 0, errNull
	}
	o := &opObject{fn: fn, large: c.large, commutative: commutative}
	o.handle = c.ops.add(o)
	return o.handle, nil
}

// operator reads the operator of a reduction of dtype, whose buffers have been moved up by shift.
func (c *call) operator(w, dtype, shift Word) *mpi.Op {
	o, host := c.op(w), c.host
	if o == nil {
		return nil
	}
	if o.fn != 0 {
		return op.NewRaw(func(in, inout unsafe.Pointer, count int, t *datatype.Type) {
			const most = 1 << 30 // for an int
			_, extent := t.Extent()
			for done := 0; done < count; done += most {
				skip := Word(done*extent) - shift
				host.Reduce(o.fn, Word(uintptr(in))+skip, Word(uintptr(inout))+skip, min(most, count-done), int32(dtype), o.large)
			}
			runtime.KeepAlive([]unsafe.Pointer{in, inout})
		}, o.commutative)
	}
	if t := c.types.find(handle(dtype)); t != nil && t.Size() >= datatype.LongDouble.Size() {
		base, _, _ := t.SinglePredefined()
		if a, ok := longDoubles[longDoubleCase{o.Op, base}]; ok {
			return longDoubleOp(host, a)
		}
	}
	return o.Op
}

// Arithmetic is a predefined operator on long doubles, for which Go has no type.
type Arithmetic int

const (
	sum Arithmetic = iota
	product
	minimum
	maximum
	complexProduct
	minLoc
	maxLoc
)

type longDoubleCase struct {
	op *mpi.Op
	t  *datatype.Type
}

var longDoubles = map[longDoubleCase]Arithmetic{
	{mpi.Sum, datatype.LongDouble}:         sum,
	{mpi.Prod, datatype.LongDouble}:        product,
	{mpi.Min, datatype.LongDouble}:         minimum,
	{mpi.Max, datatype.LongDouble}:         maximum,
	{mpi.Sum, datatype.LongDoubleComplex}:  sum,
	{mpi.Prod, datatype.LongDoubleComplex}: complexProduct,
	{mpi.MinLoc, datatype.LongDoubleInt}:   minLoc,
	{mpi.MaxLoc, datatype.LongDoubleInt}:   maxLoc,
}

func longDoubleOp(host Host, a Arithmetic) *mpi.Op {
	return op.NewRaw(func(in, inout unsafe.Pointer, count int, t *datatype.Type) {
		left, right := make([]byte, count*t.Size()), make([]byte, count*t.Size())
		datatype.At(in, count, t).Pack(left)
		datatype.At(inout, count, t).Pack(right)
		host.LongDouble(a, left, right)
		datatype.At(inout, count, t).Unpack(right)
	}, true)
}
