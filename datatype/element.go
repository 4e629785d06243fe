package datatype

import "math/bits"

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
