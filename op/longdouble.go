package op

import (
	"cmp"
	"encoding/binary"
	"math/bits"
)

// Go has no type for C's long double or for binary128, so their arithmetic is done
// here, on integers. It rounds to nearest and ties to even, as the hardware does.

// longFormat is a layout of 16 bytes. Both have a sign, and an exponent of 15 bits.
type longFormat struct {
	precision int // the bits of the significand
}

var (
	x87       = longFormat{precision: 64}  // amd64's long double: the leading bit is stored, and 6 bytes are padding
	binary128 = longFormat{precision: 113} // Float128, and arm64's long double
)

const (
	longSize     = 16
	longBias     = 16383
	longInfinity = 1<<15 - 1 // the stored exponent of infinities and NaNs

	// The exponents of what is no ordinary number, beyond the reach of any product.
	zeroExp = -1 << 20
	infExp  = 1 << 20
	nanExp  = infExp + 1
)

// long is the number ±significand × 2^(exp-127). Unless it is zero, the top bit
// of its significand is set. The lowest bit also stands for any that were cut off.
type long struct {
	negative bool
	exp      int
	hi, lo   uint64
}

var longNaN = long{exp: nanExp, hi: 3 << 62}

func (f longFormat) load(b []byte) long {
	lo, hi := binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[8:])
	head, x := uint16(hi), long{hi: lo}
	if f == binary128 {
		head, x.hi, x.lo = uint16(hi>>48), hi<<16>>1|lo>>49, lo<<15
	}
	stored := int(head & longInfinity)
	if x.negative = head>>15 != 0; stored != 0 {
		x.hi |= 1 << 63
	}
	switch {
	case stored != longInfinity:
		x.exp = max(stored, 1) - longBias
		return x.normalized()
	case x.hi<<1|x.lo == 0:
		x.exp = infExp
	default:
		x.exp = nanExp
	}
	return x
}

// store takes a number that has been loaded or rounded.
func (f longFormat) store(b []byte, x long) {
	head := uint64(min(max(x.exp+longBias, 0), longInfinity))
	if head == 0 {
		x.hi, x.lo = shiftRight(x.hi, x.lo, 1-longBias-x.exp)
	}
	if x.negative {
		head |= 1 << 15
	}
	lo, hi := x.hi, head
	if f == binary128 {
		lo, hi = x.hi<<49|x.lo>>15, head<<48|x.hi<<1>>16
	}
	binary.LittleEndian.PutUint64(b, lo)
	binary.LittleEndian.PutUint64(b[8:], hi)
}

// shiftRight sets the lowest bit if any that it drops was set.
func shiftRight(hi, lo uint64, n int) (uint64, uint64) {
	if n >= 64 {
		return 0, hi>>(n-64) | truth(lo|hi<<max(128-n, 0))
	}
	return hi >> n, hi<<(64-n) | lo>>n | truth(lo<<(64-n))
}

func (x long) normalized() long {
	if x.hi|x.lo == 0 {
		return long{negative: x.negative, exp: zeroExp}
	}
	if x.hi == 0 {
		x.hi, x.lo, x.exp = x.lo, 0, x.exp-64
	}
	n := bits.LeadingZeros64(x.hi)
	x.hi, x.lo, x.exp = x.hi<<n|x.lo>>(64-n), x.lo<<n, x.exp-n
	return x
}

// round returns the number of the format that is nearest to x, which is finite.
func (f longFormat) round(x long) long {
	x = x.normalized()
	exp := max(x.exp, 1-longBias)
	hi, lo := shiftRight(x.hi, x.lo, 128-f.precision-2+exp-x.exp) // two bits more than fit
	lo, carry := bits.Add64(lo, 1+lo>>2&1, 0)
	x.hi, x.lo, x.exp = hi+carry, lo&^3, exp+128-f.precision-2
	if x = x.normalized(); x.exp > longBias {
		return long{negative: x.negative, exp: infExp, hi: 1 << 63}
	}
	return x
}

func compareMagnitudes(x, y long) int {
	return cmp.Or(cmp.Compare(x.exp, y.exp), cmp.Compare(x.hi, y.hi), cmp.Compare(x.lo, y.lo))
}

// compareLongs takes no NaN, and puts -0 before +0.
func compareLongs(x, y long) int {
	order := 1
	if x.negative == y.negative {
		order = compareMagnitudes(x, y)
	}
	if x.negative {
		return -order
	}
	return order
}

func (x long) isNaN() bool { return x.exp == nanExp }

// firstNaN returns the first of x and y that is a NaN, if either is.
func firstNaN(x, y long) (long, bool) {
	if x.isNaN() {
		return x, true
	}
	return y, y.isNaN()
}

func (f longFormat) sum(x, y long) long {
	if nan, ok := firstNaN(x, y); ok {
		return nan
	}
	order := compareMagnitudes(x, y)
	if order < 0 {
		x, y = y, x
	}
	switch opposed := x.negative != y.negative; {
	case opposed && y.exp == infExp:
		return longNaN
	case opposed && order == 0:
		return long{exp: zeroExp}
	case x.exp == infExp:
		return x
	}
	hi, lo := shiftRight(y.hi, y.lo, x.exp-y.exp+1)
	x.hi, x.lo = shiftRight(x.hi, x.lo, 1) // room for the carry
	x.exp++
	var carry uint64
	if x.negative == y.negative {
		x.lo, carry = bits.Add64(x.lo, lo, 0)
		x.hi += hi + carry
	} else {
		x.lo, carry = bits.Sub64(x.lo, lo, 0)
		x.hi -= hi + carry
	}
	return f.round(x)
}

func (f longFormat) product(x, y long) long {
	if nan, ok := firstNaN(x, y); ok {
		return nan
	}
	p := long{negative: x.negative != y.negative, exp: x.exp + y.exp + 1}
	if max(x.exp, y.exp) == infExp {
		if min(x.exp, y.exp) == zeroExp {
			return longNaN
		}
		p.exp, p.hi = infExp, 1<<63
		return p
	}
	p.hi, p.lo = bits.Mul64(x.hi, y.hi)
	third, fourth := bits.Mul64(x.lo, y.lo)
	for _, factors := range [...][2]uint64{{x.hi, y.lo}, {x.lo, y.hi}} {
		hi, lo := bits.Mul64(factors[0], factors[1])
		var carry uint64
		third, carry = bits.Add64(third, lo, 0)
		p.lo, carry = bits.Add64(p.lo, hi, carry)
		p.hi += carry
	}
	p.lo |= truth(third | fourth)
	return f.round(p)
}
