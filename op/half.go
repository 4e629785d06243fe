package op

import (
	"math"
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
)

// Floats of 16 bits are reduced as float64s. A product is then exact, and a sum
// has over twice the precision that is kept, so rounding it twice does no harm.

func addHalves() {
	addHalf(datatype.Float16, datatype.NewF16)
	addHalf(datatype.BFloat16, datatype.NewBF16)
	Sum.add(datatype.Complex32, halfLoop(datatype.NewF16, sumOf), "sumFloat16")
	Prod.add(datatype.Complex32, productComplex32, "")
	addCopies(datatype.Complex32)
}

type half interface {
	datatype.F16 | datatype.BF16
	Float64() float64
}

func addHalf[H half](base *datatype.Type, round func(float64) H) {
	Sum.add(base, halfLoop(round, sumOf), "sum"+base.String())
	Prod.add(base, halfLoop(round, func(x, y float64) float64 { return unlessNaN(x, y, x*y) }), "prod"+base.String())
	Min.add(base, halfLoop(round, func(x, y float64) float64 { return unlessNaN(x, y, min(x, y)) }), "")
	Max.add(base, halfLoop(round, func(x, y float64) float64 { return unlessNaN(x, y, max(x, y)) }), "")
	pair, _ := datatype.Of[datatype.Loc[H]]() // a pair of numbers is never refused
	MinLoc.add(pair, eachElement(pair.Size(), locateHalf[H](false)), "")
	MaxLoc.add(pair, eachElement(pair.Size(), locateHalf[H](true)), "")
	addCopies(base, pair)
}

func sumOf(x, y float64) float64 { return unlessNaN(x, y, x+y) }

func halfLoop[H half](round func(float64) H, rule func(x, y float64) float64) loop {
	return func(dst, left, right unsafe.Pointer, n int) {
		for i := range count[H](n) {
			*at[H](dst, i) = round(rule((*at[H](left, i)).Float64(), (*at[H](right, i)).Float64()))
		}
	}
}

func locateHalf[H half](greatest bool) func(dst, left, right []byte) {
	value := func(pair []byte) float64 { return (*(*H)(address(pair))).Float64() }
	index := func(pair []byte) int64 { return *(*int64)(address(pair[2:])) }
	return func(dst, left, right []byte) {
		if rightWins(value(left), value(right), index(left), index(right), greatest) {
			left = right
		}
		copy(dst, left)
	}
}

func productComplex32(dst, left, right unsafe.Pointer, n int) {
	type complex32 [2]datatype.F16
	for i := range count[complex32](n) {
		x, y := *at[complex32](left, i), *at[complex32](right, i)
		a, b, c, d := x[0].Float64(), x[1].Float64(), y[0].Float64(), y[1].Float64()
		*at[complex32](dst, i) = complex32{datatype.NewF16(sumToOdd(a*c, -b*d)), datatype.NewF16(sumToOdd(a*d, b*c))}
	}
}

// sumToOdd returns x+y, or if that is inexact, its neighbour with an odd last
// bit. Rounding that to fewer bits gives what rounding the exact sum would.
func sumToOdd(x, y float64) float64 {
	if math.Abs(x) < math.Abs(y) {
		x, y = y, x
	}
	sum := sumOf(x, y)
	if lost := y - (sum - x); lost != 0 && !isNaN(lost) && math.Float64bits(sum)&1 == 0 {
		return math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return sum
}
