package datatype_test

import (
	"errors"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	. "github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpierr"
)

func errorOf[T any](_ T, err error) error { return err }

func TestBadArguments(t *testing.T) {
	const huge = math.MaxInt
	one, two := []int{1}, []int{2}
	block, none := []Distribution{DistributeBlock}, []Distribution{DistributeNone}
	for _, c := range []struct {
		err   error
		class mpierr.Class
		text  string
	}{
		{errorOf(Dup(nil)), mpierr.Type, "datatype.Dup: invalid datatype: the base type is nil"},
		{errorOf(Resized(nil, 0, 1)), mpierr.Type, "nil"},
		{errorOf(Subarray(one, one, []int{0}, OrderC, nil)), mpierr.Type, "nil"},
		{errorOf(Struct(one, one, []*Type{nil})), mpierr.Type, "block 0 is nil"},
		{errorOf(Contiguous(-1, Int8)), mpierr.Count, "negative (-1)"},
		{errorOf(Vector(1, -2, 1, Int8)), mpierr.Count, "negative (-2)"},
		{errorOf(HVector(-3, 1, 1, Int8)), mpierr.Count, "negative (-3)"},
		{errorOf(IndexedBlock(-1, nil, Int8)), mpierr.Count, "negative"},
		{errorOf(Indexed(one, []int{0, 1}, Int8)), mpierr.Arg, "1 block lengths for 2"},
		{errorOf(Struct(one, one, nil)), mpierr.Arg, "0 types for 1"},

		{errorOf(Contiguous(huge/2, Int32)), mpierr.Count, "overflow"},
		{errorOf(Vector(2, 1, huge/4, Int64)), mpierr.Count, "overflow"},
		{errorOf(Vector(1<<32, 1<<32, 0, Int8)), mpierr.Count, "overflow"},
		{errorOf(HVector(2, 1, math.MinInt, Int8)), mpierr.Count, "overflow"},
		{errorOf(Indexed(one, []int{1 << 62}, Int32)), mpierr.Count, "overflow"},
		{errorOf(HIndexedBlock(1, []int{huge}, Int8)), mpierr.Count, "overflow"},
		{errorOf(HIndexedBlock(1, []int{-huge + 9, huge - 9}, Int8)), mpierr.Count, "overflow"},
		{errorOf(Resized(Int8, huge, 1)), mpierr.Count, "overflow"},
		{errorOf(Subarray([]int{1, 1 << 32, 1 << 32}, []int{0, 1, 1}, []int{0, 0, 0}, OrderC, Int8)), mpierr.Count, "overflow"},

		{errorOf(Subarray(nil, nil, nil, OrderC, Int8)), mpierr.Arg, "no dimensions"},
		{errorOf(Subarray(two, two, nil, OrderC, Int8)), mpierr.Arg, "0 starts"},
		{errorOf(Subarray(two, two, one, OrderC, Int8)), mpierr.Arg, "2 items from index 1 do not fit a size of 2"},
		{errorOf(Subarray(two, one, one, 7, Int8)), mpierr.Arg, "order 7"},
		{errorOf(Darray(2, 2, two, block, one, two, OrderC, Int8)), mpierr.Rank, "rank 2"},
		{errorOf(Darray(2, 0, two, nil, one, two, OrderC, Int8)), mpierr.Arg, "0 distributions"},
		{errorOf(Darray(4, 0, two, block, one, two, OrderC, Int8)), mpierr.Arg, "does not hold 4"},
		{errorOf(Darray(2, 0, []int{-1}, block, one, two, OrderC, Int8)), mpierr.Arg, "size -1"},
		{errorOf(Darray(2, 0, two, none, one, two, OrderC, Int8)), mpierr.Arg, "must be 1"},
		{errorOf(Darray(2, 0, two, []Distribution{9}, one, two, OrderC, Int8)), mpierr.Arg, "distribution 9"},
		{errorOf(Darray(2, 0, two, block, []int{-4}, two, OrderC, Int8)), mpierr.Arg, "block length -4"},
		{errorOf(Darray(2, 0, []int{5}, block, two, two, OrderC, Int8)), mpierr.Arg, "do not cover 5"},

		{errorOf(Within(nil, 0, 1, nil)), mpierr.Type, "nil"},
		{errorOf(Within(nil, 0, -1, Int8)), mpierr.Count, "negative"},
		{errorOf(Within(nil, 0, 1<<61, Int64)), mpierr.Count, "more bytes"},
		{errorOf(Within(make([]byte, 8), huge, 1, Int64)), mpierr.Buffer, "far outside"},
		{errorOf(Within(make([]byte, 8), 4, 2, Int32)), mpierr.Buffer, "from byte 4 to byte 12 of a buffer of 8"},
	} {
		if !errors.Is(c.err, c.class) || !strings.Contains(c.err.Error(), c.text) {
			t.Errorf("got %v, want %v with %q", c.err, c.class, c.text)
		}
	}
}

