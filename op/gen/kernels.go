package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// instruction has its operands in Go's order: second source, first source, destination.
type instruction func(second, first, dst operand.Op)

// variadic adapts an instruction that also has masked forms.
func variadic(emit func(...operand.Op)) instruction {
	return func(second, first, dst operand.Op) { emit(second, first, dst) }
}

func kernels() []kernel {
	return []kernel{
		{"sumFloat16", float16(build.VADDPS)},
		{"sumBFloat16", bfloat16(build.VADDPS)},
		{"sumFloat32", single(variadic(build.VADDPS))},
		{"sumFloat64", single(variadic(build.VADDPD))},
		{"sumInt8", single(variadic(build.VPADDB))},
		{"sumInt16", single(variadic(build.VPADDW))},
		{"sumInt32", single(variadic(build.VPADDD))},
		{"sumInt64", single(variadic(build.VPADDQ))},

		{"prodFloat16", float16(build.VMULPS)},
		{"prodBFloat16", bfloat16(build.VMULPS)},
		{"prodFloat32", single(variadic(build.VMULPS))},
		{"prodFloat64", single(variadic(build.VMULPD))},
		{"prodInt8", prodInt8},
		{"prodInt16", single(variadic(build.VPMULLW))},
		{"prodInt32", single(variadic(build.VPMULLD))},
		{"prodInt64", func() combine { return prodInt64 }},

		{"minFloat32", extremeFloat(variadic(build.VMINPS), build.VPOR, build.VCMPPS)},
		{"minFloat64", extremeFloat(variadic(build.VMINPD), build.VPOR, build.VCMPPD)},
		{"minInt8", single(variadic(build.VPMINSB))},
		{"minInt16", single(variadic(build.VPMINSW))},
		{"minInt32", single(variadic(build.VPMINSD))},
		{"minInt64", extremeInt64(least, signed)},
		{"minUint8", single(variadic(build.VPMINUB))},
		{"minUint16", single(variadic(build.VPMINUW))},
		{"minUint32", single(variadic(build.VPMINUD))},
		{"minUint64", extremeInt64(least, unsigned)},

		{"maxFloat32", extremeFloat(variadic(build.VMAXPS), build.VPAND, build.VCMPPS)},
		{"maxFloat64", extremeFloat(variadic(build.VMAXPD), build.VPAND, build.VCMPPD)},
		{"maxInt8", single(variadic(build.VPMAXSB))},
		{"maxInt16", single(variadic(build.VPMAXSW))},
		{"maxInt32", single(variadic(build.VPMAXSD))},
		{"maxInt64", extremeInt64(greatest, signed)},
		{"maxUint8", single(variadic(build.VPMAXUB))},
		{"maxUint16", single(variadic(build.VPMAXUW))},
		{"maxUint32", single(variadic(build.VPMAXUD))},
		{"maxUint64", extremeInt64(greatest, unsigned)},

		{"andBits", single(build.VPAND)},
		{"orBits", single(build.VPOR)},
		{"xorBits", single(build.VPXOR)},
	}
}

// single is an operator that is one instruction. Left is its first source, so of
// two NaNs the left one is kept.
func single(emit instruction) func() combine {
	return func() combine {
		return func(left, right reg.VecVirtual) reg.VecVirtual {
			emit(right, left, left)
			return left
		}
	}
}

// ones returns a register with every bit set.
func ones() reg.VecVirtual {
	v := build.YMM()
	build.VPCMPEQB(v, v, v)
	return v
}

// float16 works on each half of a vector as float32s, which have precision enough
// that rounding twice does no harm.
func float16(emit func(...operand.Op)) func() combine {
	const upper, toNearest = operand.U8(1), operand.U8(0)
	return func() combine {
		return func(left, right reg.VecVirtual) reg.VecVirtual {
			widen := func(v reg.VecVirtual) (low, high reg.VecVirtual) {
				low, high = build.YMM(), build.YMM()
				build.VCVTPH2PS(v.AsX(), low)
				build.VEXTRACTF128(upper, v, high.AsX())
				build.VCVTPH2PS(high.AsX(), high)
				return low, high
			}
			low, high := widen(left)
			rightLow, rightHigh := widen(right)
			emit(rightLow, low, low)
			emit(rightHigh, high, high)
			build.VCVTPS2PH(toNearest, low, low.AsX())
			build.VCVTPS2PH(toNearest, high, high.AsX())
			build.VINSERTF128(upper, high.AsX(), low, low)
			return low
		}
	}
}

