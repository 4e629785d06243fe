package cmpi

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/datatype/external32"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// narrowed are the types whose format the Go type does not tell.
var narrowed = map[handle]*external32.Format{
	MPI_LONG: external32.Long, MPI_UNSIGNED_LONG: external32.UnsignedLong,
	MPI_WCHAR: external32.WChar, MPI_LONG_INT: external32.LongInt,
}

// format returns what t is in external32.
func (t *typeObject) format() *external32.Format {
	if f := t.external.Load(); f != nil {
		return f
	}
	var blocks []external32.Block
	switch {
	case narrowed[t.handle] != nil:
		return narrowed[t.handle]
	case t.predefined() || t.Size() == 0:
		blocks = []external32.Block{{Count: 1, Format: external32.Of(t.Type)}}
	case t.made.combiner == MPI_COMBINER_STRUCT:
		for i, length := range t.Contents().Integers[1:] {
			blocks = append(blocks, external32.Block{Count: length, Format: t.made.types[i].format()})
		}
	default:
		base := t.made.types[0]
		blocks = []external32.Block{{Count: t.Size() / base.Size(), Format: base.format()}}
	}
	t.external.Store(external32.Join(blocks...))
	return t.external.Load()
}

func (t *typeObject) externalSize(representation string, count int) (int, error) {
	if representation != "external32" {
		return 0, mpierr.New(mpi.ErrArg, "the only data representation is external32, not %q", representation)
	}
	if _, err := mpi.PackSize(count, t.Type); err != nil {
		return 0, err
	}
	return count * t.format().Size(), nil
}

// external checks the arguments of a conversion, and moves the position past it.
func (p packing) external(representation string, address Word, count int, t *typeObject) (datatype.Data, error) {
	size, err := t.externalSize(representation, count)
	if err != nil {
		return datatype.Data{}, err
	}
	data, err := dataAt(address, count, t.Type)
	if err != nil {
		return data, err
	}
	return data, p.advance(size)
}

func (p packing) packExternal(representation string, address Word, count int, t *typeObject) error {
	data, err := p.external(representation, address, count, t)
	if err == nil {
		t.format().Pack(p.rest, data)
	}
	return err
}

func (p packing) unpackExternal(representation string, address Word, count int, t *typeObject) error {
	data, err := p.external(representation, address, count, t)
	if err == nil {
		t.format().Unpack(data, p.rest)
	}
	return err
}
