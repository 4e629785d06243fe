package mpi

import (
	"math"
	"slices"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Pack appends the data of buf to packed, without gaps or padding, and returns
// the longer slice. Packed bytes are what a message carries: they can be sent,
// and received as the types that they were packed from, or the other way round.
func Pack(packed []byte, buf Buffer) ([]byte, error) {
	if err := buf.check(); err != nil {
		return packed, mpierr.In("Pack", err)
	}
	data, start := buf.data(), len(packed)
	packed = slices.Grow(packed, data.Len())[:start+data.Len()]
	data.Pack(packed[start:])
	return packed, nil
}

// Unpack fills buf from the start of packed, and returns the bytes that are left.
// If there are too few, it changes nothing and fails with ErrTruncate.
func Unpack(packed []byte, buf Buffer) (rest []byte, err error) {
	if err := buf.check(); err != nil {
		return packed, mpierr.In("Unpack", err)
	}
	data := buf.data()
	if data.Len() > len(packed) {
		return packed, mpierr.In("Unpack", mpierr.New(ErrTruncate, "the buffer needs %d bytes, and only %d are left", data.Len(), len(packed)))
	}
	return packed[data.Unpack(packed):], nil
}

// PackSize returns exactly how many bytes Pack makes of count items of t.
func PackSize(count int, t *datatype.Type) (int, error) {
	switch {
	case t == nil:
		return 0, mpierr.In("PackSize", errNilType)
	case count < 0 || t.Size() > 0 && count > math.MaxInt/t.Size():
		return 0, mpierr.In("PackSize", mpierr.New(ErrCount, "%d items of %v have no size that an int can hold", count, t))
	}
	return count * t.Size(), nil
}
