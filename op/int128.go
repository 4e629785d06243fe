package op

import (
	"math/bits"
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
)

// int128 is a signed integer as a little-endian machine lays it out.
type int128 struct{ lo, hi uint64 }

func addInt128() {
	for o, rule := range map[*Op]func(x, y int128) int128{
		Sum: int128.sum, Prod: int128.product, Min: int128.min, Max: int128.max,
		LAnd: func(x, y int128) int128 { return int128{lo: x.truth() & y.truth()} },
		LOr:  func(x, y int128) int128 { return int128{lo: x.truth() | y.truth()} },
		LXor: func(x, y int128) int128 { return int128{lo: x.truth() ^ y.truth()} },
	} {
		o.add(datatype.Int128, func(dst, left, right unsafe.Pointer, n int) {
			for i := range count[int128](n) {
				*at[int128](dst, i) = rule(*at[int128](left, i), *at[int128](right, i))
			}
		}, "")
	}
	addBitwise[uint64](datatype.Int128)
	addCopies(datatype.Int128)
}

func (x int128) sum(y int128) int128 {
	lo, carry := bits.Add64(x.lo, y.lo, 0)
	return int128{lo, x.hi + y.hi + carry}
}

func (x int128) product(y int128) int128 {
	hi, lo := bits.Mul64(x.lo, y.lo)
	return int128{lo, hi + x.hi*y.lo + x.lo*y.hi}
}

func (x int128) less(y int128) bool { return int64(x.hi) < int64(y.hi) || x.hi == y.hi && x.lo < y.lo }

func (x int128) min(y int128) int128 {
	if y.less(x) {
		return y
	}
	return x
}

func (x int128) max(y int128) int128 {
	if x.less(y) {
		return y
	}
	return x
}

func (x int128) truth() uint64 { return truth(x.lo | x.hi) }
