package datatype_test

import (
	"encoding/binary"
	"errors"
	"math"
	"testing"

	. "github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/testing/typecases"
	"github.com/ompi-go/ompi-go/mpierr"
)

func varints(values ...int) (b []byte) {
	for _, v := range values {
		b = binary.AppendVarint(b, int64(v))
	}
	return b
}

func TestMarshalKeepsPredefinedTypes(t *testing.T) {
	for _, typ := range []*Type{Byte, Uint8, Complex128, UB, ShortInt, must(Of[Loc[float64]]())} {
		if got := must(Unmarshal(Marshal(typ))); got != typ {
			t.Errorf("%v became %v", typ, got)
		}
	}
	if got := must(Unmarshal(Marshal(new(Type)))); got.Size() != 0 {
		t.Errorf("the zero Type became %v", got)
	}
}

func TestSharedSubtypesAreNotExpanded(t *testing.T) {
	typ := Int8
	for range 60 {
		typ = must(Struct([]int{1, 1}, []int{1, 0}, []*Type{typ, typ}))
	}
	description := Marshal(typ)
	got := must(Unmarshal(description))
	if n, _ := got.Elements(1<<60 - 1); len(description) > 1000 || got.Size() != 1<<60 || n != 1<<60-1 {
		t.Errorf("%d bytes describe %v, with %d elements before the last", len(description), got, n)
	}
}

func TestUnmarshalRefuses(t *testing.T) {
	dup, indexed := int(CombinerDup), int(CombinerIndexed)
	for name, description := range map[string][]byte{
		"nil type":          Marshal(nil),
		"trailing byte":     append(Marshal(Int8), 0),
		"endless varint":    {0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff},
		"unknown combiner":  varints(99, 0, 0, 1, 0, 0, 0),
		"forward reference": varints(dup, 0, 0, 1, 500, 0, 0),
		"no base":           varints(dup, 0, 0, 0, 0, 0),
		"huge list":         varints(indexed, math.MaxInt),
		"huge block count":  varints(indexed, 1, math.MinInt, 0, 1, 0, 0, 0),
		"negative count":    varints(int(CombinerContiguous), 1, -1, 0, 1, 0, 0, 0),
	} {
		if typ, err := Unmarshal(description); !errors.Is(err, mpierr.Type) {
			t.Errorf("%s: got %v, %v", name, typ, err)
		}
	}
}

// Whatever Unmarshal accepts must keep to the memory that Within granted it.
func FuzzUnmarshal(f *testing.F) {
	for seed := range uint64(60) {
		f.Add(Marshal(typecases.NewGenerator(seed).Spec().Build(f)), 2)
	}
	f.Add(Marshal(must(HIndexedBlock(1, []int{1 << 62, 1<<62 + 9}, must(Resized(DoubleInt, math.MinInt/2, 1<<61))))), 1)
	f.Fuzz(func(t *testing.T, description []byte, count int) {
		typ, err := Unmarshal(description)
		if err != nil {
			return
		}
		if again := must(Unmarshal(Marshal(typ))); facts(again) != facts(typ) || again.String() != typ.String() {
			t.Fatalf("%v became %v", typ, again)
		}
		const room = 4096
		mem := make([]byte, room)
		trueLB, _ := typ.TrueExtent()
		d, err := Within(mem, room/2-trueLB, count, typ)
		if err != nil {
			return
		}
		for _, part := range []Data{d.Slice(0, room), d.Slice(d.Len()-room, d.Len())} {
			total := 0
			for _, run := range runs(part, mem, 0) {
				if total += run[1]; run[0] < 0 || run[0]+run[1] > room {
					t.Fatalf("%v has the run %v", typ, run)
				}
			}
			if packed := part.Pack(make([]byte, room)); total != part.Len() || packed != total {
				t.Fatalf("%v: %d bytes, %d in runs, %d packed", typ, part.Len(), total, packed)
			}
		}
	})
}

func TestMarshalKeepsItsNumbering(t *testing.T) {
	contiguous := int(CombinerContiguous)
	released := varints(contiguous, 1, 2, 0, 1, 33, contiguous, 1, 3, 0, 1, 34, 0, 35)
	want := must(Contiguous(3, must(Contiguous(2, LongDoubleInt))))
	if got, err := Unmarshal(released); err != nil || got.String() != want.String() || string(Marshal(want)) != string(released) {
		t.Errorf("%v is described as %v, and %v describes %v, %v", want, Marshal(want), released, got, err)
	}
	later := []*Type{
		Float16, BFloat16, Complex32, Float128, Complex256, Int128, TwoFloat32, TwoFloat64,
		must(Of[Loc[F16]]()), must(Of[Loc[BF16]]()),
	}
	for i, typ := range later {
		description := varints(0, -2-i)
		if got, err := Unmarshal(description); got != typ || string(Marshal(typ)) != string(description) {
			t.Errorf("%v is described as %v, and %v describes %v, %v", typ, Marshal(typ), description, got, err)
		}
	}
	if typ, err := Unmarshal(varints(0, -2-len(later))); !errors.Is(err, mpierr.Type) {
		t.Errorf("a type that does not exist became %v, %v", typ, err)
	}
}
