package op_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/testing/typecases"
	"github.com/ompi-go/ompi-go/mpierr"
	"github.com/ompi-go/ompi-go/op"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func errorOf[T any](_ T, err error) error { return err }

func data[T any](s []T) datatype.Data {
	return datatype.At(unsafe.Pointer(unsafe.SliceData(s)), len(s), must(datatype.Of[T]()))
}

// check compares as text, which tells -0 from 0 and finds NaN equal to itself. It
// tries a short and a long buffer, and each place for the result.
func check[T any](t *testing.T, o *op.Op, left, right []T, want ...T) {
	t.Helper()
	k := must(o.Bind(must(datatype.Of[T]())))
	for _, times := range []int{1, 301} {
		for into := range 3 {
			bufs := [3][]T{slices.Repeat(left, times), slices.Repeat(right, times), make([]T, times*len(left))}
			wantBufs := bufs
			wantBufs[into] = slices.Repeat(want, times)
			wantText := fmt.Sprint(wantBufs)
			if err := k.Apply(data(bufs[into]), data(bufs[0]), data(bufs[1])); err != nil || fmt.Sprint(bufs) != wantText {
				t.Fatalf("%v of %T %v and %v, %d times, into buffer %d: got %v, %v; want %v",
					o, left, left, right, times, into, bufs[into][:len(want)], err, want)
			}
		}
	}
}

func locs[T any](values []T, indices ...int) (all []datatype.Loc[T]) {
	for i, v := range values {
		all = append(all, datatype.Loc[T]{Value: v, Index: indices[i]})
	}
	return all
}

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

func checkOrdered[T integer | ~float32 | ~float64](t *testing.T) {
	a, b := []T{6, 0, 3}, []T{5, 2, 3}
	check(t, op.Sum, a, b, 11, 2, 6)
	check(t, op.Prod, a, b, 30, 0, 9)
	check(t, op.Min, a, b, 5, 0, 3)
	check(t, op.Max, a, b, 6, 2, 3)
	check(t, op.Replace, a, b, b...)
	check(t, op.NoOp, a, b, a...)

	x, y := locs([]T{6, 0, 3, 3}, 1, 9, 1<<40, -2), locs([]T{5, 2, 3, 3}, 4, 4, 4, 4)
	check(t, op.MinLoc, x, y, y[0], x[1], y[2], x[3])
	check(t, op.MaxLoc, x, y, x[0], y[1], y[2], x[3])
	check(t, op.Replace, x, y, y...)
}

func checkInteger[T integer](t *testing.T) {
	checkOrdered[T](t)
	a, b := []T{6, 0, 4, 0}, []T{5, 2, 2, 0}
	check(t, op.LAnd, a, b, 1, 0, 1, 0)
	check(t, op.LOr, a, b, 1, 1, 1, 0)
	check(t, op.LXor, a, b, 0, 1, 0, 0)
	check(t, op.BAnd, a, b, 4, 0, 0, 0)
	check(t, op.BOr, a, b, 7, 2, 6, 0)
	check(t, op.BXor, a, b, 3, 2, 6, 0)
	ones := ^T(0) // -1, or the greatest
	check(t, op.Sum, []T{ones}, []T{2}, 1)
	check(t, op.Min, []T{ones}, []T{1}, min(ones, 1))
	check(t, op.Max, []T{ones}, []T{1}, max(ones, 1))
}

func checkFloat[T ~float32 | ~float64](t *testing.T) {
	checkOrdered[T](t)
	nan, minusZero := T(math.NaN()), T(math.Copysign(0, -1))
	a, b := []T{nan, 1, 0, minusZero}, []T{1, nan, minusZero, 0}
	check(t, op.Min, a, b, nan, nan, minusZero, minusZero)
	check(t, op.Max, a, b, nan, nan, 0, 0)
	x, y := locs([]T{nan, 1, nan}, 5, 1, 5), locs([]T{1, nan, nan}, 1, 5, 2)
	check(t, op.MinLoc, x, y, x[0], y[1], y[2])
	check(t, op.MaxLoc, x, y, x[0], y[1], y[2])
}

