package op

import (
	"bytes"
	"encoding/binary"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/testing/typecases"
)

// awkward returns packed operands that bring together every pair of special
// values of the given width, followed by random ones.
func awkward(g *typecases.Generator, width int) (left, right []byte) {
	top := uint64(1) << (8*width - 1)
	values := []uint64{0, 1, 2, top - 1} // with the top bit: -0, subnormals, NaNs, and the integers' limits
	for _, f := range []float64{1, math.Inf(1), math.MaxFloat32, math.MaxFloat64} {
		bits := math.Float64bits(f)
		if width == 4 {
			bits = uint64(math.Float32bits(float32(f)))
		}
		values = append(values, bits, bits+1, bits+2) // after infinity come signalling NaNs
	}
	if width == 2 { // 1, the greatest number, infinity, and NaNs, of both formats
		values = append(values, 0x3c00, 0x7bff, 0x7c00, 0x7c01, 0x7e02, 0x3f80, 0x7f7f, 0x7f80, 0x7f81, 0x7fc2)
	}
	for _, v := range values {
		values = append(values, v^top)
	}
	for _, x := range values {
		for _, y := range values {
			left = append(left, binary.LittleEndian.AppendUint64(nil, x)[:width]...)
			right = append(right, binary.LittleEndian.AppendUint64(nil, y)[:width]...)
		}
	}
	return append(left, g.Bytes(1024)...), append(right, g.Bytes(1024)...)
}

var scalarOnly = []*datatype.Type{
	datatype.LongDouble, datatype.LongDoubleComplex, datatype.Float128, datatype.Complex256, datatype.Int128,
}

func TestVectorLoopsGiveThePlainBits(t *testing.T) {
	if vectorLoop("sumFloat64") == nil {
		t.Skipf("no vector loops for this %s CPU or build", runtime.GOARCH)
	}
	g := typecases.NewGenerator(1)
	for _, o := range []*Op{Sum, Prod, Min, Max, BAnd, BOr, BXor} {
		for _, l := range o.loops {
			if slices.Contains(scalarOnly, l.base) || (l.base == datatype.Float16 || l.base == datatype.BFloat16) && (o == Min || o == Max) {
				continue
			}
			width := l.grain
			if l.base == datatype.Complex32 || l.base == datatype.Complex64 || l.base == datatype.Complex128 {
				if width /= 2; o == Prod {
					continue
				}
			}
			t.Run(o.name+l.base.String(), func(t *testing.T) {
				if l.vector == nil {
					t.Fatal("no vector loop")
				}
				left, right := awkward(g, width)
				compareLoops(t, &l, left, right, 0)
				for n := l.grain; n <= 320; n += l.grain {
					compareLoops(t, &l, left[len(left)-n:], right[len(right)-n:], 1+n/l.grain%31)
				}
			})
		}
	}
}

// compareLoops reduces operands that lie skew bytes into their buffers, into each of the three.
func compareLoops(t *testing.T, l *loops, left, right []byte, skew int) {
	t.Helper()
	n := len(left)
	guarded := func(b []byte) []byte { return slices.Concat(make([]byte, skew), b, bytes.Repeat([]byte{0xa5}, 128)) }
	want := make([]byte, n)
	l.plain(address(want), address(left), address(right), n)
	for into := range 3 {
		bufs := [3][]byte{guarded(left), guarded(right), guarded(make([]byte, n))}
		l.run(address(bufs[into][skew:]), address(bufs[0][skew:]), address(bufs[1][skew:]), n)
		if !bytes.Equal(bufs[into], guarded(want)) {
			t.Fatalf("%d bytes at offset %d, into buffer %d: the loops differ", n, skew, into)
		}
	}
}
