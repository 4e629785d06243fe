package datatype

import "math/bits"

// The basic types. Byte is uninterpreted memory, which only the bitwise
// operators reduce; Go's byte is Uint8.
var (
	Byte       = basic("Byte", byteSymbol, 1, 1)
	Uint8      = basic("Uint8", byteSymbol, 1, 1)
	Uint16     = basic("Uint16", 2, 2, 2)
	Uint32     = basic("Uint32", 3, 4, 4)
	Uint64     = basic("Uint64", 4, 8, 8)
	Int8       = basic("Int8", 5, 1, 1)
	Int16      = basic("Int16", 6, 2, 2)
	Int32      = basic("Int32", 7, 4, 4)
	Int64      = basic("Int64", 8, 8, 8)
	Float32    = basic("Float32", 9, 4, 4)
	Float64    = basic("Float64", 10, 8, 8)
	Complex64  = basic("Complex64", 11, 8, 4)
	Complex128 = basic("Complex128", 12, 16, 8)
	Bool       = basic("Bool", 13, 1, 1)
)

// Go's word-sized integers are other names for the 64-bit types, so a []int
// matches a []int64, and C's long.
var (
	Int     = Int64
	Uint    = Uint64
	Uintptr = Uint64
)

// That holds only where a word has 64 bits; elsewhere this does not compile.
const _ uint = bits.UintSize - 64

// LB and UB are markers without data that set the bounds of a [Struct]. They are
// sticky: types built from it keep them, until [Resized] replaces them.
var (
	LB = named("LB", shape{lbMarks: point(0)})
	UB = named("UB", shape{ubMarks: point(0)})
)

// The pair types of C that MinLoc and MaxLoc reduce: a value, then an int32
// index. Go programs use [Loc].
var (
	FloatInt  = pair("FloatInt", Float32, Int32)
	DoubleInt = pair("DoubleInt", Float64, Int32)
	LongInt   = pair("LongInt", Int64, Int32)
	TwoInt    = pair("TwoInt", Int32, Int32)
	ShortInt  = pair("ShortInt", Int16, Int32)
)

// C's long double, its complex form and its pair. Go has no such number, but the
// predefined operators take them.
var (
	LongDouble        = basic("LongDouble", 14, 16, 16)
	LongDoubleComplex = basic("LongDoubleComplex", 15, 32, 16)
	LongDoubleInt     = pair("LongDoubleInt", LongDouble, Int32)
)

// Floats of 16 bits, and the complex number of two Float16. Go holds the floats
// as [F16] and [BF16], or as their bits in a uint16.
var (
	Float16   = basic("Float16", 16, 2, 2)
	BFloat16  = basic("BFloat16", 17, 2, 2)
	Complex32 = basic("Complex32", 18, 4, 2)
)

// Fortran's REAL(16), which is IEEE 754 binary128, its complex form, and INTEGER(16).
// Go has no such numbers, but the predefined operators take them.
var (
	Float128   = basic("Float128", 19, 16, 16)
	Complex256 = basic("Complex256", 20, 32, 16)
	Int128     = basic("Int128", 21, 16, 16)
)

// The pair types of Fortran that MinLoc and MaxLoc reduce, whose index is a float too.
var (
	TwoFloat32 = pair("TwoFloat32", Float32, Float32)
	TwoFloat64 = pair("TwoFloat64", Float64, Float64)
)

// Loc is a value and where it was found, as MinLoc and MaxLoc reduce them. For
// every integer and floating-point T, Of[Loc[T]] is a predefined pair type.
type Loc[T any] struct {
	Value T
	Index int
}

// predefined lists every predefined type. Its indices are part of Marshal's
// format, so a new type goes at the end.
var predefined = numbered(
	Byte, Uint8, Uint16, Uint32, Uint64, Int8, Int16, Int32, Int64,
	Float32, Float64, Complex64, Complex128, Bool, LB, UB,
	FloatInt, DoubleInt, LongInt, TwoInt, ShortInt,
	loc(Uint8), loc(Uint16), loc(Uint32), loc(Uint64),
	loc(Int8), loc(Int16), loc(Int32), loc(Int64), loc(Float32), loc(Float64),
	LongDouble, LongDoubleComplex, LongDoubleInt,
	Float16, BFloat16, Complex32, Float128, Complex256, Int128, TwoFloat32, TwoFloat64, loc(Float16), loc(BFloat16),
)

// byteSymbol is the symbol that Byte and Uint8 share. Each other basic type has
// one of its own, which stands for it in signatures and sets.
const byteSymbol = 1

func numbered(types ...*Type) []*Type {
	for id, t := range types {
		t.id = id
	}
	return types
}

func named(name string, s shape) *Type {
	t := &Type{name: name}
	t.setShape(s)
	if s.size > 0 {
		t.single, t.singles = t, 1
	}
	return t
}

func basic(name string, symbol uint64, size, align int) *Type {
	t := named(name, shape{
		size: size, align: align, basics: 1 << symbol,
		data: interval{0, size, true}, layout: span{size: size, unit: size},
	})
	t.signature = signature{elements: 1, hash: symbol, shift: radix}
	return t
}

func pair(name string, value, index *Type) *Type {
	var b builder
	b.block(&value.shape, 1, 0, 0)
	b.block(&index.shape, 1, 0, max(value.size, index.align))
	t := named(name, b.finish())
	t.signature, t.pairValue = value.signature.then(index.signature), value
	return t
}

func loc(value *Type) *Type { return pair("Loc["+value.name+"]", value, Int) }

// pairOf returns the predefined pair of value and an integer index, or nil. Two
// floats in a Go struct are just floats, which Sum takes.
func pairOf(value, index *Type) *Type {
	if index != Int32 && index != Int {
		return nil
	}
	for _, t := range predefined {
		if t.pairValue == value && t.signature == value.signature.then(index.signature) {
			return t
		}
	}
	return nil
}
