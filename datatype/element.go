package datatype

import (
	"iter"
	"math/bits"
)

// Element stands for the one basic type that all of a Type's data is made of. It
// means the same in every process, so a message can carry it. The zero Element
// is that of bytes, of mixed data and of none.
type Element uint8

// Element returns t's Element.
func (t *Type) Element() Element {
	if t == nil {
		return 0
	}
	return t.element
}

// Mixed reports whether t's data has several basic types.
func (t *Type) Mixed() bool { return bits.OnesCount32(t.orEmpty().basics) > 1 }

// Signature yields t's type signature as runs of one Element, each with its length in
// bytes. Where a constructor only repeats another type, it yields that type's once.
func (t *Type) Signature() iter.Seq2[Element, int] {
	return func(yield func(Element, int) bool) {
		unit := t.orEmpty()
		for unit.Mixed() && unit.contents.Combiner != CombinerNamed && unit.contents.Combiner != CombinerStruct {
			unit = unit.contents.Types[0]
		}
		var last Element
		var length int
		whole := unit.elementRuns(1, func(e Element, bytes int) bool {
			if e != last && length > 0 {
				if !yield(last, length) {
					return false
				}
				length = 0
			}
			last, length = e, length+bytes
			return true
		})
		if whole && length > 0 {
			yield(last, length)
		}
	}
}

// elementRuns yields those of count items, and reports whether it came to their end.
func (t *Type) elementRuns(count int, yield func(Element, int) bool) bool {
	switch c := &t.contents; {
	case count*t.size == 0:
		return true
	case !t.Mixed():
		return yield(t.element, count*t.size)
	case c.Combiner != CombinerNamed && c.Combiner != CombinerStruct:
		return c.Types[0].elementRuns(count*t.size/c.Types[0].size, yield)
	}
	for range count {
		if value := t.pairValue; value != nil {
			index := shape{basics: t.basics &^ value.basics}
			if !yield(value.element, value.size) || !yield(index.soleElement(), t.size-value.size) {
				return false
			}
		}
		for i, member := range t.contents.Types {
			if !member.elementRuns(t.contents.Integers[1+i], yield) {
				return false
			}
		}
	}
	return true
}

func (s *shape) soleElement() Element {
	if basics := uint64(s.basics); bits.OnesCount64(basics) == 1 && basics != 1<<byteSymbol {
		return Element(bits.TrailingZeros64(basics))
	}
	return 0
}

// Matches reports whether data of e may be received as data of other. The zero
// Element matches any, and integers of one size match each other.
func (e Element) Matches(other Element) bool {
	return e == other || e == 0 || other == 0 || e.signed() == other.signed()
}

// signed returns the signed integer of e's size if e is an integer or a bool, and otherwise e.
func (e Element) signed() Element {
	switch e {
	case Bool.element:
		return Int8.element
	case Uint16.element:
		return Int16.element
	case Uint32.element:
		return Int32.element
	case Uint64.element:
		return Int64.element
	}
	return e
}

// String returns the name of the basic type.
func (e Element) String() string {
	for _, t := range predefined {
		if t.element == e {
			return t.name
		}
	}
	return "an unknown type"
}
