package cmpi

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
)

// reduction is the buffers and the operator of one. Only MPI_Reduce_scatter has counts.
type reduction struct {
	send, recv mpi.Buffer
	counts     []int
	op         *mpi.Op
}

func (c *call) reduction(send, recv, count, dtype, op Word) reduction {
	// The common case, with each handle looked up once.
	t, o := c.types.find(handle(dtype)), c.ops.find(handle(op))
	if t != nil && t.made == nil && o != nil && o.fn == 0 && count >= 0 && recv >= firstPage {
		switch out := uncheckedBuffer(recv, int(count), t.Type); {
		case send == MPI_IN_PLACE:
			return reduction{send: mpi.InPlace, recv: out, op: o.Op}
		case send >= firstPage:
			return reduction{send: uncheckedBuffer(send, int(count), t.Type), recv: out, op: o.Op}
		}
	}
	return c.reductionOf(send, recv, count, count, dtype, op)
}

func (c *call) reductionOf(send, recv, sendCount, recvCount, dtype, op Word) reduction {
	if t := c.types.find(handle(dtype)); t != nil && t.made != nil && t.absolute() {
		return c.absoluteReduction(send, recv, sendCount, recvCount, t, op)
	}
	return reduction{send: c.data(send, sendCount, dtype), recv: c.data(recv, recvCount, dtype), op: c.operator(op, dtype, 0)}
}

// absoluteReduction moves the type down to displacement 0 and the buffers up by as
// much, so that an operator's operands can be laid out in a small piece of memory.
func (c *call) absoluteReduction(send, recv, sendCount, recvCount Word, t *typeObject, op Word) reduction {
	const alignment = 64
	lb, _ := t.TrueExtent()
	_, extent := t.Extent()
	shift := lb &^ (alignment - 1)
	moved, err := datatype.Shifted(t.Type, -shift)
	if err == nil {
		moved, err = datatype.Resized(moved, 0, extent)
	}
	c.fail(err)
	data := func(address, count Word) mpi.Buffer {
		if address == MPI_IN_PLACE {
			return mpi.InPlace
		}
		return buffer(address+Word(shift), int(count), moved)
	}
	return reduction{send: data(send, sendCount), recv: data(recv, recvCount), op: c.operator(op, Word(t.handle), Word(shift))}
}

func (c *call) scattered(send, recv, count, dtype, op Word) reduction {
	return c.scatteredParts(send, recv, count*Word(c.within.Size()), count, dtype, op)
}

func (c *call) scatteredv(send, recv, counts, dtype, op Word) reduction {
	parts, all := c.borrowedCounts(counts, c.within.Size()), 0
	if c.err != nil {
		return reduction{}
	}
	for _, part := range parts {
		all += part
	}
	r := c.scatteredParts(send, recv, Word(all), Word(parts[c.within.Rank()]), dtype, op)
	r.counts = parts
	return r
}

func (c *call) scatteredParts(send, recv, all, own, dtype, op Word) reduction {
	if send == MPI_IN_PLACE {
		own = all
	}
	return c.reductionOf(send, recv, all, own, dtype, op)
}
