package mpi_test

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/testing/typecases"
	"github.com/ompi-go/ompi-go/mpi"
)

// encode returns the bytes of a small number as a basic type.
func encode(base *datatype.Type, v int) []byte {
	bits := uint64(v)
	switch base {
	case datatype.Float32, datatype.Complex64:
		bits = uint64(math.Float32bits(float32(v)))
	case datatype.Float64, datatype.Complex128:
		bits = math.Float64bits(float64(v))
	}
	return append(binary.LittleEndian.AppendUint64(nil, bits), make([]byte, 8)...)[:base.Size()]
}

// accumulateRecordedTypes has all ranks add to rank 1 through two items of each
// type, and compares every byte with what the recorded offsets say.
func accumulateRecordedTypes(o opener) {
	const size = 1 << 14
	w, tried := openWin[byte](o, size), 0
	for _, c := range typecases.Cases(o) {
		model := c.Spec.Map()
		if c.Single == "" || model.Overlaps(2) {
			continue
		}
		tried++
		base, typ, op, times := typecases.Basic(c.Single), c.Spec.Build(o), mpi.Sum, o.world.Size()
		if base == datatype.Byte {
			op, times = mpi.Replace, 0
		}
		length, origin := model.Buffer(2)
		filled := func(value func(i int) int) (memory, packed []byte) {
			for i := range 2 * c.Elements {
				packed = append(packed, encode(base, value(i))...)
			}
			memory, rest := noise(1, length), packed
			for _, run := range c.Runs {
				rest = rest[copy(memory[origin+run[0]:][:run[1]], rest):]
			}
			return memory, packed
		}
		start, _ := filled(func(i int) int { return i%5 + 1 })
		addend, packed := filled(func(i int) int { return i%5 + 1 })
		want, _ := filled(func(i int) int { return (i%5 + 1) * (1 + times) })
		copy(w.mine, start)
		at := w.at(1, origin)
		at.Count, at.Type = 2, typ
		from := mpi.TypedAt(addend, origin, 2, typ)
		if o.world.Rank()%2 == 1 {
			from = mpi.Typed(packed, 2*c.Elements, base)
		}
		fetched := noise(1, length)
		must(o, cmp.Or(w.Fence(), w.Accumulate(from, at, op), w.Fence()))
		must(o, cmp.Or(w.GetAccumulate(mpi.Buffer{}, mpi.TypedAt(fetched, origin, 2, typ), at, mpi.NoOp), w.Fence()))
		wantElements(o, c.Name+", fetched", fetched, want)
		if o.world.Rank() == 1 {
			wantElements(o, c.Name, w.mine[:length], want)
		}
	}
	if tried < 20 {
		o.Fatalf("only %d cases were tried", tried)
	}
	w.free(o)
}

// everyOperator tries each on one element, which an atomic fits, and on several.
func everyOperator(o opener) {
	w := openWin[int32](o, 4)
	_, right := o.neighbours()
	must(o, w.LockAll())
	for op, want := range map[*mpi.Op]int32{
		mpi.Sum: 2, mpi.Prod: -120, mpi.Min: -10, mpi.Max: 12, mpi.LAnd: 1, mpi.LOr: 1, mpi.LXor: 0,
		mpi.BAnd: 12 & -10, mpi.BOr: 12 | -10, mpi.BXor: 12 ^ -10, mpi.Replace: -10, mpi.NoOp: 12,
	} {
		operands, before, after := slices.Repeat([]int32{-10}, 4), make([]int32, 4), make([]int32, 4)
		must(o, cmp.Or(
			w.Accumulate(mpi.Slice([]int32{12, 12, 12, 12}), w.at(right, 0), mpi.Replace),
			w.FetchAndOp(mpi.Ptr(&operands[0]), mpi.Ptr(&before[0]), w.at(right, 0), op),
			w.GetAccumulate(mpi.Slice(operands[1:]), mpi.Slice(before[1:]), w.at(right, 1), op),
			w.GetAccumulate(mpi.Buffer{}, mpi.Slice(after), w.at(right, 0), mpi.NoOp),
			w.Flush(right),
		))
		wantElements(o, "before "+op.String(), before, slices.Repeat([]int32{12}, 4))
		wantElements(o, "after "+op.String(), after, slices.Repeat([]int32{want}, 4))
	}
	must(o, w.UnlockAll())
	w.free(o)
}

