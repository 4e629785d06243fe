package datatype_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"
	"unsafe"

	. "github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/testing/typecases"
	"github.com/ompi-go/ompi-go/mpierr"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// facts returns the size, the bounds and the true bounds.
func facts(t *Type) [5]int {
	lb, extent := t.Extent()
	trueLB, trueExtent := t.TrueExtent()
	return [5]int{t.Size(), lb, extent, trueLB, trueExtent}
}

// runs returns the displacement and length of each run of d.
func runs(d Data, mem []byte, origin int) (all [][2]int) {
	for run := range d.Runs {
		at := int(uintptr(unsafe.Pointer(&run[0])) - uintptr(unsafe.Pointer(&mem[0])))
		all = append(all, [2]int{at - origin, len(run)})
	}
	return all
}

func runsOf(offsets []int) (all [][2]int) {
	for i, offset := range offsets {
		if i == 0 || offset != offsets[i-1]+1 {
			all = append(all, [2]int{offset, 0})
		}
		all[len(all)-1][1]++
	}
	return all
}

func TestRecordedCases(t *testing.T) {
	for _, c := range typecases.Cases(t) {
		t.Run(c.Name, func(t *testing.T) {
			typ := c.Spec.Build(t)
			if got, want := facts(typ), [5]int{c.Size, c.LB, c.Extent, c.TrueLB, c.TrueExtent}; got != want {
				t.Errorf("size and bounds are %v, want %v", got, want)
			}
			if base, n, ok := typ.SinglePredefined(); base != typecases.Basic(c.Single) || n != c.Elements || ok != (c.Single != "") {
				t.Errorf("SinglePredefined = %v, %d, %v; want %q, %d", base, n, ok, c.Single, c.Elements)
			}
			mem := make([]byte, 512)
			if got := runs(must(Within(mem, 256, 2, typ)), mem, 256); !slices.Equal(got, c.Runs) {
				t.Errorf("runs are %v, want %v", got, c.Runs)
			}
			checkTransfer(t, typecases.NewGenerator(1), c.Spec, 2)
		})
	}
}

// eachRandom runs check on seeded random types.
func eachRandom(t *testing.T, seeds uint64, check func(t *testing.T, g *typecases.Generator, s *typecases.Spec, count int)) {
	t.Helper()
	for seed := range seeds {
		g := typecases.NewGenerator(seed)
		s, count := g.Spec(), []int{1, 2, 5}[seed%3]
		if !t.Run(fmt.Sprint("seed", seed), func(t *testing.T) { check(t, g, s, count) }) {
			t.Fatalf("%d of %v", count, s)
		}
	}
}

func TestRandomBounds(t *testing.T) {
	eachRandom(t, 3000, func(t *testing.T, _ *typecases.Generator, s *typecases.Spec, _ int) {
		typ, m := s.Build(t), s.Map()
		lb, extent := m.Extent()
		trueLB, trueExtent := m.TrueExtent()
		if got, want := facts(typ), [5]int{len(m.Offsets(1)), lb, extent, trueLB, trueExtent}; got != want {
			t.Errorf("size and bounds are %v, want %v", got, want)
		}
		name, elements := m.Single()
		if base, n, _ := typ.SinglePredefined(); base != typecases.Basic(name) || n != elements {
			t.Errorf("SinglePredefined = %v, %d; want %q, %d", base, n, name, elements)
		}
	})
}

func TestRandomTransfers(t *testing.T) { eachRandom(t, 600, checkTransfer) }

// checkTransfer packs and unpacks at every fragment size.
func checkTransfer(t *testing.T, g *typecases.Generator, s *typecases.Spec, count int) {
	typ, m := s.Build(t), s.Map()
	length, origin := m.Buffer(count)
	mem := g.Bytes(length)
	src, want := must(Within(mem, origin, count, typ)), m.Pack(mem, origin, count)
	if src.Len() != len(want) {
		t.Fatalf("Len = %d, want %d", src.Len(), len(want))
	}
	if origin < length && At(unsafe.Pointer(&mem[origin]), count, typ) != src {
		t.Error("At and Within differ")
	}
	background := g.Bytes(length)
	wantMem := slices.Clone(background)
	m.Unpack(wantMem, origin, count, want)
	for fragment := 1; fragment <= len(want); fragment++ {
		got, gotMem := make([]byte, len(want)), slices.Clone(background)
		dst := must(Within(gotMem, origin, count, typ))
		for from := 0; from < len(want); from += fragment {
			to := min(from+fragment, len(want))
			// One call is limited by the slice, the other by the bytes.
			packed, unpacked := src.Slice(from, to).Pack(got[from:]), dst.Slice(from, len(want)).Unpack(want[from:to])
			if packed != to-from || unpacked != to-from {
				t.Fatalf("bytes %d to %d: packed %d, unpacked %d", from, to, packed, unpacked)
			}
		}
		if !bytes.Equal(got, want) || !bytes.Equal(gotMem, wantMem) {
			t.Fatalf("fragments of %d: packed %x, want %x; unpacked %x, want %x", fragment, got, want, gotMem, wantMem)
		}
	}
}

