package op_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/testing/typecases"
	"github.com/ompi-go/ompi-go/mpierr"
	"github.com/ompi-go/ompi-go/op"
)

type record struct {
	Tag    int8
	Amount float64
}

func subtract(in, inout []int64) {
	for i := range in {
		inout[i] = in[i] - inout[i]
	}
}

func subtractRecords(in, inout []record) {
	for i := range in {
		inout[i] = record{in[i].Tag, in[i].Amount - inout[i].Amount}
	}
}

func TestUserOperatorsKeepTheOrder(t *testing.T) {
	check(t, op.New(subtract, false), []int64{10, 1}, []int64{3, 5}, 7, -4)
	check(t, op.New(subtract, false), [][2]int{{10, 1}}, [][2]int{{3, 5}}, [2]int{7, -4})
	records := op.New(subtractRecords, false)
	check(t, records, []record{{1, 10}, {2, 1}}, []record{{3, 3}, {4, 5}}, record{1, 7}, record{2, -4})
	check(t, records, [][1]record{{{1, 10}}}, [][1]record{{{3, 3}}}, [1]record{{1, 7}})

	var large [3000]int32 // larger than a staged block
	large[2999] = 4
	keepLeft := op.New(func(in, inout [][3000]int32) { copy(inout, in) }, false)
	x, y := [][3000]int32{large, large}, make([][3000]int32, 2)
	if err := must(keepLeft.Bind(must(datatype.Of[[3000]int32]()))).Apply(data(y), data(y), data(x)); err != nil || y[1][2999] != 0 {
		t.Errorf("got %d, %v; want the left operand", y[1][2999], err)
	}
}

func TestUserOperatorsSeeAlignedData(t *testing.T) {
	k := must(op.New(func(in, inout []int64) {
		if (uintptr(unsafe.Pointer(&in[0]))|uintptr(unsafe.Pointer(&inout[0])))%8 != 0 {
			t.Errorf("operands at %p and %p", in, inout)
		}
		subtract(in, inout)
	}, false).Bind(datatype.Int64))
	for skews := range 8 {
		var bufs [3]datatype.Data
		for i := range bufs {
			bufs[i] = datatype.Bytes(make([]byte, 32)[skews>>i&1:][:16])
			datatype.Copy(bufs[i], data([]int64{int64(i), int64(5 * i)}))
		}
		got := make([]int64, 2)
		err := k.Apply(bufs[0], bufs[1], bufs[2])
		if datatype.Copy(data(got), bufs[0]); err != nil || !slices.Equal(got, []int64{-1, -5}) {
			t.Errorf("skews %03b: got %v, %v", skews, got, err)
		}
	}
}

// The function finds its bytes by the model's displacements, as C code would.
func TestRawOperatorsSeeTheTypesLayout(t *testing.T) {
	for seed := range uint64(400) {
		g := typecases.NewGenerator(seed)
		s := g.Spec()
		m, typ, count := s.Map(), s.Build(t), []int{1, 3, 12}[seed%3]
		if m.Overlaps(count) {
			continue
		}
		k := must(op.NewRaw(func(in, inout unsafe.Pointer, n int, got *datatype.Type) {
			for i, offset := range m.Offsets(n) {
				b := (*byte)(unsafe.Add(inout, offset))
				*b = *(*byte)(unsafe.Add(in, offset)) - *b + byte(i%got.Size())
			}
		}, false).Bind(typ))

		length, origin := m.Buffer(count)
		mem, right := g.Bytes(length), g.Bytes(count*typ.Size())
		left, result, want := m.Pack(mem, origin, count), make([]byte, len(right)), slices.Clone(mem)
		for i := range result {
			result[i] = left[i] - right[i] + byte(i%typ.Size())
		}
		m.Unpack(want, origin, count, result)
		laidOut := must(datatype.Within(mem, origin, count, typ))
		err := errors.Join(
			k.Apply(laidOut, laidOut, datatype.Bytes(right)),
			k.Apply(datatype.Bytes(right), datatype.Bytes(left), datatype.Bytes(right)))
		if err != nil || !bytes.Equal(mem, want) || !bytes.Equal(right, result) {
			t.Fatalf("seed %d, %d of %v: error %v, or a wrong result", seed, count, s, err)
		}
	}
}

func TestPanicsBecomeErrors(t *testing.T) {
	for _, cause := range []any{"no good", io.EOF} {
		k := must(op.New(func(_, _ []int) { panic(cause) }, true).Bind(datatype.Int))
		x, y := data([]int{1}), data([]int{2})
		for _, err := range []error{k.Apply(x, x, y), k.Apply(y, x, y)} {
			if !errors.Is(err, mpierr.Op) || !strings.HasSuffix(err.Error(), fmt.Sprint("panicked: ", cause)) ||
				errors.Is(err, io.EOF) == (cause == "no good") {
				t.Errorf("a panic with %v gave %v", cause, err)
			}
		}
	}
}

func TestNoSteadyAllocation(t *testing.T) {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector makes sync.Pool drop items")
	}
	strided := must(datatype.Vector(5000, 1, 2, datatype.Int64))
	x, y := data(make([]int64, 5000)), must(datatype.Within(make([]byte, 80000), 0, 1, strided))
	for _, o := range []*op.Op{op.Sum, op.New(subtract, false)} {
		if n := testing.AllocsPerRun(20, func() {
			k := must(o.Bind(strided))
			if k.Apply(x, x, x) != nil || k.Apply(y, x, y) != nil {
				t.Error("Apply failed")
			}
		}); n != 0 {
			t.Errorf("%v: %v allocations", o, n)
		}
	}
}
