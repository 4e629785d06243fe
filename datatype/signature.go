package datatype

import "math/bits"

// signature stands for a sequence of basic types, however long: the value of the
// polynomial with their symbols as coefficients, modulo a prime. Equal sequences
// have equal signatures whichever constructors built them.
type signature struct {
	elements int
	hash     uint64
	shift    uint64 // radix to the power of elements; unset when there are none
}

const (
	prime = 1<<61 - 1
	radix = 0x0f3a_96d1_c4b8_527d
)

// mulAdd returns a*b + c modulo prime.
func mulAdd(a, b, c uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	return ((hi<<3 | lo>>61) + lo&prime + c) % prime
}

func (s signature) then(next signature) signature {
	switch {
	case s.elements == 0:
		return next
	case next.elements == 0:
		return s
	}
	return signature{s.elements + next.elements, mulAdd(s.hash, next.shift, next.hash), mulAdd(s.shift, next.shift, 0)}
}

func (s signature) repeated(count int) signature {
	var all signature
	for ; count > 1; count >>= 1 {
		if count&1 != 0 {
			all = all.then(s)
		}
		s = s.then(s)
	}
	if count == 1 {
		all = all.then(s)
	}
	return all
}

// Repeats reports whether t's sequence of basic types is that of unit, any whole
// number of times. Layout plays no part, and Byte counts as Uint8. It compares
// 61-bit digests: a guard against mistakes, not against forgery.
func (t *Type) Repeats(unit *Type) bool {
	if t, unit = t.orEmpty(), unit.orEmpty(); t == unit || t.size == 0 {
		return true
	}
	return unit.size > 0 && t.size%unit.size == 0 && unit.signature.repeated(t.size/unit.size) == t.signature
}

// Elements returns how many basic elements the first bytes packed bytes of a
// sequence of items hold, and whether those bytes end where an element does. A
// pair is two elements. It is MPI_Get_elements.
func (t *Type) Elements(bytes int) (n int, whole bool) {
	t = t.orEmpty()
	for bytes > 0 && t.size > 0 {
		n += bytes / t.size * t.signature.elements
		bytes %= t.size
		switch {
		case bytes == 0:
		case t.contents.Combiner == CombinerStruct:
			blocklens := t.contents.Integers[1:]
			for i, member := range t.contents.Types {
				if bytes < blocklens[i]*member.size {
					t = member
					break
				}
				n += blocklens[i] * member.signature.elements
				bytes -= blocklens[i] * member.size
			}
		case t.contents.Combiner != CombinerNamed:
			t = t.contents.Types[0]
		case t.pairValue != nil && bytes >= t.pairValue.size:
			return n + 1, bytes == t.pairValue.size
		default:
			return n, false
		}
	}
	return n, bytes == 0
}
