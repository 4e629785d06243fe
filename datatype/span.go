package datatype

import "math"

// span is the compiled form of a layout: a unit repeated at a fixed stride, or at
// the places of a table. The unit is a run of adjacent bytes, or a list of inner
// spans. Lists and tables are shared and never changed, so nesting costs memory
// by depth, not by count.
//
// Displacements lead from first packed byte to first packed byte. Every address
// computed on the way down is therefore that of real data.
type span struct {
	disp   int    // from the start of the enclosing unit, in memory
	start  int    // from the start of the enclosing unit, in packed bytes
	size   int    // packed bytes in all
	unit   int    // packed bytes of one repetition; of the shortest, if s is ragged
	stride int    // bytes in memory between repetitions; meaningless for only one
	inner  []span // nil if the unit is a run
	table  *table // nil if the repetitions are evenly spaced
}

// ragged reports whether the repetitions are runs of unequal length.
func (s *span) ragged() bool { return s.table != nil && s.table.starts != nil }

// place returns the displacement of a repetition.
func (s *span) place(repetition int) int {
	if s.table != nil {
		return int(s.table.places[repetition]) * s.stride
	}
	return repetition * s.stride
}

func (s *span) repetitions() int {
	if s.table != nil {
		return len(s.table.places)
	}
	return s.size / s.unit
}

// length returns the packed bytes of a repetition.
func (s *span) length(repetition int) int {
	if s.ragged() {
		return s.table.starts[repetition+1] - s.table.starts[repetition]
	}
	return s.unit
}

// isRun reports whether all of s is one run.
func (s *span) isRun() bool { return s.size == s.unit && s.inner == nil }

// gapless reports whether each repetition is a run that starts where the last ended.
func (s *span) gapless() bool { return s.inner == nil && s.table == nil && s.stride == s.unit }

// continuesAt reports whether one more repetition would lie offset bytes after the first.
func (s *span) continuesAt(offset int) bool {
	var c checked
	return s.table == nil && c.mul(s.size/s.unit, s.stride) == offset && !c.overflow
}

// asUnit returns a span whose one repetition is all of s.
func (s *span) asUnit() span {
	if s.size == s.unit {
		return span{size: s.size, unit: s.size, inner: s.inner}
	}
	return span{size: s.size, unit: s.size, inner: []span{*s}}
}

// endless returns s repeated for ever, stride bytes apart.
func (s *span) endless(stride int) span {
	if s.size != s.unit && s.continuesAt(stride) {
		return span{size: math.MaxInt, unit: s.unit, stride: s.stride, inner: s.inner}
	}
	r := s.asUnit()
	r.size, r.stride = math.MaxInt, stride
	return r
}

// repeated returns s repeated count times, stride bytes apart.
func (s *span) repeated(count, stride int) span {
	if count == 1 {
		return *s
	}
	r := s.endless(stride)
	r.size = count * s.size
	if r.gapless() {
		r.unit = r.size
	}
	return r
}

// absorb extends s by next, its successor in a list, if one span can describe both.
func (s *span) absorb(next *span) bool {
	if s.inner != nil || !next.isRun() {
		return false
	}
	offset := next.disp - s.disp
	switch {
	case s.isRun() && offset == s.size:
		s.unit += next.size
	case s.unit != next.unit || s.unit > maxStridedUnit:
		return false
	case s.isRun():
		s.stride = offset
	case !s.continuesAt(offset):
		return false
	}
	s.size += next.size
	return true
}

// maxStridedUnit is the longest listed run that is folded into a stride. Longer
// ones gain nothing by it, and stay free to merge with an adjacent successor.
const maxStridedUnit = 32

// seek splits a packed offset into a number of whole repetitions and the rest.
func (s *span) seek(offset int) (repetition, rest int) {
	if offset < s.unit {
		return 0, offset
	}
	if s.ragged() {
		repetition = s.table.find(offset)
		return repetition, offset - s.table.starts[repetition]
	}
	return offset / s.unit, offset % s.unit
}

// find returns the index of the inner span that holds the unit's packed byte at offset.
func (s *span) find(offset int) int {
	lo, hi := 0, len(s.inner)
	for hi-lo > 1 {
		if mid := (lo + hi) / 2; s.inner[mid].start <= offset {
			lo = mid
		} else {
			hi = mid
		}
	}
	return lo
}

// runAt returns the displacement of the packed byte at offset, and how many
// bytes of its run are left from there.
func (s *span) runAt(offset int) (disp, n int) {
	for {
		repetition, rest := s.seek(offset)
		disp += s.place(repetition)
		if s.inner == nil {
			return disp + rest, s.length(repetition) - rest
		}
		s = &s.inner[s.find(rest)]
		disp += s.disp
		offset = rest - s.start
	}
}