// oneAtomicityRule has every rank add to the same cells singly, in bulk and
// through a strided type. With two nodes some do so directly and some by messages.
func oneAtomicityRule(o opener) {
	const n, rounds, singles = 12_000, 20, 50
	w := openWin[float64](o, n)
	ones, one, before := slices.Repeat([]float64{1}, n), 1.0, make([]float64, singles)
	ends, err := datatype.Vector(2, 1, n-1, datatype.Float64)
	must(o, err)
	both := w.at(0, 0)
	both.Count, both.Type = 1, ends
	must(o, w.LockAll())
	for range rounds {
		must(o, w.Accumulate(mpi.Slice(ones), w.at(0, 0), mpi.Sum))
		for i := range singles {
			must(o, w.FetchAndOp(mpi.Ptr(&one), mpi.Ptr(&before[i]), w.at(0, 0), mpi.Sum))
			must(o, w.Accumulate(mpi.Ptr(&one), w.at(0, n-1), mpi.Sum))
			must(o, w.Accumulate(mpi.Slice(ones[:2]), both, mpi.Sum))
		}
		must(o, w.FlushLocal(0))
		if !slices.IsSorted(before) {
			o.Fatalf("one rank saw a counter go back: %v", before)
		}
	}
	must(o, cmp.Or(w.UnlockAll(), o.world.Barrier(), w.Sync()))
	if o.world.Rank() == 0 {
		want := slices.Repeat([]float64{rounds * suiteRanks}, n)
		want[0] *= 1 + 2*singles
		want[n-1] = want[0]
		wantElements(o, "the sums", w.mine, want)
	}
	w.free(o)
}

// wideAndNarrowElements accumulates those that no atomic fits.
func wideAndNarrowElements(o opener) {
	const rounds = 100
	type cells struct {
		Complex complex128
		Best    [2]mpi.Loc[float32] // padded
		Short   [2]int16
		Bytes   [12]byte
	}
	w, me := openWin[byte](o, sizeOf[cells]()), o.world.Rank()
	const bestAt, shortAt, unalignedAt = 16, 50, 53
	best := []mpi.Loc[float32]{{Value: 5, Index: me + 1}, {Value: float32(me), Index: me}}
	must(o, w.LockAll())
	for range rounds {
		must(o, cmp.Or(
			w.Accumulate(mpi.Slice([]complex128{1 + 2i}), w.at(2, 0), mpi.Sum),
			w.Accumulate(mpi.Slice(best), w.at(2, bestAt), mpi.MaxLoc),
			w.Accumulate(mpi.Slice([]int16{1}), w.at(2, shortAt), mpi.Sum),
			w.Accumulate(mpi.Slice([]int64{1 << 32}), w.at(2, unalignedAt), mpi.Sum),
		))
	}
	var got cells
	must(o, cmp.Or(w.FlushAll(), o.world.Barrier(), w.Get(mpi.Ptr(&got), w.at(2, 0)), w.UnlockAll()))
	const n = rounds * suiteRanks
	want := cells{Complex: n + 2i*n, Best: [2]mpi.Loc[float32]{{Value: 5, Index: 1}, {Value: 3, Index: 3}}, Short: [2]int16{0, n}}
	binary.LittleEndian.PutUint64(want.Bytes[1:], n<<32)
	wantElements(o, "the cells", []cells{got}, []cells{want})
	w.free(o)
}

