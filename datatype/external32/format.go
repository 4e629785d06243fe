// Package external32 converts packed data to and from MPI's portable
// representation of that name, for MPI_Pack_external and for files.
//
// In external32 each number is big-endian, integers are in two's complement and
// floats in IEEE 754, and there is no padding. A [Format] is the sequence of
// numbers in one item. [Of] gives that of a datatype.
//
// Some of C's types have fewer bytes in external32 than in memory, but to package
// datatype a long is just an Int64. They have formats of their own, such as
// [Long], from which [Join] makes those of the types that hold them.
package external32

import (
	"runtime"

	"github.com/ompi-go/ompi-go/datatype"
)

// Format is a sequence of numbers. It is immutable, and the zero Format is empty.
type Format struct {
	packed, external int     // its bytes in both forms
	kind             kind    // of a single number
	blocks           []Block // of anything else
}

// Block is some items of one format, one after the other.
type Block struct {
	Count  int
	Format *Format
	_      struct{}
}

// The formats of C's types that external32 narrows. It keeps their low bytes.
var (
	Long         = &Format{packed: 8, external: 4, kind: signed}
	UnsignedLong = &Format{packed: 8, external: 4, kind: unsigned}
	WChar        = &Format{packed: 4, external: 2, kind: unsigned}
	LongInt      = Join(Block{Count: 1, Format: Long}, Block{Count: 1, Format: plain(4)})
)

func plain(size int) *Format { return &Format{packed: size, external: size, kind: swapped} }

// Size returns the bytes of one item in external32.
func (f *Format) Size() int { return f.external }

// PackedSize returns the bytes of one item as a datatype.Data has them.
func (f *Format) PackedSize() int { return f.packed }

// Join returns the format of the blocks in their order. It passes over those that
// hold nothing. The caller vouches that an int can count the bytes, as it can those of any datatype.
func Join(blocks ...Block) *Format {
	f := new(Format)
	for _, b := range blocks {
		if b.Count <= 0 || b.Format == nil || b.Format.packed == 0 {
			continue
		}
		b = b.peeled()
		f.packed, f.external = f.packed+b.Count*b.Format.packed, f.external+b.Count*b.Format.external
		if last := len(f.blocks) - 1; last >= 0 && f.blocks[last].Format.equals(b.Format) {
			f.blocks[last].Count += b.Count
		} else {
			f.blocks = append(f.blocks, b)
		}
	}
	return f
}

// peeled returns b as repetitions of the shortest format that is known to repeat in it.
func (b Block) peeled() Block {
	if inner := b.Format.blocks; len(inner) == 1 {
		return Block{Count: b.Count * inner[0].Count, Format: inner[0].Format}
	}
	return b
}

func (f *Format) equals(g *Format) bool {
	return f == g || f.blocks == nil && f.kind == g.kind && f.packed == g.packed && f.external == g.external
}

// Of returns the format of t, in which each number has the size that it has in memory.
func Of(t *datatype.Type) *Format { return formats{}.of(t) }

// formats holds those that are known, so that a type that is used twice is visited once.
type formats map[*datatype.Type]*Format

func (known formats) of(t *datatype.Type) *Format {
	if known[t] != nil {
		return known[t]
	}
	var blocks []Block
	switch c := t.Contents(); {
	case t.Size() == 0:
	case c.Combiner == datatype.CombinerNamed:
		blocks = numbersOf(t)
	case c.Combiner == datatype.CombinerStruct:
		for i, member := range c.Types {
			blocks = append(blocks, Block{Count: c.Integers[1+i], Format: known.of(member)})
		}
	default:
		blocks = []Block{{Count: t.Size() / c.Types[0].Size(), Format: known.of(c.Types[0])}}
	}
	known[t] = Join(blocks...)
	return known[t]
}

// numbersOf returns the parts of a predefined type.
func numbersOf(t *datatype.Type) []Block {
	value, size := plain, t.Size()
	if runtime.GOARCH == "amd64" && (t == datatype.LongDouble || t == datatype.LongDoubleComplex || t == datatype.LongDoubleInt) {
		value = func(size int) *Format { return &Format{packed: size, external: size, kind: extended} }
	}
	switch t {
	case datatype.Complex32, datatype.Complex64, datatype.Complex128, datatype.Complex256, datatype.LongDoubleComplex:
		return []Block{{Count: 2, Format: value(size / 2)}}
	}
	first := 1 // the size of a basic type, or of a pair's value
	for _, whole := t.Elements(first); !whole; _, whole = t.Elements(first) {
		first++
	}
	return []Block{{Count: 1, Format: value(first)}, {Count: 1, Format: plain(size - first)}}
}
