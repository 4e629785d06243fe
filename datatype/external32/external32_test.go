package external32_test

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/datatype/external32"
	"github.com/ompi-go/ompi-go/internal/testing/typecases"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func unhex(text string) []byte { return must(hex.DecodeString(strings.ReplaceAll(text, " ", ""))) }

func ExampleOf() {
	memory := binary.NativeEndian.AppendUint32(binary.NativeEndian.AppendUint32(nil, 1), 258)
	format := external32.Of(datatype.Int32)
	portable := make([]byte, 2*format.Size())
	format.Pack(portable, datatype.Bytes(memory))
	fmt.Printf("%d\n", portable)
	// Output: [0 0 0 1 0 0 1 2]
}

func TestNumbers(t *testing.T) {
	type number struct {
		format           *external32.Format
		packed, external string
	}
	cases := map[string]number{
		"bool":          {external32.Of(datatype.Bool), "01", "01"},
		"complex":       {external32.Of(datatype.Complex64), "0000803f 000000c0", "3f800000 c0000000"},
		"short and int": {external32.Of(datatype.ShortInt), "0300 04000000", "0003 00000004"},
		"loc of a byte": {external32.Of(must(datatype.Of[datatype.Loc[int8]]())), "07 0100000000000000", "07 0000000000000001"},
		"int128":        {external32.Of(datatype.Int128), "0102030405060708 090a0b0c0d0e0f10", "100f0e0d0c0b0a09 0807060504030201"},
		"long":          {external32.Long, "feffffffffffffff", "fffffffe"},
		"unsigned long": {external32.UnsignedLong, "0100008000000000", "80000001"},
		"wchar":         {external32.WChar, "01800000", "8001"},
		"long and int":  {external32.LongInt, "0500000000000000 06000000", "00000005 00000006"},
	}
	if runtime.GOARCH == "amd64" {
		cases["long double -1.5, and 9"] = number{external32.Of(datatype.LongDoubleInt),
			"00000000000000c0 ffbf 000000000000 09000000", "bfff 8000000000000000 000000000000 00000009"}
	}
	for name, c := range cases {
		packed, external := bytes.Repeat(unhex(c.packed), 3), bytes.Repeat(unhex(c.external), 3)
		if c.format.Size() != len(external)/3 || c.format.PackedSize() != len(packed)/3 {
			t.Errorf("%s: the sizes are %d and %d", name, c.format.Size(), c.format.PackedSize())
		}
		got := bytes.Repeat([]byte{0xaa}, len(external))
		if c.format.Pack(got, datatype.Bytes(packed)); !bytes.Equal(got, external) {
			t.Errorf("%s: packed %x, want %x", name, got, external)
		}
		got = bytes.Repeat([]byte{0xaa}, len(packed))
		if c.format.Unpack(datatype.Bytes(got), external); !bytes.Equal(got, packed) {
			t.Errorf("%s: unpacked %x, want %x", name, got, packed)
		}
	}
}

func TestLongDoublesAreRounded(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("a long double is a binary128 here")
	}
	for external, want := range map[string]string{
		"3fff 0000000000000001 000000000000": "0000000000000080 ff3f", // a tie, to even
		"3fff 0000000000000003 000000000000": "0200000000000080 ff3f",
		"3fff 0000000000000001 000000000001": "0100000000000080 ff3f",
		"3fff ffffffffffffffff ffffffffffff": "0000000000000080 0040", // up to 2
		"0000 ffffffffffffffff ffffffffffff": "0000000000000080 0100", // up to the least normal number
		"7fff 0000000000000000 000000000001": "00000000000000c0 ff7f", // not infinity
	} {
		got := make([]byte, 16)
		if external32.Of(datatype.LongDouble).Unpack(datatype.Bytes(got), unhex(external)); !bytes.Equal(got[:10], unhex(want)) {
			t.Errorf("%s became %x, want %s", external, got[:10], want)
		}
	}
}

func TestRandomLayoutsStopAtWholeNumbers(t *testing.T) {
	for seed := range uint64(200) {
		g := typecases.NewGenerator(seed)
		s, count := g.Spec(), 3
		if seed%20 == 0 {
			count = 400 // often more than is staged at a time
		}
		m, typ := s.Map(), s.Build(t)
		length, origin := m.Buffer(count)
		mem := g.Bytes(length)
		packed := m.Pack(mem, origin, count)
		room := len(packed) - int(seed%2)*len(packed)/7
		var want []byte
		for _, e := range m.Data(count) {
			if len(want)+e.Size > room {
				break
			}
			want = append(want, packed[len(want):][:e.Size]...)
			slices.Reverse(want[len(want)-e.Size:])
		}
		format, got := external32.Of(typ), make([]byte, room)
		if n, used := format.Pack(got, must(datatype.Within(mem, origin, count, typ))); used != n || !bytes.Equal(got[:n], want) {
			t.Fatalf("%v: packed %d bytes of %d wrongly, or not %d", s, n, used, len(want))
		}
		gotMem := g.Bytes(length)
		wantMem := slices.Clone(gotMem)
		must(datatype.Within(wantMem, origin, count, typ)).Unpack(packed[:len(want)])
		n, _ := format.Unpack(must(datatype.Within(gotMem, origin, count, typ)), got)
		if overlaps := len(slices.Compact(slices.Sorted(slices.Values(m.Offsets(count))))) < len(packed); n != len(want) || !overlaps && !bytes.Equal(gotMem, wantMem) {
			t.Fatalf("%v: unpacked %d bytes wrongly, or not %d", s, n, len(want))
		}
	}
}

func TestSharedTypesAreNotExpanded(t *testing.T) {
	typ := must(datatype.Struct([]int{1, 1}, []int{0, 4}, []*datatype.Type{datatype.Int32, datatype.Int8}))
	for range 50 {
		typ = must(datatype.Struct([]int{1, 1, 1}, []int{0, 0, 0}, []*datatype.Type{typ, datatype.Int16, typ}))
	}
	if got := external32.Of(typ).Size(); got != typ.Size() {
		t.Errorf("the size is %d, want %d", got, typ.Size())
	}
}
