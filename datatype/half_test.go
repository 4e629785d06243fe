package datatype_test

import (
	"fmt"
	"math"
	"testing"

	. "github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func ExampleNewBF16() {
	mpitest.Main(4, func(world *mpi.Comm) error {
		gradient := []BF16{NewBF16(1.5), NewBF16(-0.25)}
		if err := world.Allreduce(mpi.InPlace, mpi.Slice(gradient), mpi.Sum); err != nil {
			return err
		}
		bits := []uint16{0x3e00} // 1.5 as another library's float16
		err := world.Allreduce(mpi.InPlace, mpi.Typed(bits, len(bits), Float16), mpi.Sum)
		if world.Rank() == 0 {
			fmt.Println(gradient, F16FromBits(bits[0]))
		}
		return err
	})
	// Output: [6 -1] 6
}

// checkHalves goes through every number, and every boundary between two.
func checkHalves[H interface {
	Bits() uint16
	Float64() float64
}](t *testing.T, fraction, bias int, fromBits func(uint16) H, round func(float64) H) {
	infinity := uint16(1<<15 - 1<<fraction)
	value := func(bits uint16) float64 { // as if infinity's exponent were an ordinary one
		exp, significand := int(bits>>fraction), int(bits)%(1<<fraction)
		if exp > 0 {
			significand += 1 << fraction
		}
		return math.Ldexp(float64(significand), max(exp, 1)-bias-fraction)
	}
	want := func(x float64, bits uint16) {
		if got, negated := round(x).Bits(), round(-x).Bits(); got != bits || negated != bits|1<<15 {
			t.Fatalf("±%x becomes %04x and %04x, want %04x", x, got, negated, bits)
		}
	}
	for bits := range infinity {
		x, tie := value(bits), (value(bits)+value(bits+1))/2
		if got, negated := fromBits(bits).Float64(), fromBits(bits|1<<15).Float64(); got != x || negated != -x || !math.Signbit(negated) {
			t.Fatalf("±%04x is %x and %x, want %x", bits, got, negated, x)
		}
		want(x, bits)
		want(math.Nextafter(tie, 0), bits)
		want(tie, bits+bits&1)
		want(math.Nextafter(tie, math.Inf(1)), bits+1)
	}
	want(math.SmallestNonzeroFloat64, 0)
	want(math.MaxFloat64, infinity)
	want(math.Inf(1), infinity)
	want(math.NaN(), infinity|1<<(fraction-1))
	if inf, nan := fromBits(infinity|1<<15).Float64(), fromBits(infinity+1).Float64(); !math.IsInf(inf, -1) || !math.IsNaN(nan) {
		t.Errorf("-Inf is %v, and a NaN is %v", inf, nan)
	}
}

func TestHalvesRoundToNearestEven(t *testing.T) {
	checkHalves(t, 10, 15, F16FromBits, NewF16)
	checkHalves(t, 7, 127, BF16FromBits, NewBF16)
}

func TestOfKnowsHalvesButNotFortransPairs(t *testing.T) {
	type weight F16
	type floats struct{ Value, Index float32 }
	for typ, want := range map[*Type]*Type{
		must(Of[weight]()): Float16, must(Of[BF16]()): BFloat16, must(Of[[3]F16]()): Float16,
		must(Of[struct{ A, B BF16 }]()): BFloat16, must(Of[floats]()): Float32,
	} {
		if base, _, _ := typ.SinglePredefined(); base != want {
			t.Errorf("%v is made of %v, want %v", typ, base, want)
		}
	}
	for types, want := range map[[2]*Type]bool{
		{Float16, Uint16}: true, {BFloat16, Uint16}: true, {Complex32, Float16}: true, {TwoFloat64, Float64}: true,
		{Float16, BFloat16}: false, {Float16, Int16}: false, {Float128, Float64}: false,
	} {
		if got := types[0].FitsIn(types[1]); got != want {
			t.Errorf("%v fits in %v: %t", types[0], types[1], got)
		}
	}
}
