package datatype_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"
	"unsafe"

	. "github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/testing/typecases"
)

// Each run length has a loop of its own, and each loop an unrolled part and a tail.
func TestStridedLoops(t *testing.T) {
	g := typecases.NewGenerator(1)
	for unit := 1; unit <= 66; unit++ {
		for _, stride := range []int{unit + 1, 2 * unit, -3 * unit} {
			for _, count := range []int{2, 3, 4, 5, 8, 9, 15, 16, 17, 31, 32, 33, 70} {
				s := &typecases.Spec{Kind: "hvector", Count: count, Blocklen: unit, Stride: stride, Base: &typecases.Spec{Kind: "int8"}}
				m, typ := s.Map(), s.Build(t)
				length, origin := m.Buffer(1)
				mem, packed := g.Bytes(length), make([]byte, unit*count)
				d := must(Within(mem, origin, 1, typ))
				if d.Pack(packed); !bytes.Equal(packed, m.Pack(mem, origin, 1)) {
					t.Fatalf("%v packs wrongly", typ)
				}
				packed, want := g.Bytes(len(packed)), slices.Clone(mem)
				m.Unpack(want, origin, 1, packed)
				if d.Unpack(packed); !bytes.Equal(mem, want) {
					t.Fatalf("%v unpacks wrongly", typ)
				}
			}
		}
	}
}

func TestSliceKeepsInsideTheData(t *testing.T) {
	mem := []byte("abcdefgh")
	for _, c := range []struct {
		d        Data
		from, to int
		want     string
	}{
		{Data{}, 0, 5, ""},
		{Bytes(mem[:4]), -2, 9, "abcd"},
		{Bytes(mem), 8, 8, ""},
		{Bytes(mem), 5, 2, ""},
		{must(Within(mem, 1, 1, must(Vector(3, 1, 2, Byte)))), 1, 9, "df"},
	} {
		got := make([]byte, 20)
		if got = got[:c.d.Slice(c.from, c.to).Pack(got)]; string(got) != c.want {
			t.Errorf("bytes %d to %d are %q, want %q", c.from, c.to, got, c.want)
		}
	}
}

func TestSliceOfOneBlockIsContiguous(t *testing.T) {
	mem := []byte("0123456789")
	d := must(Within(mem, 0, 1, must(Indexed([]int{3, 0, 4}, []int{6, 5, 1}, Byte))))
	if got, ok := d.Slice(3, 7).Contiguous(); !ok || string(got) != "1234" || &got[0] != &mem[1] {
		t.Errorf("the last block is %q, %v", got, ok)
	}
	if _, ok := d.Slice(2, 7).Contiguous(); ok {
		t.Error("a slice across two blocks is contiguous")
	}
}

func TestNothingAllocates(t *testing.T) {
	src, dst := make([]particle, 200), make([]particle, 200)
	mem := unsafe.Slice((*byte)(unsafe.Pointer(&src[0])), 200*unsafe.Sizeof(src[0]))
	if n := testing.AllocsPerRun(10, func() {
		var packed [100]byte
		typ := must(Of[particle]())
		a, b := must(Within(mem, 0, 200, typ)), At(unsafe.Pointer(&dst[0]), 200, typ)
		a.Slice(3, 90).Pack(packed[:])
		b.Unpack(packed[:])
		Copy(b, a)
		for range a.Runs {
			packed[0]++
		}
		if !must(Of[float64]()).FitsIn(typ) || errorOf(Of[string]()) == nil {
			t.Error("wrong answers")
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkStrided(b *testing.B) {
	const size = 64 << 10
	for _, unit := range []int{4, 8, 16, 24, 256} {
		packed := make([]byte, size)
		d := must(Within(make([]byte, 2*size), 0, 1, must(Vector(size/unit, unit, 2*unit, Byte))))
		for _, way := range []struct {
			name string
			move func([]byte) int
		}{{"pack", d.Pack}, {"unpack", d.Unpack}} {
			b.Run(fmt.Sprint(way.name, unit), func(b *testing.B) {
				b.SetBytes(size)
				for b.Loop() {
					way.move(packed)
				}
			})
		}
	}
}

func BenchmarkPaddedStructs(b *testing.B) {
	src := make([]particle, 2048)
	d := At(unsafe.Pointer(&src[0]), len(src), must(Of[particle]()))
	packed := make([]byte, d.Len())
	b.SetBytes(int64(d.Len()))
	for b.Loop() {
		d.Pack(packed)
	}
}

func BenchmarkOf(b *testing.B) {
	b.Run("basic", benchmarkOf[float64])
	b.Run("struct", benchmarkOf[particle])
}

func benchmarkOf[T any](b *testing.B) {
	for range b.N {
		if t, _ := Of[T](); t == nil {
			b.Fatal("no type")
		}
	}
}
