package op

import (
	"encoding/binary"
	"runtime"
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
)

// addLongFloats defines the operators on binary128, and on C's long double as Linux lays it out.
func addLongFloats() {
	f := binary128
	if runtime.GOARCH == "amd64" {
		f = x87
	}
	f.addOperators(datatype.LongDouble, datatype.LongDoubleComplex)
	MinLoc.add(datatype.LongDoubleInt, eachElement(longSize+4, f.locate(-1)), "")
	MaxLoc.add(datatype.LongDoubleInt, eachElement(longSize+4, f.locate(1)), "")
	addCopies(datatype.LongDoubleInt)
	binary128.addOperators(datatype.Float128, datatype.Complex256)
}

func (f longFormat) addOperators(realType, complexType *datatype.Type) {
	Sum.add(realType, f.loop(f.sum), "")
	Prod.add(realType, f.loop(f.product), "")
	Min.add(realType, f.loop(extremeLong(-1)), "")
	Max.add(realType, f.loop(extremeLong(1)), "")
	Sum.add(complexType, f.loop(f.sum), "")
	Prod.add(complexType, eachElement(2*longSize, f.complexProduct), "")
	addCopies(realType, complexType)
}

// eachElement returns the loop that applies a rule to elements of the given size.
func eachElement(size int, rule func(dst, left, right []byte)) loop {
	return func(dst, left, right unsafe.Pointer, n int) {
		d, l, r := unsafe.Slice((*byte)(dst), n), unsafe.Slice((*byte)(left), n), unsafe.Slice((*byte)(right), n)
		for i := 0; i < n; i += size {
			rule(d[i:i+size], l[i:i+size], r[i:i+size])
		}
	}
}

func (f longFormat) loop(rule func(x, y long) long) loop {
	return eachElement(longSize, func(dst, left, right []byte) { f.store(dst, rule(f.load(left), f.load(right))) })
}

// extremeLong returns the rule of Max for the direction 1, and of Min for -1.
func extremeLong(direction int) func(x, y long) long {
	return func(x, y long) long {
		if nan, ok := firstNaN(x, y); ok {
			return nan
		}
		if compareLongs(y, x) == direction {
			return y
		}
		return x
	}
}

func (f longFormat) complexProduct(dst, left, right []byte) {
	a, b, c, d := f.load(left), f.load(left[longSize:]), f.load(right), f.load(right[longSize:])
	bd := f.product(b, d)
	bd.negative = !bd.negative
	f.store(dst, f.sum(f.product(a, c), bd))
	f.store(dst[longSize:], f.sum(f.product(a, d), f.product(b, c)))
}

// locate returns the rule of MaxLoc for the direction 1, and of MinLoc for -1.
func (f longFormat) locate(direction int) func(dst, left, right []byte) {
	index := func(pair []byte) int32 { return int32(binary.LittleEndian.Uint32(pair[longSize:])) }
	return func(dst, left, right []byte) {
		var rightWins bool
		switch x, y := f.load(left), f.load(right); {
		case x.isNaN() != y.isNaN():
			rightWins = y.isNaN()
		case x.isNaN(), x == y, x.exp == zeroExp && y.exp == zeroExp:
			rightWins = index(right) < index(left)
		default:
			rightWins = compareLongs(y, x) == direction
		}
		if rightWins {
			left = right
		}
		copy(dst, left)
	}
}
