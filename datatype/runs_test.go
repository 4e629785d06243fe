package datatype_test

import (
	"slices"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
)

func TestStridesAndRunsListThePackedBytes(t *testing.T) {
	made := func(typ *datatype.Type, err error) *datatype.Type {
		if err != nil {
			t.Fatal(err)
		}
		return typ
	}
	pairs := made(datatype.Vector(2, 2, 3, datatype.Byte))
	for _, c := range []struct {
		typ      *datatype.Type
		places   []int // of the bytes of two items
		one, all bool  // ascend
	}{
		{datatype.Int16, []int{0, 1, 2, 3}, true, true},
		{pairs, []int{0, 1, 3, 4, 5, 6, 8, 9}, true, true},
		{made(datatype.Resized(pairs, 0, 2)), []int{0, 1, 3, 4, 2, 3, 5, 6}, true, false},
		{made(datatype.HVector(2, 1, 10, pairs)), []int{0, 1, 3, 4, 10, 11, 13, 14, 15, 16, 18, 19, 25, 26, 28, 29}, true, true},
		{made(datatype.Indexed([]int{1, 2, 1}, []int{1, 3, 9}, datatype.Byte)), []int{1, 3, 4, 9, 10, 12, 13, 18}, true, true},
		{made(datatype.IndexedBlock(1, []int{4, 0, 3}, datatype.Byte)), []int{4, 0, 3, 9, 5, 8}, false, false},
	} {
		if one, all := c.typ.Ascends(); one != c.one || all != c.all {
			t.Errorf("%v ascends: %v, %v", c.typ, one, all)
		}
		for from, place := range c.places {
			if disp, n := c.typ.RunAt(from); disp != place || n < 1 {
				t.Errorf("%v has byte %d at %d, in a run of %d", c.typ, from, disp, n)
			}
			for to := from; to <= len(c.places); to++ {
				var got []int
				for s := range c.typ.Strides(from, to) {
					for i := range s.Size() {
						got = append(got, s.Disp+i/s.Len*s.Stride+i%s.Len)
					}
				}
				if !slices.Equal(got, c.places[from:to]) {
					t.Errorf("%v has the bytes from %d to %d at %v", c.typ, from, to, got)
				}
			}
		}
	}
}

func TestStridedStaysInsideItsMemory(t *testing.T) {
	for s, want := range map[datatype.Strided]bool{
		{Disp: 1, Len: 2, Count: 3, Stride: 3}: true, {Disp: 2, Len: 2, Count: 3, Stride: 3}: false,
		{Disp: -1, Len: 1, Count: 1}: false, {Len: 2, Count: 2, Stride: 1}: false, {Len: 1, Count: 5, Stride: 1 << 62}: false,
	} {
		if s.Within(9) != want {
			t.Errorf("%+v is within 9 bytes: %v", s, !want)
		}
	}
}