func checkCPair[T int16 | int32 | int64 | float32 | float64](t *testing.T) {
	type pair struct {
		Value T
		Index int32
	}
	x, y := []pair{{-6, 1}, {3, 7}}, []pair{{5, 4}, {3, 4}}
	check(t, op.MinLoc, x, y, x[0], y[1])
	check(t, op.MaxLoc, x, y, y...)
}

func TestPredefinedOperators(t *testing.T) {
	type celsius float32
	for _, run := range []func(*testing.T){
		checkInteger[int], checkInteger[int8], checkInteger[int16], checkInteger[int32], checkInteger[int64],
		checkInteger[uint], checkInteger[uint8], checkInteger[uint16], checkInteger[uint32], checkInteger[uint64],
		checkInteger[uintptr], checkFloat[float32], checkFloat[float64], checkFloat[celsius],
		checkCPair[int16], checkCPair[int32], checkCPair[int64], checkCPair[float32], checkCPair[float64],
	} {
		run(t)
	}
	a, b := []bool{true, true, false, false}, []bool{true, false, true, false}
	check(t, op.LAnd, a, b, true, false, false, false)
	check(t, op.LOr, a, b, true, true, true, false)
	check(t, op.LXor, a, b, false, true, true, false)
	check(t, op.Sum, []complex64{1 + 2i}, []complex64{3 - 1i}, 4+1i)
	check(t, op.Prod, []complex64{1 + 2i}, []complex64{3 - 1i}, 5+5i)
	check(t, op.Sum, []complex128{1 + 2i}, []complex128{3 - 1i}, 4+1i)
	check(t, op.Prod, []complex128{1 + 2i}, []complex128{3 - 1i}, 5+5i)
	check(t, op.Sum, [][3]float64{{1, 2, 3}}, [][3]float64{{10, 20, 30}}, [3]float64{11, 22, 33})
}

