package datatype_test

import (
	"errors"
	"strings"
	"testing"
	"unsafe"

	. "github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpierr"
)

type (
	celsius  float32
	hottest  Loc[celsius]
	particle struct {
		Alive bool
		pos   [3]float64
		_     int32
		Kind  struct {
			Charge int8
			Mass   float32
		}
		Tag uint16
	}
)

func TestOfPredefined(t *testing.T) {
	for i, c := range [][2]*Type{
		{must(Of[bool]()), Bool}, {must(Of[byte]()), Uint8}, {must(Of[rune]()), Int32},
		{must(Of[int]()), Int64}, {must(Of[uint]()), Uint64}, {must(Of[uintptr]()), Uint64},
		{must(Of[celsius]()), Float32}, {must(Of[complex64]()), Complex64},
		{must(Of[Loc[celsius]]()), must(Of[Loc[float32]]())},
		{must(Of[hottest]()), must(Of[Loc[float32]]())},
		{must(Of[particle]()), must(Of[particle]())},
		{must(Of[struct {
			Value float64
			Index int32
		}]()), DoubleInt},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
}

func checkLayout[T any](t *testing.T, size int) {
	t.Helper()
	typ := must(Of[T]())
	var zero T
	if lb, extent := typ.Extent(); typ.Size() != size || lb != 0 || extent != int(unsafe.Sizeof(zero)) {
		t.Errorf("%T: size %d, lb %d, extent %d; want %d, 0, %d", zero, typ.Size(), lb, extent, size, unsafe.Sizeof(zero))
	}
}

func TestOfLayouts(t *testing.T) {
	checkLayout[particle](t, 32)
	checkLayout[[5]particle](t, 160)
	checkLayout[[2][3]complex64](t, 48)
	checkLayout[struct{}](t, 0)
	checkLayout[[0]int](t, 0)
	checkLayout[Loc[int8]](t, 9)
	checkLayout[Loc[complex128]](t, 24)
	checkLayout[Loc[struct{}]](t, 8)
	checkLayout[struct{ _, x int32 }](t, 4)
	checkLayout[struct {
		x int32
		_ [0]func() // Go pads after a last field without size
	}](t, 4)
}

func TestStructsSurvivePacking(t *testing.T) {
	src, dst := make([]particle, 150), make([]particle, 150)
	for i := range src {
		src[i] = particle{Alive: i%2 == 0, pos: [3]float64{1, float64(i), 3}, Tag: uint16(i)}
		src[i].Kind.Charge, src[i].Kind.Mass = int8(i%100), float32(i)
	}
	typ := must(Of[particle]())
	Copy(At(unsafe.Pointer(&dst[0]), len(dst), typ), At(unsafe.Pointer(&src[0]), len(src), typ))
	for i := range src {
		if dst[i] != src[i] {
			t.Fatalf("particle %d is %+v, want %+v", i, dst[i], src[i])
		}
	}
}

func TestOfRefusesPointers(t *testing.T) {
	type row struct{ Cells [2]struct{ Name string } }
	for text, err := range map[string]error{
		"string holds":                          errorOf(Of[string]()),
		"[]int holds":                           errorOf(Of[[]int]()),
		"interface {} holds":                    errorOf(Of[any]()),
		"unsafe.Pointer holds":                  errorOf(Of[unsafe.Pointer]()),
		"._ (*int) holds":                       errorOf(Of[struct{ _ *int }]()),
		"row.Cells[i].Name (string) holds":      errorOf(Of[row]()),
		"Loc[map[int]int].Value (map[int]int) ": errorOf(Of[Loc[map[int]int]]()),
	} {
		if !errors.Is(err, mpierr.Type) || !strings.Contains(err.Error(), text) {
			t.Errorf("got %v, want %q", err, text)
		}
	}
}

func TestPairs(t *testing.T) {
	for typ, want := range map[*Type][5]int{
		FloatInt: {8, 0, 8, 0, 8}, DoubleInt: {12, 0, 16, 0, 12}, LongInt: {12, 0, 16, 0, 12},
		TwoInt: {8, 0, 8, 0, 8}, ShortInt: {6, 0, 8, 0, 8}, must(Of[Loc[uint16]]()): {10, 0, 16, 0, 16},
	} {
		if got := facts(typ); got != want {
			t.Errorf("%v: size and bounds are %v, want %v", typ, got, want)
		}
		if base, n, _ := must(Contiguous(3, typ)).SinglePredefined(); base != typ || n != 3 {
			t.Errorf("three of %v are %d of %v", typ, n, base)
		}
	}
	for bytes, want := range map[int]struct {
		n     int
		whole bool
	}{-1: {0, false}, 0: {0, true}, 7: {0, false}, 8: {1, true}, 9: {1, false}, 12: {2, true}, 32: {5, true}} {
		if n, whole := DoubleInt.Elements(bytes); n != want.n || whole != want.whole {
			t.Errorf("Elements(%d) = %d, %v; want %v", bytes, n, whole, want)
		}
	}
}

func TestFitsIn(t *testing.T) {
	marked := must(Struct([]int{1, 1, 0}, []int{0, 0, 8}, []*Type{LB, Int32, Float64}))
	for _, c := range []struct {
		typ, elem *Type
		want      bool
	}{
		{marked, Int32, true}, {marked, Float32, false}, {marked, Uint32, false},
		{marked, Uint8, true}, {marked, Byte, true}, {marked, must(Of[[4]byte]()), true}, {marked, Int8, false},
		{Byte, Float64, false}, {DoubleInt, Float64, false}, {Float64, DoubleInt, true},
		{Float64, must(Of[particle]()), true}, {Int32, must(Of[particle]()), false},
	} {
		if got := c.typ.FitsIn(c.elem); got != c.want {
			t.Errorf("%v.FitsIn(%v) = %v", c.typ, c.elem, got)
		}
	}
}

func TestOfNamesNoTypeThatContiguousShares(t *testing.T) {
	shared, err := Contiguous(37, Int16)
	if err != nil {
		t.Fatal(err)
	}
	before := shared.String()
	if _, err := Of[[37]int16](); err != nil || shared.String() != before {
		t.Errorf("%s has become %s (%v)", before, shared, err)
	}
}