// bfloat16 works on the even and the odd elements apart, as the upper halves of float32s.
func bfloat16(emit func(...operand.Op)) func() combine {
	const half, evenWords = operand.U8(16), operand.U8(0x55)
	return func() combine {
		upperHalves, belowTie := ones(), ones()
		build.VPSLLD(half, upperHalves, upperHalves)
		build.VPSRLD(half+1, belowTie, belowTie)
		round := func(v reg.VecVirtual) { // a NaN's lower half is 0, so it stays as it is
			odd := build.YMM()
			build.VPSLLD(half-1, v, odd)
			build.VPSRLD(operand.U8(31), odd, odd)
			build.VPADDD(belowTie, v, v)
			build.VPADDD(odd, v, v)
		}
		return func(left, right reg.VecVirtual) reg.VecVirtual {
			even, rightEven := build.YMM(), build.YMM()
			build.VPSLLD(half, left, even)
			build.VPSLLD(half, right, rightEven)
			build.VPAND(upperHalves, left, left)
			build.VPAND(upperHalves, right, right)
			emit(rightEven, even, even)
			emit(right, left, left)
			round(even)
			round(left)
			build.VPSRLD(half, even, even)
			build.VPBLENDW(evenWords, even, left, left)
			return left
		}
	}
}

// prodInt8 multiplies the even and the odd bytes apart, as 16-bit words.
func prodInt8() combine {
	lowBytes := ones()
	build.VPSRLW(operand.U8(8), lowBytes, lowBytes)
	return func(left, right reg.VecVirtual) reg.VecVirtual {
		even := build.YMM()
		build.VPMULLW(right, left, even)
		build.VPAND(lowBytes, even, even)
		build.VPSRLW(operand.U8(8), left, left)
		build.VPANDN(right, lowBytes, right)
		build.VPMULLW(right, left, left)
		build.VPOR(even, left, left)
		return left
	}
}

// prodInt64 adds up the three products of 32-bit halves that reach the low 64 bits.
func prodInt64(left, right reg.VecVirtual) reg.VecVirtual {
	cross, other := build.YMM(), build.YMM()
	build.VPSRLQ(operand.U8(32), left, cross)
	build.VPMULUDQ(right, cross, cross)
	build.VPSRLQ(operand.U8(32), right, other)
	build.VPMULUDQ(left, other, other)
	build.VPADDQ(other, cross, cross)
	build.VPSLLQ(operand.U8(32), cross, cross)
	build.VPMULUDQ(right, left, left)
	build.VPADDQ(cross, left, left)
	return left
}

// extremeFloat is Min or Max. The instruction gives its second source for equal
// values, so both orders are merged to settle the sign of zero. Then NaNs are put
// back, the left one last.
func extremeFloat(extreme, merge instruction, compare func(...operand.Op)) func() combine {
	const unordered = operand.U8(3)
	return func() combine {
		return func(left, right reg.VecVirtual) reg.VecVirtual {
			result, other := build.YMM(), build.YMM()
			extreme(right, left, result)
			extreme(left, right, other)
			merge(other, result, result)
			for _, v := range []reg.VecVirtual{right, left} {
				compare(unordered, v, v, other)
				build.VPBLENDVB(other, v, result, result)
			}
			return result
		}
	}
}

type (
	extremum   int
	signedness int
)

const (
	least extremum = iota
	greatest
)

const (
	signed signedness = iota
	unsigned
)

// extremeInt64 compares and selects. AVX2 compares only signed numbers, and for
// unsigned ones the answer is the opposite where the top bits differ.
func extremeInt64(want extremum, kind signedness) func() combine {
	return func() combine {
		return func(left, right reg.VecVirtual) reg.VecVirtual {
			leftGreater := build.YMM() // in each top bit
			build.VPCMPGTQ(right, left, leftGreater)
			if kind == unsigned {
				build.VPXOR(left, leftGreater, leftGreater)
				build.VPXOR(right, leftGreater, leftGreater)
			}
			if want == least {
				build.VBLENDVPD(leftGreater, right, left, left)
			} else {
				build.VBLENDVPD(leftGreater, left, right, left)
			}
			return left
		}
	}
}
