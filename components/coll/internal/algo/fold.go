package algo

import (
	"math/bits"

	"github.com/ompi-go/ompi-go/framework/coll"
)

// fold is the usual step for a size that is no power of two: it fits the ranks to a hypercube,
// in rank order. The first ranks pair up, and one of each pair holds a corner for both while
// the other sits out.
type fold struct {
	corners int // a power of two
	pairs   int
	favored int // a rank that must not sit out

	corner  int // this rank's, or its partner's
	partner int // NoRank if it has none
	sitsOut bool
}

func newFold(c *coll.Call, favored int) fold {
	corners := 1 << (bits.Len(uint(c.Size)) - 1)
	f := fold{corners: corners, pairs: c.Size - corners, favored: favored, partner: coll.NoRank}
	f.corner = f.cornerOf(c.Rank)
	if f.corner < f.pairs {
		f.partner, f.sitsOut = c.Rank^1, f.holder(f.corner) != c.Rank
	}
	return f
}

func (f fold) cornerOf(rank int) int { return max(rank/2, rank-f.pairs) }

// first returns the lowest rank that a corner stands for.
func (f fold) first(corner int) int { return corner + min(corner, f.pairs) }

// holder returns the rank that acts for a corner.
func (f fold) holder(corner int) int {
	if corner == f.cornerOf(f.favored) {
		return f.favored
	}
	return f.first(corner)
}

// across returns the rank at the other end of the edge of the given bit.
func (f fold) across(bit int) int { return f.holder(f.corner ^ bit) }

// enter reduces a pair's inputs into work at its holder, and returns where the
// corner's operand then is.
func (f fold) enter(m *combiner, c *coll.Call, work coll.Range) coll.Range {
	switch {
	case f.sitsOut:
		m.b.Send(f.partner, c.Input())
		m.b.Wait()
	case f.partner != coll.NoRank:
		m.absorb(work, c.Input(), f.partner, c.Rank < f.partner)
		return work
	}
	return c.Input()
}

// leave hands the result to the rank that sat out.
func (f fold) leave(b *coll.Builder, result coll.Range) {
	switch {
	case f.sitsOut:
		b.Recv(f.partner, result)
	case f.partner != coll.NoRank:
		b.Send(f.partner, result)
	}
}

// reversed returns a corner with its bits in the opposite order.
func (f fold) reversed(corner int) int {
	return int(bits.Reverse(uint(corner)) >> (bits.UintSize - bits.TrailingZeros(uint(f.corners))))
}

// halving is one round of recursive halving: the bytes that were kept, and
// those that were left to the corner across the given bit.
type halving struct {
	bit        int
	kept, gone segment
}

// halve reduces across the hypercube so that each corner is left with one block,
// and returns where that is, with the rounds. The blocks start at offset(0),
// offset(1) and so on.
//
// With nearFirst, the operands stay in rank order, and a corner is left with the
// block of its reversed number. Without, it is left with its own.
func (f fold) halve(m *combiner, mine, work coll.Range, offset func(int) int, nearFirst bool) (coll.Range, []halving) {
	between := func(from, to int) segment { return segment{offset: offset(from), size: offset(to) - offset(from)} }
	var rounds []halving
	result, first := mine, 0
	for half := f.corners / 2; half > 0; half /= 2 {
		round := halving{bit: half, kept: between(first, first+half), gone: between(first+half, first+2*half)}
		if nearFirst {
			round.bit = f.corners / 2 / half
		}
		lower := f.corner&round.bit == 0
		if !lower {
			round.kept, round.gone, first = round.gone, round.kept, first+half
		}
		result = round.kept.of(work)
		m.trade(result, round.kept.of(mine), round.gone.of(mine), f.across(round.bit), lower)
		mine, rounds = work, append(rounds, round)
	}
	return result, rounds
}
