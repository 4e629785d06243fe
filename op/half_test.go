package op_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/op"
)

func exactly(x float64) *big.Float { return big.NewFloat(x).SetPrec(600) }

// halfModel rounds by math/big to a format of 16 bits.
type halfModel struct{ precision, bias int }

func (m halfModel) round(x *big.Float) float64 {
	exp := max(x.MantExp(nil), 2-m.bias)
	// Next to this power of two, one more bit of precision ends at the format's last place.
	offset := new(big.Float).SetMantExp(big.NewFloat(1), exp)
	sum := new(big.Float).SetPrec(uint(m.precision+1)).Add(new(big.Float).Abs(x), offset)
	magnitude, _ := sum.Sub(sum, offset).Float64()
	if magnitude >= math.Ldexp(1, m.bias+1) {
		magnitude = math.Inf(1)
	}
	if x.Signbit() {
		return -magnitude
	}
	return magnitude
}

func same(x, y float64) bool {
	return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func reduced[T any](o *op.Op, typ *datatype.Type, left, right []T) []T {
	dst := make([]T, len(left))
	return must(dst, must(o.Bind(typ)).Apply(data(dst), data(left), data(right)))
}

func checkHalf[H interface{ Float64() float64 }](t *testing.T, m halfModel, fromBits func(uint16) H, round func(float64) H) {
	var left, right []H
	special := []float64{0, math.Copysign(0, -1), 1, -1, math.Inf(1), math.Inf(-1), math.NaN()}
	for _, x := range special {
		for _, y := range special {
			left, right = append(left, round(x)), append(right, round(y))
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for bits := range 1 << 16 { // every number, with any other or with one close in magnitude
		other := uint16(bits) ^ uint16(random.Uint32())>>(4*random.IntN(3)) ^ uint16(random.IntN(2))<<15
		left, right = append(left, fromBits(uint16(bits))), append(right, fromBits(other))
	}
	typ := must(datatype.Of[H]())
	results := map[*op.Op][]H{op.Sum: nil, op.Prod: nil, op.Min: nil, op.Max: nil, op.Replace: nil, op.NoOp: nil}
	for o := range results {
		results[o] = reduced(o, typ, left, right)
	}
	for i := range left {
		x, y := left[i].Float64(), right[i].Float64()
		sum, product := x+y, x*y
		if finite(x) && finite(y) {
			sum, product = m.round(exactly(0).Add(exactly(x), exactly(y))), m.round(exactly(0).Mul(exactly(x), exactly(y)))
		}
		for o, want := range map[*op.Op]float64{op.Sum: sum, op.Prod: product, op.Min: min(x, y), op.Max: max(x, y), op.Replace: y, op.NoOp: x} {
			alone := reduced(o, typ, left[i:i+1], right[i:i+1])[0].Float64() // too short for a vector loop
			if got := results[o][i].Float64(); !same(got, want) || !same(alone, want) {
				t.Fatalf("%v of the %v %x and %x is %x, and alone %x; want %x", o, typ, x, y, got, alone, want)
			}
		}
	}
	x := locs([]H{round(-6), round(3), round(math.NaN())}, 1, 1<<40, 9)
	y := locs([]H{round(5), round(3), round(1)}, 4, 4, 4)
	check(t, op.MinLoc, x, y, x[0], y[1], x[2])
	check(t, op.MaxLoc, x, y, y[0], y[1], x[2])
}

func TestHalvesRoundAsMathBigDoes(t *testing.T) {
	checkHalf(t, halfModel{11, 15}, datatype.F16FromBits, datatype.NewF16)
	checkHalf(t, halfModel{8, 127}, datatype.BF16FromBits, datatype.NewBF16)
}

func TestComplex32RoundsEachPartOnce(t *testing.T) {
	m, random := halfModel{11, 15}, rand.New(rand.NewPCG(3, 4))
	draw := func() float64 {
		return datatype.F16FromBits(uint16(random.IntN(0x7c00) | random.IntN(2)<<15)).Float64()
	}
	// 3 × 683 is a tie, which only a product too small for a float64's sum breaks.
	cases := [][4]float64{{3, 0x1p-24, 683, -0x1p-24}, {3, 0x1p-24, 685, 0x1p-24}}
	for range 5000 {
		cases = append(cases, [4]float64{draw(), draw(), draw(), draw()})
	}
	add := func(x, y float64) float64 { return m.round(exactly(0).Add(exactly(x), exactly(y))) }
	for _, v := range cases {
		a, b, c, d := v[0], v[1], v[2], v[3]
		left, right := []datatype.F16{datatype.NewF16(a), datatype.NewF16(b)}, []datatype.F16{datatype.NewF16(c), datatype.NewF16(d)}
		for o, want := range map[*op.Op][2]float64{op.Sum: {add(a, c), add(b, d)}, op.Prod: {add(a*c, -b*d), add(a*d, b*c)}} {
			if got := reduced(o, datatype.Complex32, left, right); !same(got[0].Float64(), want[0]) || !same(got[1].Float64(), want[1]) {
				t.Fatalf("%v of %v and %v is %v, want %v", o, left, right, got, want)
			}
		}
	}
	one, inf := datatype.NewF16(1), datatype.NewF16(math.Inf(1))
	if got := reduced(op.Prod, datatype.Complex32, []datatype.F16{inf, one}, []datatype.F16{one, one}); got[0] != inf || got[1] != inf {
		t.Errorf("(Inf+i)(1+i) is %v", got)
	}
}

func BenchmarkSumOfHalves(b *testing.B) {
	x := make([]datatype.F16, 4<<10)
	for i := range x {
		x[i] = datatype.NewF16(float64(i))
	}
	k, dst := must(op.Sum.Bind(datatype.Float16)), data(make([]datatype.F16, len(x)))
	b.SetBytes(int64(dst.Len()))
	for b.Loop() {
		if err := k.Apply(dst, data(x), data(x)); err != nil {
			b.Fatal(err)
		}
	}
}
