package cmpi

import (
	"cmp"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// packing is a buffer of packed bytes, and the position in it that a call advances.
type packing struct {
	rest     []byte // from the position on
	position Word
	width    width
}

func (c *call) packing(address, size, position Word) packing {
	return c.packingOf(address, size, position, c.widened(cInt))
}

// packingFar is for external32, whose size and position are always 64 bits wide.
func (c *call) packingFar(address, size, position Word) packing {
	return c.packingOf(address, size, position, cAint)
}

func (c *call) packingOf(address, size, position Word, as width) packing {
	values := c.numbers(position, 1, as)
	if !c.readable(address, int(size)) {
		return packing{}
	}
	from := Word(values[0])
	if from < 0 || from > size {
		c.fail(mpierr.New(mpi.ErrArg, "the position %d is outside a buffer of %d bytes", from, size))
		return packing{}
	}
	return packing{array[byte](address+from, int(size-from)), position, as}
}

// advance moves the position past n bytes, if there are that many.
func (p packing) advance(n int) error {
	switch {
	case n > len(p.rest):
		return mpierr.New(mpi.ErrTruncate, "the data takes %d bytes, and only %d are left", n, len(p.rest))
	case p.width == cInt:
		*at[int32](p.position) += int32(n)
	default:
		*at[int](p.position) += n
	}
	return nil
}

func (p packing) pack(data mpi.Buffer) error {
	packed, err := mpi.Pack(p.rest[:0], data) // which goes elsewhere if it does not fit
	return cmp.Or(err, p.advance(len(packed)))
}

func (p packing) unpack(data mpi.Buffer) error {
	rest, err := mpi.Unpack(p.rest, data)
	return cmp.Or(err, p.advance(len(p.rest)-len(rest)))
}
