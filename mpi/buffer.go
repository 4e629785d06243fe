package mpi

import (
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Buffer says where the data of a call is, how many items it has, and of what
// type. The zero Buffer is empty.
//
// Making one allocates nothing and cannot fail. If something is wrong with it,
// the call that uses it says so, and nothing outside the slice is ever touched.
type Buffer struct {
	// Four words, so that the compiler keeps a Buffer in registers.
	origin unsafe.Pointer // displacement 0
	count  int
	typ    *datatype.Type // nil only if count is not positive
	fault  func() error   // a func, so that Buffers cannot be compared
}

// InPlace is the send buffer of a collective whose data is in the receive buffer,
// or the receive buffer of a scatter's root, whose own block stays where it is.
var InPlace = Buffer{count: inPlaceCount, fault: func() error {
	return mpierr.New(ErrBuffer, "InPlace cannot stand for this buffer")
}}

const inPlaceCount = -1

// Slice returns the Buffer of all of s. T is a number, a bool, or an array or
// struct of them.
func Slice[T any](s []T) Buffer {
	var t *datatype.Type
	switch any((*T)(nil)).(type) { // a third of the cost of Of, for the commonest types
	case *byte:
		t = datatype.Uint8
	case *float64:
		t = datatype.Float64
	case *int, *int64:
		t = datatype.Int
	default:
		return sliceOfAny(s)
	}
	return Buffer{origin: unsafe.Pointer(unsafe.SliceData(s)), count: len(s), typ: t}
}

// sliceOfAny is apart from Slice so that only this case pays for a stack frame.
//
//go:noinline
func sliceOfAny[T any](s []T) Buffer {
	t, err := datatype.Of[T]()
	if err != nil {
		return faulty(err)
	}
	return Buffer{origin: unsafe.Pointer(unsafe.SliceData(s)), count: len(s), typ: t}
}

// Ptr returns the Buffer of the one value *p.
func Ptr[T any](p *T) Buffer {
	if p == nil {
		return faulty(mpierr.New(ErrBuffer, "the pointer is nil"))
	}
	return Slice(unsafe.Slice(p, 1))
}

// Typed returns the Buffer of count items of t, with displacement 0 at s[0]. The
// type must be built from the basic type of s, unless s is a []byte.
func Typed[T any](s []T, count int, t *datatype.Type) Buffer { return TypedAt(s, 0, count, t) }

// TypedAt is Typed with displacement 0 at s[origin], for types that reach below it.
// The origin may be len(s).
func TypedAt[T any](s []T, origin, count int, t *datatype.Type) Buffer {
	whole := Slice(s)
	if whole.fault != nil {
		return whole
	}
	if origin < 0 || origin > len(s) {
		return faulty(mpierr.New(ErrBuffer, "the origin %d is outside a slice of length %d", origin, len(s)))
	}
	var zero T
	size := int(unsafe.Sizeof(zero))
	mem := unsafe.Slice((*byte)(whole.origin), len(s)*size)
	data, err := datatype.Within(mem, origin*size, count, t)
	switch {
	case err != nil:
		return faulty(err)
	case !t.FitsIn(whole.typ):
		return faulty(mpierr.New(ErrType, "the datatype %v is not built from the elements of a slice of %v", t, whole.typ))
	case origin*size < len(mem):
		return Buffer{origin: unsafe.Pointer(&s[origin]), count: count, typ: t}
	case data.Len() == 0:
		return Buffer{count: count, typ: t}
	}
	// Go allows no pointer past the end of a slice, so move the type instead.
	if t, err = datatype.Shifted(t, size); err != nil {
		return faulty(err)
	}
	return Buffer{origin: unsafe.Pointer(&s[origin-1]), count: count, typ: t}
}

func faulty(err error) Buffer { return Buffer{fault: func() error { return err }} }

// check returns what is wrong with b, or nil.
func (b Buffer) check() error {
	if b.fault != nil {
		return b.fault()
	}
	return nil
}

func (b Buffer) inPlace() bool { return b.count == inPlaceCount }

// data returns the bytes of a Buffer that has passed its check.
func (b Buffer) data() datatype.Data {
	if b.typ == nil {
		return datatype.Data{}
	}
	return datatype.At(b.origin, b.count, b.typ)
}

func (b Buffer) bytes() int { return b.data().Len() }