// accumulateOrder mixes long and short replacements, with no flush in between.
func accumulateOrder(o opener) {
	const n, rounds = 20_000, 8
	w := openWin[int](o, n)
	_, right := o.neighbours()
	got, want := make([]int, 2*rounds), make([]int, 2*rounds)
	must(o, w.Lock(mpi.LockShared, right))
	for i := 0; i < len(got); i += 2 {
		want[i], want[i+1] = i+1, -i
		must(o, cmp.Or(
			w.Accumulate(mpi.Slice(slices.Repeat(want[i:i+1], n)), w.at(right, 0), mpi.Replace),
			w.FetchAndOp(mpi.Ptr(&want[i+1]), mpi.Ptr(&got[i]), w.at(right, n-1), mpi.Replace),
			w.FetchAndOp(mpi.Buffer{}, mpi.Ptr(&got[i+1]), w.at(right, n-1), mpi.NoOp),
		))
	}
	must(o, w.Unlock(right))
	wantElements(o, "what was fetched", got, want)
	w.free(o)
}

func compareAndSwap(o opener) {
	countBySwaps[int64](o)
	countBySwaps[uint32](o)
	countBySwaps[int16](o)
}

func countBySwaps[T int64 | uint32 | int16](o opener) {
	const each = 25
	w := openWin[T](o, 2)
	must(o, w.LockAll())
	var seen T
	for done := 0; done < each; {
		expected, next := seen, seen+1
		must(o, cmp.Or(w.CompareAndSwap(mpi.Ptr(&next), mpi.Ptr(&seen), mpi.Ptr(&seen), w.at(0, 1)), w.Flush(0)))
		if seen == expected {
			done, seen = done+1, next
		}
	}
	got := make([]T, 2)
	must(o, cmp.Or(o.world.Barrier(), w.Get(mpi.Slice(got), w.at(0, 0)), w.UnlockAll()))
	wantElements(o, "the count", got, []T{0, each * suiteRanks})
	w.free(o)
}

func refusedAccumulations(o opener) {
	w := openWin[float64](o, 4)
	_, right := o.neighbours()
	type mixed struct {
		A int32
		B float32
	}
	mixedType, err := datatype.Of[mixed]()
	must(o, err)
	at, floats, result := w.at(right, 0), mpi.Slice([]float64{1}), mpi.Slice(make([]float64, 1))
	typed := func(t *datatype.Type) mpi.Target { return mpi.Target{Rank: right, Disp: at.Disp, Count: 1, Type: t} }
	must(o, w.Fence())
	wantClass(o, w.Accumulate(mpi.Slice([]mixed{{1, 1}}), at, mpi.Sum), mpi.ErrType)
	wantClass(o, w.Accumulate(mpi.Slice([]mixed{{1, 1}}), at, mpi.Replace), mpi.ErrType)
	wantClass(o, w.Accumulate(mpi.Slice([]mixed{{1, 1}}), typed(datatype.Int64), mpi.Sum), mpi.ErrType)
	wantClass(o, w.Accumulate(floats, typed(mixedType), mpi.Sum), mpi.ErrType)
	wantClass(o, w.Accumulate(floats, typed(datatype.Int64), mpi.Sum), mpi.ErrType)
	wantClass(o, w.Accumulate(mpi.Slice([]float64{1, 1}), typed(datatype.Float64), mpi.Sum), mpi.ErrTruncate)
	for _, op := range []*mpi.Op{mpi.BAnd, mpi.MaxLoc, mpi.NoOp, nil, mpi.NewOp(func(_, _ []float64) {}, true)} {
		wantClass(o, w.Accumulate(floats, at, op), mpi.ErrOp)
	}
	wantClass(o, w.GetAccumulate(floats, mpi.Slice(make([]int64, 1)), at, mpi.Sum), mpi.ErrType)
	wantClass(o, w.GetAccumulate(floats, mpi.Buffer{}, at, mpi.Sum), mpi.ErrTruncate)
	wantClass(o, w.GetAccumulate(mpi.Buffer{}, result, typed(datatype.Float64), mpi.Sum), mpi.ErrCount)
	wantClass(o, w.FetchAndOp(mpi.Slice([]float64{1, 1}), mpi.Slice(make([]float64, 2)), at, mpi.Sum), mpi.ErrCount)
	wantClass(o, w.FetchAndOp(mpi.Buffer{}, result, at, mpi.Sum), mpi.ErrCount)
	wantClass(o, w.CompareAndSwap(floats, result, result, at), mpi.ErrType)
	ints := mpi.Slice([]int64{1})
	wantClass(o, w.CompareAndSwap(ints, mpi.Slice([]int32{0}), mpi.Slice([]int64{0}), at), mpi.ErrType)
	must(o, w.Fence())
	wantElements(o, "the part", w.mine, make([]float64, 4))
	w.free(o)
}

