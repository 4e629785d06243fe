package colltest

import (
	"slices"
	"sort"
)

// value says what a run of bytes holds. The zero value is nothing defined.
//
// In a reduction, the byte at offset i is byte i+shift of the inputs of some
// ranks, reduced. In any other operation all inputs are taken as laid end to
// end, and it is byte i+shift of those: so the blocks of an allgather merge
// into one run, and thousands of ranks cost little.
type value struct {
	shift int

	count       int32  // contributions
	first, last int32  // the ranks of the leftmost and rightmost
	shuffled    bool   // they are not consecutive and rising
	members     uint64 // the sum of their ranks' hashes
	expression  uint64 // a hash of their order and grouping, which decide the bits
}

func contribution(rank int) value {
	hash := mix(uint64(rank))
	return value{count: 1, first: int32(rank), last: int32(rank), members: hash, expression: hash}
}

// then returns v ∘ right.
func (v value) then(right value) value {
	return value{
		shift: v.shift, count: v.count + right.count, first: v.first, last: right.last,
		shuffled: v.shuffled || right.shuffled || v.last+1 != right.first,
		members:  v.members + right.members, expression: mix(mix(v.expression) + right.expression),
	}
}

// mix is the SplitMix64 hash.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// piece is a run of bytes with one value.
type piece struct {
	from, to int
	value
}

// moved returns p, put the given distance further on.
func (p piece) moved(distance int) piece {
	p.from, p.to = p.from+distance, p.to+distance
	if p.count > 0 {
		p.shift -= distance
	}
	return p
}

// extend appends p to pieces that end where it starts, as one with the last if it can.
func extend(pieces []piece, p piece) []piece {
	switch last := len(pieces) - 1; {
	case p.from >= p.to:
	case last >= 0 && pieces[last].value == p.value:
		pieces[last].to = p.to
	default:
		return append(pieces, p)
	}
	return pieces
}

// memory is a buffer: pieces that cover it in order, no two neighbours alike.
type memory struct{ pieces []piece }

func newMemory(size int) *memory { return &memory{extend(nil, piece{to: size})} }

// find returns the index of the piece that holds the byte at offset.
func (m *memory) find(offset int) int {
	return sort.Search(len(m.pieces), func(i int) bool { return m.pieces[i].to > offset })
}

// region is some bytes of a memory.
type region struct {
	*memory
	from, to int
}

func (r region) size() int { return r.to - r.from }

func (r region) overlaps(other region) bool {
	return r.memory == other.memory && max(r.from, other.from) < min(r.to, other.to)
}

// read returns the contents of r, counted from its start, in the room of buffer.
func (r region) read(buffer []piece) []piece {
	buffer = buffer[:0]
	for i := r.find(r.from); i < len(r.pieces) && r.pieces[i].from < r.to; i++ {
		p := r.pieces[i]
		p.from, p.to = max(p.from, r.from), min(p.to, r.to)
		buffer = extend(buffer, p.moved(-r.from))
	}
	return buffer
}

// write sets the contents of r, which are counted from its start.
func (r region) write(contents []piece) {
	if r.size() == 0 {
		return
	}
	// The pieces on either side are rewritten too, since they may merge.
	first, last := r.find(max(r.from-1, 0)), min(r.find(r.to), len(r.pieces)-1)
	before, after := r.pieces[first], r.pieces[last]
	before.to, after.from = r.from, r.to
	var room [8]piece
	replacement := extend(room[:0], before)
	for _, p := range contents {
		replacement = extend(replacement, p.moved(r.from))
	}
	r.pieces = slices.Replace(r.pieces, first, last+1, extend(replacement, after)...)
}

// overlay calls visit for each stretch in which neither a nor b changes, until it fails.
func overlay(a, b []piece, visit func(from, to int, a, b value) error) error {
	for from := 0; len(a) > 0 && len(b) > 0; {
		to := min(a[0].to, b[0].to)
		if err := visit(from, to, a[0].value, b[0].value); err != nil {
			return err
		}
		if a[0].to == to {
			a = a[1:]
		}
		if b[0].to == to {
			b = b[1:]
		}
		from = to
	}
	return nil
}