func TestAccumulateThroughRecordedCases(t *testing.T) {
	g := typecases.NewGenerator(1)
	for _, c := range typecases.Cases(t) {
		m, typ := c.Spec.Map(), c.Spec.Build(t)
		k, err := op.Max.Bind(typ)
		if mixed := c.Single == "" && c.Size > 0; mixed != errors.Is(err, mpierr.Op) {
			t.Errorf("%s: Bind gives %v", c.Name, err)
		}
		const count = 900 // several staged blocks
		if err != nil || m.Overlaps(count) {
			continue
		}
		length, origin := m.Buffer(count)
		mem, operand := g.Bytes(length), g.Bytes(1 + count*c.Size)[1:]
		packed, want := m.Pack(mem, origin, count), slices.Clone(mem)
		target := must(datatype.Within(mem, origin, count, typ))
		err = errors.Join(
			k.Apply(datatype.Bytes(packed), datatype.Bytes(packed), datatype.Bytes(operand)),
			k.Apply(target, target, datatype.Bytes(operand)))
		if m.Unpack(want, origin, count, packed); err != nil || !bytes.Equal(mem, want) {
			t.Errorf("%s: error %v, or a result other than that of the packed data", c.Name, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	mixed := must(datatype.Struct([]int{1, 1}, []int{0, 8}, []*datatype.Type{datatype.Float64, datatype.Int32}))
	absolute := must(datatype.HIndexedBlock(1, []int{1 << 46}, datatype.Int32))
	nothing := func(_, _ unsafe.Pointer, _ int, _ *datatype.Type) {}
	sum, mem := must(op.Sum.Bind(datatype.Int32)), datatype.Bytes(make([]byte, 8))
	for _, c := range []struct {
		err   error
		class mpierr.Class
		text  string
	}{
		{errorOf((*op.Op)(nil).Bind(datatype.Int8)), mpierr.Op, "operator is nil"},
		{errorOf(new(op.Op).Bind(datatype.Int8)), mpierr.Op, "no function"},
		{errorOf(op.Sum.Bind(nil)), mpierr.Type, "datatype is nil"},
		{errorOf(op.Sum.Bind(datatype.Bool)), mpierr.Op, "Sum is not defined on Bool; it takes integers"},
		{errorOf(op.Sum.Bind(datatype.Byte)), mpierr.Op, "on Byte"},
		{errorOf(op.Sum.Bind(datatype.TwoInt)), mpierr.Op, "on TwoInt"},
		{errorOf(op.Min.Bind(datatype.Complex64)), mpierr.Op, "on Complex64"},
		{errorOf(op.LOr.Bind(datatype.Float32)), mpierr.Op, "on Float32"},
		{errorOf(op.BXor.Bind(datatype.Float64)), mpierr.Op, "on Float64"},
		{errorOf(op.MinLoc.Bind(datatype.Float64)), mpierr.Op, "pairs such as Loc"},
		{errorOf(op.MaxLoc.Bind(mixed)), mpierr.Op, "mixes several"},
		{errorOf(op.Replace.Bind(mixed)), mpierr.Op, "mixes several"},
		{errorOf(op.New[int](nil, true).Bind(datatype.Int)), mpierr.Op, "no function"},
		{errorOf(op.NewRaw(nil, true).Bind(datatype.Int)), mpierr.Op, "no function"},
		{errorOf(op.New(func(_, _ []string) {}, true).Bind(datatype.Int)), mpierr.Op, "string holds a pointer"},
		{errorOf(op.New(func(_, _ []struct{}) {}, true).Bind(datatype.Int)), mpierr.Op, "not made of those"},
		{errorOf(op.New(func(_, _ []float64) {}, true).Bind(datatype.Int)), mpierr.Op, "reduces Float64, and Int64 is not"},
		{errorOf(op.New(func(_, _ [][2]int) {}, true).Bind(datatype.Int)), mpierr.Op, "reduces [2]int"},
		{errorOf(op.NewRaw(nothing, true).Bind(absolute)), mpierr.Op, "absolute addresses"},
		{sum.Apply(mem, mem, mem.Slice(0, 4)), mpierr.Count, "8 bytes and 4 bytes into 8"},
		{sum.Apply(mem.Slice(0, 6), mem.Slice(0, 6), mem.Slice(0, 6)), mpierr.Count, "units of 4"},
		{op.Kernel{}.Apply(mem, mem, mem), mpierr.Op, "not bound"},
	} {
		if mpierr.ClassOf(c.err) != c.class || !strings.Contains(c.err.Error(), c.text) {
			t.Errorf("got %v, want %v with %q", c.err, c.class, c.text)
		}
	}
}

func TestProperties(t *testing.T) {
	for o, want := range map[*op.Op]string{
		op.BXor: "BXor true true", op.Replace: "Replace true false", nil: "<nil> false false",
		op.New(func(_, _ []int8) {}, true):  "user operator on Int8 false true",
		op.New(func(_, _ []int8) {}, false): "user operator on Int8 false false",
	} {
		if got := fmt.Sprint(o, o.Predefined(), o.Commutative()); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for typ, want := range map[*datatype.Type]int{datatype.Byte: 1, must(datatype.Of[[3]int32]()): 4, must(datatype.Of[struct{}]()): 1} {
		if got := must(op.BOr.Bind(typ)).Grain(); got != want {
			t.Errorf("the grain of %v is %d, want %d", typ, got, want)
		}
	}
}

func BenchmarkBind(b *testing.B) {
	for range b.N {
		if _, err := op.Sum.Bind(datatype.Float64); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkSum(b *testing.B) {
	k := must(op.Sum.Bind(datatype.Float64))
	for _, n := range []int{8, 64, 8 << 10, 1 << 20} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			x, y := data(make([]float64, n/8)), data(make([]float64, n/8))
			b.SetBytes(int64(n))
			for range b.N {
				if err := k.Apply(y, x, y); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
