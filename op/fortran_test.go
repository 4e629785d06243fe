package op

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
)

func TestFloat128RoundsAsMathBigDoes(t *testing.T) {
	f, random := binary128, rand.New(rand.NewPCG(5, 6))
	sum := func(x, y *big.Float) *big.Float { return new(big.Float).SetPrec(exact).Add(x, y) }
	rounded := func(x, y *big.Float) *big.Float { return new(big.Float).SetPrec(113).Mul(x, y) }
	for range 300 {
		a, b, c, d := f.draw(random), f.draw(random), f.draw(random), f.draw(random)
		wantReduction(t, Sum, datatype.Float128, f.nearest(a), f.nearest(b), f.nearest(sum(a, b)))
		wantReduction(t, Prod, datatype.Float128, f.nearest(a), f.nearest(b), f.nearest(new(big.Float).SetPrec(exact).Mul(a, b)))
		parts := func(re, im *big.Float) []byte { return append(f.nearest(re), f.nearest(im)...) }
		wantReduction(t, Sum, datatype.Complex256, parts(a, b), parts(c, d), parts(sum(a, c), sum(b, d)))
		for _, x := range []*big.Float{a, b, c, d} { // so that no product leaves the normal range
			x.SetMantExp(x, random.IntN(8)-x.MantExp(nil))
		}
		wantReduction(t, Prod, datatype.Complex256, parts(a, b), parts(c, d),
			parts(sum(rounded(a, c), rounded(new(big.Float).Neg(b), d)), sum(rounded(a, d), rounded(b, c))))
	}
	for _, x := range specialValues {
		for _, y := range specialValues {
			for o, want := range map[*Op]float64{Sum: x + y, Prod: x * y, Min: min(x, y), Max: max(x, y), Replace: y, NoOp: x} {
				wantReduction(t, o, datatype.Float128, f.layOut(x), f.layOut(y), f.layOut(want))
			}
		}
	}
}

func TestInt128WrapsAsMathBigDoes(t *testing.T) {
	random, modulus := rand.New(rand.NewPCG(7, 8)), new(big.Int).Lsh(big.NewInt(1), 128)
	draw := func() *big.Int {
		word := func() uint64 { return []uint64{0, 0, 1, 1 << 63, math.MaxUint64, random.Uint64()}[random.IntN(6)] }
		x := big.NewInt(int64(word()))
		return x.Add(x.Lsh(x, 64), new(big.Int).SetUint64(word()))
	}
	thrice := func(x *big.Int) []byte { // a vector and a remainder
		b := new(big.Int).Mod(x, modulus).FillBytes(make([]byte, 16))
		slices.Reverse(b)
		return slices.Repeat(b, 3)
	}
	truths := map[bool]*big.Int{false: big.NewInt(0), true: big.NewInt(1)}
	for range 1000 {
		x, y := draw(), draw()
		p, q := x.Sign() != 0, y.Sign() != 0
		for o, want := range map[*Op]*big.Int{
			Sum: new(big.Int).Add(x, y), Prod: new(big.Int).Mul(x, y), Replace: y, NoOp: x,
			Min: slices.MinFunc([]*big.Int{x, y}, (*big.Int).Cmp), Max: slices.MaxFunc([]*big.Int{x, y}, (*big.Int).Cmp),
			BAnd: new(big.Int).And(x, y), BOr: new(big.Int).Or(x, y), BXor: new(big.Int).Xor(x, y),
			LAnd: truths[p && q], LOr: truths[p || q], LXor: truths[p != q],
		} {
			wantReduction(t, o, datatype.Int128, thrice(x), thrice(y), thrice(want))
		}
	}
}

func checkFortranPairs[T float](t *testing.T, typ *datatype.Type) {
	pairs := func(values ...T) []byte {
		b, _ := binary.Append(nil, binary.LittleEndian, values)
		return b
	}
	// As integers, the bits of -1 and -2 would be in the other order.
	left, right := pairs(-6, 1, 3, -1, 3, 0.5), pairs(5, 4, 3, -2, 3, 0.75)
	wantReduction(t, MinLoc, typ, left, right, pairs(-6, 1, 3, -2, 3, 0.5))
	wantReduction(t, MaxLoc, typ, left, right, pairs(5, 4, 3, -2, 3, 0.5))
	wantReduction(t, Replace, typ, left, right, right)
}

func TestFortranPairs(t *testing.T) {
	checkFortranPairs[float32](t, datatype.TwoFloat32)
	checkFortranPairs[float64](t, datatype.TwoFloat64)
}
