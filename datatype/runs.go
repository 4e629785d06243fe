package datatype

import (
	"iter"
	"unsafe"
)

// What follows is for layouts that describe something other than memory, such as a file. Packed
// offsets count through any number of items, one extent apart, of a type that has data.

// Strided is Count runs of Len bytes, Stride bytes apart, the first at Disp.
type Strided struct{ Disp, Len, Count, Stride int }

// Size returns the number of bytes in all the runs.
func (s Strided) Size() int { return s.Len * s.Count }

// Within reports whether s has runs, which ascend, and all lie in so many bytes from displacement 0.
func (s Strided) Within(bytes int) bool {
	var c checked
	end := c.add(c.add(s.Disp, c.mul(s.Count-1, s.Stride)), s.Len)
	return s.Disp >= 0 && s.Len > 0 && s.Count > 0 && (s.Count == 1 || s.Stride >= s.Len) && end <= bytes && !c.overflow
}

// Pack copies the runs out of mem, to the start of dst. It panics unless both have room.
func (s Strided) Pack(dst, mem []byte) { s.move(mem, dst, packing) }

// Unpack is the reverse of Pack. Gaps are not touched.
func (s Strided) Unpack(mem, src []byte) { s.move(mem, src, unpacking) }

func (s Strided) move(mem, packed []byte, dir direction) {
	if !s.Within(len(mem)) || s.Size() > len(packed) {
		panic("datatype: runs lie outside their memory")
	}
	dir.strided(unsafe.Pointer(&mem[s.Disp]), s.Stride, address(packed), s.Len, s.Len, s.Count)
}

// RunAt returns the displacement of the packed byte at offset, and how many
// bytes from there on are known to be adjacent, which may be math.MaxInt.
func (t *Type) RunAt(offset int) (disp, n int) {
	if offset < t.firstRun {
		return t.first + offset, t.firstRun - offset
	}
	disp, n = t.stream.runAt(offset)
	return t.first + disp, n
}

// Strides yields where the packed bytes from one offset up to another lie, in their order.
// Its time and memory grow with the evenly spaced groups of runs, not with the runs.
func (t *Type) Strides(from, to int) iter.Seq[Strided] {
	return func(yield func(Strided) bool) {
		switch {
		case from >= to:
		case to <= t.firstRun:
			yield(Strided{Disp: t.first + from, Len: to - from, Count: 1})
		default:
			t.stream.strides(t.first, from, to-from, yield)
		}
	}
}

// strides yields n bytes of s, which starts at disp, from its packed byte at offset on.
func (s *span) strides(disp, offset, n int, yield func(Strided) bool) bool {
	for next, rest := s.seek(offset); n > 0; rest = 0 {
		at, count, done := disp+s.place(next), 1, min(s.length(next)-rest, n)
		switch {
		case s.inner != nil:
			if !s.stridesInUnit(at, rest, done, yield) {
				return false
			}
		case s.table == nil && done == s.unit:
			count = n / s.unit
			if done *= count; !yield(Strided{at, s.unit, count, s.stride}) {
				return false
			}
		case !yield(Strided{Disp: at + rest, Len: done, Count: 1}):
			return false
		}
		next, n = next+count, n-done
	}
	return true
}

func (s *span) stridesInUnit(disp, offset, n int, yield func(Strided) bool) bool {
	i := s.find(offset)
	for offset -= s.inner[i].start; n > 0; i, offset = i+1, 0 {
		part := &s.inner[i]
		done := min(part.size-offset, n)
		if !part.strides(disp+part.disp, offset, done, yield) {
			return false
		}
		n -= done
	}
	return true
}

// Ascends reports whether each packed byte lies above the one before: within one item, and through any number.
func (t *Type) Ascends() (one, all bool) {
	if t.Size() == 0 {
		return true, true
	}
	_, one = t.layout.reach(map[*span]int{})
	return one, one && t.extent >= t.data.hi-t.data.lo
}

// reach returns the end of the last run of s, if they ascend. The lists that it has seen are shared.
func (s *span) reach(seen map[*span]int) (end int, ascends bool) {
	unit := s.unit
	if s.inner != nil {
		if unit = seen[&s.inner[0]]; unit == 0 {
			for i := range s.inner {
				part := &s.inner[i]
				length, ascends := part.reach(seen)
				if !ascends || i > 0 && part.disp < unit {
					return 0, false
				}
				unit = part.disp + length
			}
			seen[&s.inner[0]] = unit
		}
	}
	last := s.repetitions() - 1
	if s.table == nil {
		return s.place(last) + unit, last == 0 || s.stride >= unit
	}
	for i := range last + 1 {
		if s.ragged() {
			unit = s.length(i)
		}
		if i > 0 && s.place(i) < end {
			return 0, false
		}
		end = s.place(i) + unit
	}
	return end, true
}