// typesBeyondGo accumulates the types that Go has no number for, singly and in bulk.
func typesBeyondGo(o opener) {
	const n = 41
	pack := func(values ...any) (b []byte) {
		for _, v := range values {
			b, _ = binary.Append(b, binary.LittleEndian, v)
		}
		return b
	}
	half := func(x float64) uint16 { return datatype.NewF16(x).Bits() }
	quad := func(head uint64) [2]uint64 { return [2]uint64{0, head << 48} } // 0x3fff is 1, and 0x4001 is 4
	rank, last := o.world.Rank(), o.world.Size()-1
	w := openWin[byte](o, n*32)
	for _, c := range []struct {
		typ        *datatype.Type
		op         *mpi.Op
		mine, want []byte
	}{
		{datatype.Float16, mpi.Sum, pack(half(1.5)), pack(half(6))},
		{datatype.BFloat16, mpi.Sum, pack(datatype.NewBF16(-1.5).Bits()), pack(datatype.NewBF16(-6).Bits())},
		{datatype.Complex32, mpi.Sum, pack(half(1.5), half(-1)), pack(half(6), half(-4))},
		{datatype.Float128, mpi.Sum, pack(quad(0x3fff)), pack(quad(0x4001))},
		{datatype.Complex256, mpi.Sum, pack(quad(0x3fff), quad(0xc000)), pack(quad(0x4001), quad(0xc002))},
		{datatype.Int128, mpi.Sum, pack([2]uint64{1 << 63, 1}), pack([2]uint64{0, 6})},
		{datatype.TwoFloat32, mpi.MaxLoc, pack(float32(2), float32(-rank)), pack(float32(2), float32(-last))},
		{datatype.TwoFloat64, mpi.MinLoc, pack(float64(-1-rank), 0.5), pack(float64(-1-last), 0.5)},
	} {
		clear(w.mine)
		must(o, cmp.Or(w.Fence(),
			w.Accumulate(mpi.Typed(c.mine, 1, c.typ), w.at(0, 0), c.op),
			w.Accumulate(mpi.Typed(slices.Repeat(c.mine, n-1), n-1, c.typ), w.at(0, len(c.mine)), c.op),
			w.Fence()))
		if rank == 0 {
			wantElements(o, c.typ.String(), w.mine[:n*len(c.want)], slices.Repeat(c.want, n))
		}
	}

	_, right := o.neighbours()
	first, second, before := pack([2]uint64{7, 1}), pack([2]uint64{7, 2}), make([]byte, 16)
	one := func(b []byte) mpi.Buffer { return mpi.Typed(b, 1, datatype.Int128) }
	copy(w.mine, first)
	for _, c := range []struct{ compare, want []byte }{{second, first}, {first, second}} {
		must(o, cmp.Or(w.Fence(), w.CompareAndSwap(one(second), one(c.compare), one(before), w.at(right, 0)), w.Fence()))
		wantElements(o, "before a swap of Int128", before, first)
		wantElements(o, "after a swap of Int128", w.mine[:16], c.want)
	}
	w.free(o)
}
