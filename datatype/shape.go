package datatype

import (
	"math"
	"math/bits"
)

// checked is integer arithmetic that remembers an overflow, so that a long
// calculation needs one test at its end.
type checked struct{ overflow bool }

func (c *checked) add(a, b int) int {
	sum := a + b
	c.overflow = c.overflow || (sum > a) != (b > 0)
	return sum
}

func (c *checked) sub(a, b int) int {
	diff := a - b
	c.overflow = c.overflow || (diff < a) != (b > 0)
	return diff
}

func (c *checked) mul(a, b int) int {
	hi, lo := bits.Mul(uint(max(a, -a)), uint(max(b, -b)))
	c.overflow = c.overflow || hi != 0 || lo > math.MaxInt
	return a * b
}

// interval is a range of displacements. The zero interval holds none.
type interval struct {
	lo, hi int
	set    bool
}

func point(disp int) interval { return interval{disp, disp, true} }

// cover widens v to hold w moved by anything from low to high.
func (v *interval) cover(c *checked, w interval, low, high int) {
	if !w.set {
		return
	}
	w.lo, w.hi = c.add(w.lo, low), c.add(w.hi, high)
	if v.set {
		w.lo, w.hi = min(v.lo, w.lo), max(v.hi, w.hi)
	}
	*v = w
}

// shape is all that is needed of a type map, which is itself never expanded.
type shape struct {
	checked
	size    int
	first   int    // displacement of the first packed byte
	single  *Type  // nil if the data is mixed, or there is none
	singles int    // how many of single; set by setShape
	basics  uint32 // a bit for the symbol of each basic type present
	align   int

	data, lbMarks, ubMarks interval
	layout                 span // its displacements count from first
}

// bounds returns the lower bound and the extent as the standard defines them:
// markers win; without them the outermost entries count, and the extent is
// padded to the strictest alignment.
func (s *shape) bounds() (lb, extent int) {
	entries := s.data
	entries.cover(&s.checked, s.lbMarks, 0, 0)
	entries.cover(&s.checked, s.ubMarks, 0, 0)
	lb = entries.lo
	if s.lbMarks.set {
		lb = s.lbMarks.lo
	}
	if s.ubMarks.set {
		return lb, s.sub(s.ubMarks.hi, lb)
	}
	extent = s.sub(entries.hi, lb)
	if s.align > 1 {
		extent = s.add(extent, -extent&(s.align-1))
	}
	s.add(lb, extent)
	return lb, extent
}

// resized returns s with its markers replaced.
func (s *shape) resized(lb, extent int) shape {
	r := *s
	ub := r.add(lb, extent)
	r.lbMarks, r.ubMarks = point(lb), point(ub)
	return r
}

// repeated returns count copies of s, stride bytes apart, the first moved by disp.
func (s *shape) repeated(count, stride, disp int) shape {
	var b builder
	b.block(s, count, stride, disp)
	return b.finish()
}

// builder makes a shape from blocks, given in pack order.
type builder struct {
	shape
	done     []span // the spans before shape.layout, which the next block may still extend
	expected int    // how many blocks there will be, if that is known
}

// block appends count copies of base, stride bytes apart, the first moved by disp.
func (b *builder) block(base *shape, count, stride, disp int) {
	if count == 0 {
		return
	}
	b.overflow = b.overflow || base.overflow
	last := b.add(disp, b.mul(count-1, stride))
	low, high := min(disp, last), max(disp, last)
	b.data.cover(&b.checked, base.data, low, high)
	if base.lbMarks.set || base.ubMarks.set {
		b.lbMarks.cover(&b.checked, base.lbMarks, low, high)
		b.ubMarks.cover(&b.checked, base.ubMarks, low, high)
	}
	start := b.size
	b.size = b.add(b.size, b.mul(count, base.size))
	if base.size == 0 || b.overflow {
		return
	}
	b.basics |= base.basics
	b.align = max(b.align, base.align)

	next := base.layout.repeated(count, stride)
	if start == 0 {
		b.first, b.single, b.layout = disp+base.first, base.single, next
		return
	}
	if b.single != base.single {
		b.single = nil
	}
	next.disp, next.start = b.sub(disp+base.first, b.first), start
	if !b.layout.absorb(&next) {
		if b.done == nil {
			b.done = make([]span, 0, max(b.expected, 2))
		}
		b.done = append(b.done, b.layout)
		b.layout = next
	}
}

func (b *builder) finish() shape {
	if b.done != nil {
		list := append(b.done, b.layout)
		var flat bool
		if b.layout, flat = flatten(list, b.size); !flat {
			b.layout = span{size: b.size, unit: b.size, inner: list}
		}
	}
	return b.shape
}
