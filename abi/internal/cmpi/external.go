package cmpi

import (
	"encoding/binary"
	"runtime"
	"slices"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// The representation external32 is big-endian, and gives each type of C a size of
// its own. So it lives here: to package datatype, a long is just an Int64.

// scalar is one number as it lies in packed data, and in external32.
type scalar struct {
	size, external int
	signed         bool // matters only if it is narrowed
	extended       bool // it is x86's long double, which is padded to 16 bytes
}

// scalars returns the parts of a predefined type.
func (t *typeObject) scalars() []scalar {
	size := t.Size()
	longDouble := t.Type == datatype.LongDouble || t.Type == datatype.LongDoubleComplex || t.Type == datatype.LongDoubleInt
	whole := func(size int) scalar {
		return scalar{size: size, external: size, extended: longDouble && size == 16 && runtime.GOARCH == "amd64"}
	}
	long := scalar{size: 8, external: 4, signed: true}
	switch t.handle {
	case MPI_LONG:
		return []scalar{long}
	case MPI_UNSIGNED_LONG, MPI_WCHAR:
		return []scalar{{size: size, external: size / 2}}
	case MPI_LONG_INT:
		return []scalar{long, whole(4)}
	case MPI_SHORT_INT, MPI_DOUBLE_INT, MPI_LONG_DOUBLE_INT:
		return []scalar{whole(size - 4), whole(4)}
	}
	n, _ := t.Elements(size)
	switch t.Type {
	case datatype.Complex32, datatype.Complex64, datatype.Complex128, datatype.Complex256, datatype.LongDoubleComplex:
		n = 2
	}
	return slices.Repeat([]scalar{whole(size / max(n, 1))}, n)
}

// eachBlock visits the predefined types in count items of t, in pack order.
func (t *typeObject) eachBlock(count int, visit func(n int, parts []scalar)) {
	switch {
	case count == 0 || t.Size() == 0:
	case t.predefined():
		visit(count, t.scalars())
	case t.made.combiner != MPI_COMBINER_STRUCT:
		base := t.made.types[0]
		base.eachBlock(count*(t.Size()/base.Size()), visit)
	default:
		lengths := t.Contents().Integers[1:]
		for range count {
			for i, member := range t.made.types {
				member.eachBlock(lengths[i], visit)
			}
		}
	}
}

func (t *typeObject) externalSize(representation string, count int) (int, error) {
	if representation != "external32" {
		return 0, mpierr.New(mpi.ErrArg, "the only data representation is external32, not %q", representation)
	}
	if _, err := mpi.PackSize(count, t.Type); err != nil {
		return 0, err
	}
	size := 0
	t.eachBlock(1, func(n int, parts []scalar) {
		for _, s := range parts {
			size += n * s.external
		}
	})
	return count * size, nil
}

// convert calls f for each number in count items of t, with its place in both forms.
func (t *typeObject) convert(count int, native, external []byte, f func(s scalar, native, external []byte)) {
	t.eachBlock(count, func(n int, parts []scalar) {
		for range n {
			for _, s := range parts {
				f(s, native[:s.size], external[:s.external])
				native, external = native[s.size:], external[s.external:]
			}
		}
	})
}

func (p packing) packExternal(representation string, address Word, count int, t *typeObject) error {
	size, err := t.externalSize(representation, count)
	if err != nil {
		return err
	}
	native, err := mpi.Pack(nil, buffer(address, count, t.Type))
	if err != nil {
		return err
	}
	if err := p.advance(size); err != nil {
		return err
	}
	t.convert(count, native, p.rest, scalar.encode)
	return nil
}

func (p packing) unpackExternal(representation string, address Word, count int, t *typeObject) error {
	size, err := t.externalSize(representation, count)
	if err != nil {
		return err
	}
	if err := p.advance(size); err != nil {
		return err
	}
	native := make([]byte, count*t.Size())
	t.convert(count, native, p.rest, scalar.decode)
	_, err = mpi.Unpack(native, buffer(address, count, t.Type))
	return err
}

// encode keeps the low bytes of a number that it narrows, as the standard says.
func (s scalar) encode(native, external []byte) {
	if s.extended { // the sign and the exponent stay, and the leading 1 is left out
		clear(external)
		binary.BigEndian.PutUint16(external, binary.LittleEndian.Uint16(native[8:]))
		binary.BigEndian.PutUint64(external[2:], binary.LittleEndian.Uint64(native)<<1)
		return
	}
	copy(external, native)
	slices.Reverse(external)
}

// decode is given zeros to write over.
func (s scalar) decode(native, external []byte) {
	if s.extended {
		head, fraction := binary.BigEndian.Uint16(external), binary.BigEndian.Uint64(external[2:])>>1
		if head<<1 != 0 {
			fraction |= 1 << 63
		}
		binary.LittleEndian.PutUint64(native, fraction)
		binary.LittleEndian.PutUint16(native[8:], head)
		return
	}
	slices.Reverse(native[:copy(native, external)])
	for i := s.external; i < s.size && s.signed && external[0] >= 0x80; i++ {
		native[i] = 0xff
	}
}