func TestRandomRuns(t *testing.T) {
	eachRandom(t, 600, func(t *testing.T, _ *typecases.Generator, s *typecases.Spec, count int) {
		m := s.Map()
		length, origin := m.Buffer(count)
		mem, offsets := make([]byte, length), m.Offsets(count)
		d := must(Within(mem, origin, count, s.Build(t)))
		if _, ok := d.Contiguous(); ok != (len(runsOf(offsets)) <= 1) {
			t.Errorf("Contiguous is %v for the runs %v", ok, runsOf(offsets))
		}
		for len(offsets) > 0 { // slices of slices
			if got, want := runs(d, mem, origin), runsOf(offsets); !slices.Equal(got, want) {
				t.Fatalf("runs are %v, want %v", got, want)
			}
			for range d.Runs {
				break // the runtime panics if Runs goes on
			}
			from, to := len(offsets)/5, len(offsets)*4/5
			d, offsets = d.Slice(from, to), offsets[from:to]
		}
	})
}

func TestRandomBufferLimits(t *testing.T) {
	eachRandom(t, 600, func(t *testing.T, _ *typecases.Generator, s *typecases.Spec, count int) {
		typ, offsets := s.Build(t), s.Map().Offsets(count)
		if len(offsets) == 0 {
			return
		}
		origin := -slices.Min(offsets)
		mem := make([]byte, origin+slices.Max(offsets)+1)
		if _, err := Within(mem, origin, count, typ); err != nil {
			t.Errorf("an exact fit: %v", err)
		}
		for _, shift := range []int{-1, 1} {
			if _, err := Within(mem, origin+shift, count, typ); !errors.Is(err, mpierr.Buffer) {
				t.Errorf("moved by %d: %v", shift, err)
			}
		}
	})
}

func TestRandomCopyBetweenLayouts(t *testing.T) {
	eachRandom(t, 300, func(t *testing.T, g *typecases.Generator, s *typecases.Spec, count int) {
		count *= count // often more than one staged block
		other := g.Scattered(s.Map())
		srcLength, srcOrigin := s.Map().Buffer(count)
		dstLength, dstOrigin := other.Map().Buffer(count)
		src, dst := g.Bytes(srcLength), g.Bytes(dstLength)
		packed, want := s.Map().Pack(src, srcOrigin, count), slices.Clone(dst)
		other.Map().Unpack(want, dstOrigin, count, packed)
		n := Copy(must(Within(dst, dstOrigin, count, other.Build(t))), must(Within(src, srcOrigin, count, s.Build(t))))
		if n != len(packed) || !bytes.Equal(dst, want) {
			t.Errorf("copied %d of %d bytes: got %x, want %x", n, len(packed), dst, want)
		}
	})
}

func TestRandomSignatures(t *testing.T) {
	eachRandom(t, 600, func(t *testing.T, g *typecases.Generator, s *typecases.Spec, count int) {
		typ, data := s.Build(t), s.Map().Data(count)
		offset := 0
		for i, e := range data {
			for part := range e.Size {
				if n, whole := typ.Elements(offset + part); n != i || whole != (part == 0) {
					t.Fatalf("Elements(%d) = %d, %v; want %d, %v", offset+part, n, whole, i, part == 0)
				}
			}
			offset += e.Size
		}
		if !g.Scattered(data).Build(t).Repeats(typ) {
			t.Error("another layout of the same signature does not repeat it")
		}
		if last := len(data) - 1; last > 0 && data[0].Basic != data[last].Basic {
			data[0], data[last] = data[last], data[0]
			if g.Scattered(data).Build(t).Repeats(typ) {
				t.Error("a signature with two elements swapped repeats it")
			}
		}
	})
}

func TestRandomMarshal(t *testing.T) {
	eachRandom(t, 600, func(t *testing.T, _ *typecases.Generator, s *typecases.Spec, _ int) {
		typ := s.Build(t)
		description := Marshal(typ)
		got := must(Unmarshal(description))
		length, origin := s.Map().Buffer(2)
		mem := make([]byte, length)
		if facts(got) != facts(typ) || !got.Repeats(typ) || !bytes.Equal(Marshal(got), description) ||
			!slices.Equal(runs(must(Within(mem, origin, 2, got)), mem, origin), runsOf(s.Map().Offsets(2))) {
			t.Errorf("got %v, want %v", got, typ)
		}
		for n := range description {
			if _, err := Unmarshal(description[:n]); !errors.Is(err, mpierr.Type) {
				t.Errorf("cut to %d of %d bytes: %v", n, len(description), err)
			}
		}
	})
}
