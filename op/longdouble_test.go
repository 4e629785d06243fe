package op

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/big"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
)

// exact is enough precision for the sum of the largest number and the smallest.
const exact = 1 << 16

// encode lays a number out from its parts. The significand has all its bits.
func (f longFormat) encode(negative bool, stored int, significand *big.Int) []byte {
	fraction, width := new(big.Int).Set(significand), f.precision
	if f == binary128 {
		width--
		fraction.SetBit(fraction, width, 0)
	}
	if negative {
		stored |= 1 << 15
	}
	b := fraction.Or(fraction, new(big.Int).Lsh(big.NewInt(int64(stored)), uint(width))).FillBytes(make([]byte, longSize))
	slices.Reverse(b)
	return b
}

// nearest rounds by math/big, and lays the result out.
func (f longFormat) nearest(x *big.Float) []byte {
	stored := max(x.MantExp(nil)-1+longBias, 1)
	scaled := new(big.Float).SetMantExp(x, longBias-stored+f.precision-1)
	// Next to this power of two, a precision of one more bit leaves room for whole numbers only.
	offset := new(big.Float).SetMantExp(big.NewFloat(1), f.precision)
	rounded := new(big.Float).SetPrec(uint(f.precision+1)).Add(scaled.Abs(scaled), offset)
	significand, _ := rounded.Sub(rounded, offset).Int(nil)
	switch {
	case significand.BitLen() > f.precision:
		significand.Rsh(significand, 1)
		stored++
	case significand.BitLen() < f.precision:
		stored = 0
	}
	if stored >= longInfinity {
		stored, significand = longInfinity, new(big.Int).Lsh(big.NewInt(1), uint(f.precision-1))
	}
	return f.encode(x.Signbit(), stored, significand)
}

// draw returns a finite number whose bits come in runs, which makes for ties and long carries.
func (f longFormat) draw(random *rand.Rand) *big.Float {
	significand, bit, change := new(big.Int), uint(0), 1+random.IntN(60)
	for i := range f.precision {
		if random.IntN(change) == 0 {
			bit = random.UintN(2)
		}
		significand.SetBit(significand, i, bit)
	}
	centres := []int{0, 0, 0, -longBias, -longBias / 2, longBias / 2, longBias}
	exp := centres[random.IntN(len(centres))] + int(random.NormFloat64()*float64(random.IntN(100)))
	x := new(big.Float).SetInt(significand)
	if random.IntN(2) == 0 {
		x.Neg(x)
	}
	return x.SetMantExp(x, min(max(exp, 1-longBias), longBias)-f.precision+1)
}

func applyLoop(l loop, left, right []byte) []byte {
	dst := make([]byte, len(left))
	l(address(dst), address(left), address(right), len(left))
	return dst
}

func TestLongArithmeticRoundsAsMathBigDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, f := range []longFormat{x87, binary128} {
		for range 2000 {
			x, y := f.draw(random), f.draw(random)
			check := func(name string, rule func(x, y long) long, result *big.Float) {
				if got, want := applyLoop(f.loop(rule), f.nearest(x), f.nearest(y)), f.nearest(result); !bytes.Equal(got, want) {
					t.Fatalf("with %d bits, the %s of %x and %x is %x, want %x", f.precision, name, x, y, got, want)
				}
			}
			check("sum", f.sum, new(big.Float).SetPrec(exact).Add(x, y))
			check("product", f.product, new(big.Float).SetPrec(exact).Mul(x, y))
			if x.Sign() != 0 || y.Sign() != 0 {
				check("minimum", extremeLong(-1), slices.MinFunc([]*big.Float{x, y}, (*big.Float).Cmp))
				check("maximum", extremeLong(1), slices.MaxFunc([]*big.Float{x, y}, (*big.Float).Cmp))
			}
		}
	}
}

func TestLongLayouts(t *testing.T) {
	for f, want := range map[longFormat]string{x87: "00000000000000a000c0000000000000", binary128: "000000000000000000000000004000c0"} {
		if got := hex.EncodeToString(f.nearest(big.NewFloat(-2.5))); got != want {
			t.Errorf("with %d bits, -2.5 is %s, want %s", f.precision, got, want)
		}
	}
}

// native lays numbers out as this machine's long doubles.
func native(values ...float64) []byte {
	if runtime.GOARCH == "amd64" {
		return x87.layOut(values...)
	}
	return binary128.layOut(values...)
}

func (f longFormat) layOut(values ...float64) (b []byte) {
	for _, v := range values {
		switch {
		case math.IsNaN(v):
			b = append(b, f.encode(false, longInfinity, new(big.Int).Lsh(big.NewInt(3), uint(f.precision-2)))...)
		case math.IsInf(v, 0):
			b = append(b, f.nearest(new(big.Float).SetMantExp(big.NewFloat(math.Copysign(1, v)), 2*longBias))...)
		default:
			b = append(b, f.nearest(big.NewFloat(v))...)
		}
	}
	return b
}

func wantReduction(t *testing.T, o *Op, typ *datatype.Type, left, right, want []byte) {
	t.Helper()
	kernel, err := o.Bind(typ)
	got := slices.Clone(left)
	if err == nil {
		err = kernel.Apply(datatype.Bytes(got), datatype.Bytes(got), datatype.Bytes(right))
	}
	if err != nil || !bytes.Equal(got, want) {
		t.Errorf("%v of the %v %x and %x is %x, %v; want %x", o, typ, left, right, got, err, want)
	}
}

var specialValues = []float64{0, math.Copysign(0, -1), 1.5, -1.5, 7, math.Inf(1), math.Inf(-1), math.NaN()}

func TestLongDoublesBehaveAsFloatsDo(t *testing.T) {
	pair := func(v float64, index uint32) []byte { return binary.LittleEndian.AppendUint32(native(v), index) }
	for _, x := range specialValues {
		for _, y := range specialValues {
			for o, want := range map[*Op]float64{Sum: x + y, Prod: x * y, Min: min(x, y), Max: max(x, y), Replace: y, NoOp: x} {
				wantReduction(t, o, datatype.LongDouble, native(x, x), native(y, y), native(want, want))
			}
			for o, beats := range map[*Op]bool{MinLoc: x < y, MaxLoc: x > y} {
				want := pair(y, 3)
				if beats || math.IsNaN(x) && !math.IsNaN(y) {
					want = pair(x, 5)
				}
				wantReduction(t, o, datatype.LongDoubleInt, pair(x, 5), pair(y, 3), want)
				wantReduction(t, o, datatype.LongDoubleInt, pair(y, 3), pair(x, 5), want)
			}
		}
	}
	wantReduction(t, Sum, datatype.LongDoubleComplex, native(1, 2), native(3, 5), native(4, 7))
	wantReduction(t, Prod, datatype.LongDoubleComplex, native(1, 2), native(3, 5), native(-7, 11))
}

func TestLongDoubleTypes(t *testing.T) {
	for typ, want := range map[*datatype.Type][2]int{
		datatype.LongDouble: {16, 16}, datatype.LongDoubleComplex: {32, 32}, datatype.LongDoubleInt: {20, 32},
	} {
		if _, extent := typ.Extent(); [2]int{typ.Size(), extent} != want {
			t.Errorf("%v has the size %d and the extent %d, want %v", typ, typ.Size(), extent, want)
		}
		if again, err := datatype.Unmarshal(datatype.Marshal(typ)); again != typ {
			t.Errorf("%v travels as %v, %v", typ, again, err)
		}
	}
}
