package datatype_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	. "github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/testing/typecases"
)

// scatter returns n blocks of shortest to longest items, in no order. One in every gapEvery follows a gap.
func scatter(n, shortest, longest, gapEvery int) (blocklens, displs []int) {
	random, end := rand.New(rand.NewPCG(1, 2)), -5
	for i := range n {
		if i%gapEvery == 0 {
			end += 1 + random.IntN(3)
		}
		blocklens, displs = append(blocklens, shortest+random.IntN(longest-shortest+1)), append(displs, end)
		end += blocklens[i]
	}
	return append(blocklens[n/3:], blocklens[:n/3]...), append(displs[n/3:], displs[:n/3]...)
}

// Each kind of table has a loop for each range of lengths, which a fragment may enter and leave anywhere.
func TestLongListsOfBlocks(t *testing.T) {
	int8, double := &typecases.Spec{Kind: "int8"}, &typecases.Spec{Kind: "float64"}
	record := &typecases.Spec{Kind: "struct", Blocklens: []int{2, 3}, Displs: []int{0, 20}, Types: []*typecases.Spec{double, int8}}
	specs := map[string]*typecases.Spec{}
	add := func(base *typecases.Spec, shortest, longest, gapEvery int) {
		blocklens, displs := scatter(70, shortest, longest, gapEvery)
		name := fmt.Sprintf("%d to %d of %s, gap every %d", shortest, longest, base.Kind, gapEvery)
		specs[name] = &typecases.Spec{Kind: "indexed", Base: base, Blocklens: blocklens, Displs: displs}
		if base == int8 && longest < 40 {
			specs[name+", as a struct"] = &typecases.Spec{Kind: "struct", Types: slices.Repeat([]*typecases.Spec{base}, 70), Blocklens: blocklens, Displs: displs}
		}
	}
	for _, length := range []int{1, 2, 3, 4, 7, 8, 9, 16, 17, 32, 33, 47, 48, 64, 65} {
		add(int8, length, length, 1)
		add(int8, length, 5*length, 1)
	}
	for _, base := range []*typecases.Spec{int8, double, record} {
		add(base, 1, 1, 1)
		add(base, 2, 2, 9)
		add(base, 0, 3, 2)
		add(base, 5, 20, 1)
	}
	g := typecases.NewGenerator(1)
	for name, s := range specs {
		const count = 2
		typ, m := s.Build(t), s.Map()
		length, origin := m.Buffer(count)
		mem, background := g.Bytes(length), g.Bytes(length)
		want, wantMem := m.Pack(mem, origin, count), slices.Clone(background)
		m.Unpack(wantMem, origin, count, want)
		for _, fragment := range []int{7, 333, len(want)} {
			got, gotMem := make([]byte, len(want)), slices.Clone(background)
			src, dst := must(Within(mem, origin, count, typ)), must(Within(gotMem, origin, count, typ))
			for from := 0; from < len(want); from += fragment {
				src.Slice(from, from+fragment).Pack(got[from:])
				dst.Slice(from, from+fragment).Unpack(want[from:])
			}
			if !bytes.Equal(got, want) || !bytes.Equal(gotMem, wantMem) {
				t.Errorf("%s: fragments of %d are wrong", name, fragment)
			}
		}
	}
}

func TestListsOfAnyMagnitudeAreKept(t *testing.T) {
	for _, displs := range [][]int{
		{7, 3, 100}, {1 << 46, 1<<46 + 24, 1<<46 - 8}, {0, 1 << 30, -1 << 30}, {0, 8, 1 << 40}, {-1 << 60, 0, 1 << 60},
	} {
		for _, blocklens := range [][]int{{1, 1, 1}, {2, 1, 3}} {
			typ := must(HIndexed(blocklens, displs, Byte))
			if c := typ.Contents(); !slices.Equal(c.Integers[1:], blocklens) || !slices.Equal(c.Addresses, displs) {
				t.Errorf("the contents of %v at %v are %v", blocklens, displs, c)
			}
			if want := facts(must(Struct(blocklens, displs, []*Type{Byte, Byte, Byte}))); facts(typ) != want {
				t.Errorf("%v at %v have the size and bounds %v, want %v", blocklens, displs, facts(typ), want)
			}
		}
	}
	if _, err := IndexedBlock(1, []int{math.MaxInt / 8, math.MaxInt/8 - 5, math.MaxInt/8 - 2}, Float64); err == nil {
		t.Error("a block that ends past the last address was taken")
	}
}

func TestABlockCostsAFewBytes(t *testing.T) {
	const n = 1 << 16
	blocklens, displs := scatter(n, 1, 3, 1)
	if got := allocated(func() { must(IndexedBlock(1, displs, Float64)) }); got > 5*n {
		t.Errorf("%d blocks of one length take %d bytes", n, got)
	}
	if got := allocated(func() { must(Indexed(blocklens, displs, Float64)) }); got > 21*n {
		t.Errorf("%d blocks take %d bytes", n, got)
	}
}

func BenchmarkIndexed(b *testing.B) {
	for _, lengths := range [][2]int{{1, 1}, {3, 3}, {6, 6}, {1, 3}, {1, 16}} {
		blocklens, displs := scatter(4096, lengths[0], lengths[1], 1)
		typ := must(Indexed(blocklens, displs, Float64))
		lb, extent := typ.Extent()
		d, packed := must(Within(make([]byte, extent), -lb, 1, typ)), make([]byte, typ.Size())
		for _, way := range []struct {
			name string
			do   func()
		}{
			{"build", func() { must(Indexed(blocklens, displs, Float64)) }},
			{"pack", func() { d.Pack(packed) }},
			{"unpack", func() { d.Unpack(packed) }},
		} {
			b.Run(fmt.Sprint(way.name, lengths), func(b *testing.B) {
				for b.Loop() {
					way.do()
				}
			})
		}
	}
}