func TestDepthLimit(t *testing.T) {
	typ := Int8
	for range MaxDepth {
		typ = must(Struct([]int{1, 1}, []int{2, 0}, []*Type{typ, Int8}))
	}
	if _, err := Dup(typ); !errors.Is(err, mpierr.Type) {
		t.Errorf("one level too deep: %v", err)
	}
	mem := make([]byte, 2*MaxDepth+1)
	mem[2*MaxDepth] = 7
	packed := make([]byte, typ.Size())
	if n := must(Within(mem, 0, 1, typ)).Pack(packed); n != MaxDepth+1 || packed[0] != 7 {
		t.Errorf("packed %d bytes: %v", n, packed)
	}
}

func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestHugeTypesAreSmall(t *testing.T) {
	var typ *Type
	if n := allocated(func() {
		typ = must(HVector(1e6, 1, 0, must(Vector(1e9, 1, 0, must(Vector(2, 1, 2, Int8))))))
	}); n > 64<<10 {
		t.Errorf("building took %d bytes", n)
	}
	got := make([]byte, 3)
	d := must(Within([]byte{1, 2, 3}, 0, 1, typ))
	if d.Slice(d.Len()-3, d.Len()).Pack(got); d.Len() != 2e15 || !slices.Equal(got, []byte{3, 1, 3}) {
		t.Errorf("%d bytes end in %v", d.Len(), got)
	}
}

func TestContents(t *testing.T) {
	lens, displs := []int{1, 2}, []int{30, 40}
	for _, c := range []struct {
		typ      *Type
		text     string
		integers []int
		address  []int
	}{
		{must(Dup(Int8)), "Dup(Int8)", nil, nil},
		{must(Contiguous(2, Int8)), "Contiguous(2, Int8)", []int{2}, nil},
		{must(Vector(2, 3, 4, Int8)), "Vector(2, 3, 4, Int8)", []int{2, 3, 4}, nil},
		{must(HVector(2, 3, 4, Int8)), "HVector(2, 3, 4, Int8)", []int{2, 3}, []int{4}},
		{must(Indexed(lens, displs, Int8)), "Indexed(2 blocks of Int8)", []int{2, 1, 2, 30, 40}, nil},
		{must(HIndexed(lens, displs, Int8)), "HIndexed(2 blocks of Int8)", []int{2, 1, 2}, []int{30, 40}},
		{must(IndexedBlock(5, displs, Int8)), "IndexedBlock(2 blocks of Int8)", []int{2, 5, 30, 40}, nil},
		{must(HIndexedBlock(5, displs, Int8)), "HIndexedBlock(2 blocks of Int8)", []int{2, 5}, []int{30, 40}},
		{must(Struct(lens[:1], displs[:1], []*Type{Int8})), "Struct(1 blocks, 1 bytes)", []int{1, 1}, []int{30}},
		{must(Resized(Int8, -1, 3)), "Resized(Int8, -1, 3)", nil, []int{-1, 3}},
		{
			must(Subarray(displs, lens, []int{3, 4}, OrderFortran, Int8)),
			"Subarray(2 bytes of Int8)", []int{2, 30, 40, 1, 2, 3, 4, int(OrderFortran)}, nil,
		},
		{
			must(Darray(3, 2, displs[:1], []Distribution{DistributeCyclic}, []int{5}, []int{3}, OrderC, Int8)),
			"Darray(10 bytes of Int8)", []int{3, 2, 1, 30, int(DistributeCyclic), 5, 3, int(OrderC)}, nil,
		},
	} {
		lens[0], displs[0] = 99, 99 // the type must have its own copy
		clear(c.typ.Contents().Integers)
		got := c.typ.Contents()
		if c.typ.String() != c.text || !strings.HasPrefix(c.text, got.Combiner.String()+"(") ||
			!slices.Equal(got.Integers, c.integers) || !slices.Equal(got.Addresses, c.address) || !slices.Equal(got.Types, []*Type{Int8}) {
			t.Errorf("%v has the contents %+v, want %s with %v and %v", c.typ, got, c.text, c.integers, c.address)
		}
	}
	if got := DoubleInt.Contents(); !reflect.DeepEqual(got, Contents{Combiner: CombinerNamed}) {
		t.Errorf("a predefined type has the contents %+v", got)
	}
}

func TestContiguousKeepsCountsApart(t *testing.T) {
	for range 2 {
		for count := range 2000 {
			if run, err := Contiguous(count, Float64); err != nil || run.Size() != 8*count {
				t.Fatalf("%d items: %v, %v", count, run, err)
			}
		}
	}
	if n := testing.AllocsPerRun(10, func() { _, _ = Contiguous(77, Float64) }); n != 0 {
		t.Errorf("making a type again takes %v allocations", n)
	}
}
