// Package datatype describes where the elements of a message lie in memory, and
// copies them to and from the packed form in which they travel.
//
// A [Type] is an MPI type map: a sequence of basic types, each at a byte
// displacement. Types are immutable and safe to share between goroutines; there
// is nothing to commit and nothing to free. [Of] gives the Type of a Go type,
// and [Vector], [Struct] and the other constructors build on it.
//
// [Data] binds a Type to memory. It is what components pack from and unpack into.
package datatype

import (
	"fmt"
	"math"
	"sync/atomic"
)

// MaxDepth is how many constructors may be nested in one type.
const MaxDepth = 256

// Type is an immutable description of a memory layout. A nil *Type is an error
// where one can be returned, and otherwise answers as a type without data.
type Type struct {
	shape
	lb, extent int
	signature  signature
	element    Element

	stream    span // any number of items, one extent apart
	firstRun  int  // how many packed bytes of stream are contiguous in memory
	fewRuns   int  // how many equal runs one item is, if they are few and evenly spaced, as in a column; else 0
	depth     int
	contents  Contents
	blocks    *blockList // of an indexed type
	name      string     // of a predefined type or a Go type
	id        int        // of a predefined type: its index in predefined
	pairValue *Type      // of a pair type: its first member

	shifted    atomic.Pointer[Type]            // the latest result of Shifted
	contiguous atomic.Pointer[contiguousCache] // of a predefined type
}

// orEmpty lets a method read a nil t.
func (t *Type) orEmpty() *Type {
	if t == nil {
		return &empty
	}
	return t
}

var empty Type

// Size returns the number of data bytes in one item, without gaps.
func (t *Type) Size() int {
	if t == nil {
		return 0
	}
	return t.size
}

// Extent returns the lower bound, and the distance in bytes from one item to the next.
func (t *Type) Extent() (lb, extent int) {
	t = t.orEmpty()
	return t.lb, t.extent
}

// TrueExtent returns the lowest displacement of an item's data and the number of
// bytes that the data spans. Markers and padding do not count.
func (t *Type) TrueExtent() (lb, extent int) {
	t = t.orEmpty()
	return t.data.lo, t.data.hi - t.data.lo
}

// SinglePredefined returns the one predefined type that all of t's data is made
// of, and how many of it an item holds. Markers and empty blocks do not count,
// and a pair is one predefined type. ok is false if the data is mixed, or if
// there is none.
func (t *Type) SinglePredefined() (base *Type, elements int, ok bool) {
	t = t.orEmpty()
	return t.single, t.singles, t.single != nil
}

// FitsIn reports whether t may describe a slice whose element type is elem: it
// is built only from basic types that elem holds, or elem holds only bytes. A
// uint16 holds the bits of a Float16 or a BFloat16, and two Float16 hold a Complex32.
func (t *Type) FitsIn(elem *Type) bool {
	t, elem = t.orEmpty(), elem.orEmpty()
	held := elem.basics
	if held&Uint16.basics != 0 {
		held |= Float16.basics | BFloat16.basics
	}
	if held&Float16.basics != 0 {
		held |= Complex32.basics
	}
	return t.basics&^held == 0 || elem.basics == 1<<byteSymbol
}

// String returns the name of a predefined or Go type, and an outline of any other.
func (t *Type) String() string {
	if t == nil {
		return "<nil>"
	}
	if t.name != "" {
		return t.name
	}
	c := t.contents
	switch c.Combiner {
	case CombinerNamed:
		return "<empty>"
	case CombinerDup:
		return fmt.Sprintf("Dup(%v)", c.Types[0])
	case CombinerContiguous:
		return fmt.Sprintf("Contiguous(%d, %v)", c.Integers[0], c.Types[0])
	case CombinerVector:
		return fmt.Sprintf("Vector(%d, %d, %d, %v)", c.Integers[0], c.Integers[1], c.Integers[2], c.Types[0])
	case CombinerHVector:
		return fmt.Sprintf("HVector(%d, %d, %d, %v)", c.Integers[0], c.Integers[1], c.Addresses[0], c.Types[0])
	case CombinerResized:
		return fmt.Sprintf("Resized(%v, %d, %d)", c.Types[0], c.Addresses[0], c.Addresses[1])
	case CombinerSubarray, CombinerDarray:
		return fmt.Sprintf("%v(%d bytes of %v)", c.Combiner, t.size, c.Types[0])
	case CombinerStruct:
		// Members are left out: shared ones would make the text grow exponentially.
		return fmt.Sprintf("Struct(%d blocks, %d bytes)", c.Integers[0], t.size)
	default:
		return fmt.Sprintf("%v(%d blocks of %v)", c.Combiner, c.Integers[0], c.Types[0])
	}
}

// setShape gives t its shape and all that follows from it. It reports whether
// every size and bound fits in an int.
func (t *Type) setShape(s shape) bool {
	t.lb, t.extent = s.bounds()
	s.sub(s.data.hi, s.data.lo)
	if s.overflow {
		return false
	}
	t.shape, t.element = s, s.soleElement()
	if s.size == 0 {
		return true
	}
	if s.single != nil {
		t.singles = s.size / s.single.size
	}
	t.stream = s.layout.endless(t.extent)
	t.firstRun = math.MaxInt
	if !t.stream.gapless() {
		_, t.firstRun = t.stream.runAt(0)
	}
	if runs := s.size / s.layout.unit; s.layout.inner == nil && s.layout.table == nil && runs <= maxFewRuns {
		t.fewRuns = runs
	}
	return true
}
