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
		{"sumFloat32", single(variadic(build.VADDPS))},
		{"sumFloat64", single(variadic(build.VADDPD))},
		{"sumInt8", single(variadic(build.VPADDB))},
		{"sumInt16", single(variadic(build.VPADDW))},
		{"sumInt32", single(variadic(build.VPADDD))},
		{"sumInt64", single(variadic(build.VPADDQ))},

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
