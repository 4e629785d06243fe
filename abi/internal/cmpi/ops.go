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
	return o.Op
}
