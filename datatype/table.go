package datatype

import (
	"math"
	"slices"
	"unsafe"
)

// table lists where the repetitions of a span lie. It has at least two.
type table struct {
	places []int32 // in strides from the first
	starts []int   // if they are runs of unequal length: their packed offsets, and then the span's size
}

// tabulate returns the span of some runs. It keeps the slices.
func tabulate(places []int32, starts []int, stride int) span {
	s := span{size: starts[len(places)], unit: starts[1], stride: stride}
	if len(places) == 1 {
		return s
	}
	longest := s.unit
	for i, end := range starts[1:] {
		s.unit, longest = min(s.unit, end-starts[i]), max(longest, end-starts[i])
	}
	if len(places) < cap(places)/2 { // let go of the room for runs that were merged
		places, starts = slices.Clone(places), slices.Clone(starts)
	}
	if s.table = (&table{places: places}); s.unit < longest {
		s.table.starts = starts
	}
	return s
}

// A list of at least minTabulated spans becomes a table, if they are on average
// no more than maxTabulatedRuns runs each.
const minTabulated, maxTabulatedRuns = 8, 4

// flatten returns a list of spans as one, if a table serves it better.
func flatten(list []span, size int) (span, bool) {
	if len(list) < minTabulated {
		return span{}, false
	}
	room := maxTabulatedRuns * len(list)
	places, starts := make([]int32, 0, len(list)), make([]int, 0, len(list)+1)
	for i := range list {
		s := &list[i]
		if s.inner != nil || s.table != nil {
			return span{}, false
		}
		for disp, done := s.disp, 0; done < s.size; disp, done = disp+s.stride, done+s.unit {
			if len(places) == room || disp < math.MinInt32 || disp > math.MaxInt32 {
				return span{}, false
			}
			places, starts = append(places, int32(disp)), append(starts, s.start+done)
		}
	}
	return tabulate(places, append(starts, size), 1), true
}

// find returns the run that holds the packed byte at offset.
func (t *table) find(offset int) int {
	i, found := slices.BinarySearch(t.starts, offset)
	if !found {
		i--
	}
	return i
}

// listed moves runs of unit bytes, which lie at multiples of scale from mem.
func (dir direction) listed(mem unsafe.Pointer, places []int32, scale int, packed unsafe.Pointer, packedStride, unit int) {
	switch {
	case unit == 8:
		moveWords[[8]byte](dir, mem, places, scale, packed, packedStride)
	case unit == 4:
		moveWords[[4]byte](dir, mem, places, scale, packed, packedStride)
	case unit == 16:
		moveWords[[16]byte](dir, mem, places, scale, packed, packedStride)
	case unit == 1:
		moveWords[[1]byte](dir, mem, places, scale, packed, packedStride)
	case unit < 4:
		moveEnds[[2]byte](dir, mem, places, scale, packed, packedStride, unit-2)
	case unit < 8:
		moveEnds[[4]byte](dir, mem, places, scale, packed, packedStride, unit-4)
	case unit < 16:
		moveEnds[[8]byte](dir, mem, places, scale, packed, packedStride, unit-8)
	case unit <= 32:
		moveEnds[[16]byte](dir, mem, places, scale, packed, packedStride, unit-16)
	case unit <= 64:
		for i, place := range places {
			dst, src := dir.order(unsafe.Add(mem, int(place)*scale), unsafe.Add(packed, i*packedStride))
			copyFour[[16]byte](dst, src, 16, unit-32, unit-16)
		}
	default:
		for i, place := range places {
			dir.run(unsafe.Add(mem, int(place)*scale), unsafe.Add(packed, i*packedStride), unit)
		}
	}
}

// moveWords is listed for runs of one word.
func moveWords[W word](dir direction, mem unsafe.Pointer, places []int32, scale int, packed unsafe.Pointer, packedStride int) {
	at := 0
	if dir == packing {
		for _, place := range places {
			*(*W)(unsafe.Add(packed, at)) = *(*W)(unsafe.Add(mem, int(place)*scale))
			at += packedStride
		}
		return
	}
	for _, place := range places {
		*(*W)(unsafe.Add(mem, int(place)*scale)) = *(*W)(unsafe.Add(packed, at))
		at += packedStride
	}
}

// moveEnds is listed for runs of up to two words: one at the start, one at offset last.
func moveEnds[W word](dir direction, mem unsafe.Pointer, places []int32, scale int, packed unsafe.Pointer, packedStride, last int) {
	for i, place := range places {
		dst, src := dir.order(unsafe.Add(mem, int(place)*scale), unsafe.Add(packed, i*packedStride))
		*(*W)(dst) = *(*W)(src)
		*(*W)(unsafe.Add(dst, last)) = *(*W)(unsafe.Add(src, last))
	}
}

// ragged moves runs of unequal lengths, none below shortest. The first goes to or from packed.
func (dir direction) ragged(mem unsafe.Pointer, places []int32, scale int, packed unsafe.Pointer, starts []int, shortest int) {
	switch {
	case shortest >= 16:
		moveRagged[[16]byte](dir, mem, places, scale, packed, starts)
	case shortest >= 8:
		moveRagged[[8]byte](dir, mem, places, scale, packed, starts)
	case shortest >= 4:
		moveRagged[[4]byte](dir, mem, places, scale, packed, starts)
	default:
		moveRagged[[1]byte](dir, mem, places, scale, packed, starts)
	}
}

// moveRagged takes one way for runs of one to four words, since a branch on their length would be mispredicted.
func moveRagged[W word](dir direction, mem unsafe.Pointer, places []int32, scale int, packed unsafe.Pointer, starts []int) {
	size, at := int(unsafe.Sizeof(*new(W))), 0
	base, ends := starts[0], starts[1:][:len(places)]
	for i, place := range places {
		dst, src := dir.order(unsafe.Add(mem, int(place)*scale), unsafe.Add(packed, at))
		n := ends[i] - base - at
		if at += n; n <= 4*size {
			copyFour[W](dst, src, min(size, n-size), max(n-2*size, 0), n-size)
		} else {
			unpacking.run(dst, src, n)
		}
	}
}
