package datatype

import (
	"math"
	"strconv"
)

// F16 is an IEEE 754 binary16 number, whose Type is [Float16]. It is a struct so
// that Go's operators and conversions cannot take its bits for an integer.
type F16 struct{ bits float16Bits }

// BF16 is a bfloat16 number, the upper half of a float32. Its Type is [BFloat16].
type BF16 struct{ bits bfloat16Bits }

// By these Of knows F16 and BF16, and also the types defined from them.
type (
	float16Bits  uint16
	bfloat16Bits uint16
)

// NewF16 returns the F16 that is nearest to x; a tie goes to the even one.
func NewF16(x float64) F16 { return F16{float16Bits(narrow(x, float16Fraction))} }

// NewBF16 returns the BF16 that is nearest to x; a tie goes to the even one.
func NewBF16(x float64) BF16 { return BF16{bfloat16Bits(narrow(x, bfloat16Fraction))} }

// F16FromBits returns the F16 with the given encoding.
func F16FromBits(bits uint16) F16 { return F16{float16Bits(bits)} }

// BF16FromBits returns the BF16 with the given encoding.
func BF16FromBits(bits uint16) BF16 { return BF16{bfloat16Bits(bits)} }

// Bits returns the encoding of h.
func (h F16) Bits() uint16 { return uint16(h.bits) }

// Bits returns the encoding of h.
func (h BF16) Bits() uint16 { return uint16(h.bits) }

// Float64 returns the value of h, exactly.
func (h F16) Float64() float64 { return widen(uint16(h.bits), float16Fraction) }

// Float64 returns the value of h, exactly.
func (h BF16) Float64() float64 { return widen(uint16(h.bits), bfloat16Fraction) }

func (h F16) String() string  { return strconv.FormatFloat(h.Float64(), 'g', -1, 32) }
func (h BF16) String() string { return strconv.FormatFloat(h.Float64(), 'g', -1, 32) }

// Each format has a sign, then an exponent, then a fraction of this many bits.
const (
	float16Fraction  = 10
	bfloat16Fraction = 7
	float64Fraction  = 52

	halfSign        = 1 << 15
	float64Bias     = 1023
	float64Infinity = 0x7ff << float64Fraction
)

// halfFormat returns the bias of a format of 16 bits, and its encoding of infinity.
func halfFormat(fraction int) (bias int, infinity uint64) {
	return 1<<(14-fraction) - 1, halfSign - 1<<fraction
}

func powerOfTwo(n int) float64 { return math.Float64frombits(uint64(n+float64Bias) << float64Fraction) }

func widen(h uint16, fraction int) float64 {
	bias, infinity := halfFormat(fraction)
	magnitude := uint64(h &^ halfSign)
	wide := magnitude << (float64Fraction - fraction)
	switch {
	case magnitude >= infinity:
		wide |= float64Infinity
	case magnitude >= 1<<fraction:
		wide += uint64(float64Bias-bias) << float64Fraction
	default: // subnormal
		wide = math.Float64bits(float64(int(magnitude)) * powerOfTwo(1-bias-fraction))
	}
	return math.Float64frombits(uint64(h&halfSign)<<48 | wide)
}

func narrow(x float64, fraction int) uint16 {
	bias, infinity := halfFormat(fraction)
	wide, dropped := math.Float64bits(math.Abs(x)), float64Fraction-fraction
	var magnitude uint64
	switch {
	case wide > float64Infinity: // a quiet NaN, with as much of the payload as fits
		magnitude = infinity | 1<<(fraction-1) | wide>>dropped&(1<<fraction-1)
	case math.Abs(x) >= powerOfTwo(1-bias):
		wide -= uint64(float64Bias-bias) << float64Fraction
		// A carry out of the fraction raises the exponent, as it should.
		magnitude = min((wide+1<<(dropped-1)-1+wide>>dropped&1)>>dropped, infinity)
	default: // subnormal
		magnitude = uint64(int(math.RoundToEven(math.Abs(x) * powerOfTwo(bias+fraction-1))))
	}
	return uint16(math.Float64bits(x)>>48&halfSign | magnitude)
}
