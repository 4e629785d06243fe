package datatype

import "unsafe"

// copyStrided copies count runs of unit bytes, in order. No pointer is ever
// formed past the last run, because the collector might see it.
func copyStrided(dst unsafe.Pointer, dstStride int, src unsafe.Pointer, srcStride, unit, count int) {
	switch {
	case unit == 8:
		copyWords[[8]byte](dst, dstStride, src, srcStride, count)
	case unit == 4:
		copyWords[[4]byte](dst, dstStride, src, srcStride, count)
	case unit == 16:
		copyWords[[16]byte](dst, dstStride, src, srcStride, count)
	case unit == 1:
		copyWords[[1]byte](dst, dstStride, src, srcStride, count)
	case unit == 2:
		copyWords[[2]byte](dst, dstStride, src, srcStride, count)
	case unit < 4:
		copyEnds[[2]byte](dst, dstStride, src, srcStride, unit-2, count)
	case unit < 8:
		copyEnds[[4]byte](dst, dstStride, src, srcStride, unit-4, count)
	case unit < 16:
		copyEnds[[8]byte](dst, dstStride, src, srcStride, unit-8, count)
	case unit <= 32:
		copyEnds[[16]byte](dst, dstStride, src, srcStride, unit-16, count)
	case unit <= 64:
		for i := range count {
			copyFour[[16]byte](unsafe.Add(dst, i*dstStride), unsafe.Add(src, i*srcStride), 16, unit-32, unit-16)
		}
	default:
		for i := range count {
			unpacking.run(unsafe.Add(dst, i*dstStride), unsafe.Add(src, i*srcStride), unit)
		}
	}
}

// word is what one instruction moves, at any alignment.
type word interface {
	[1]byte | [2]byte | [4]byte | [8]byte | [16]byte
}

// copyWords copies runs of one word each.
func copyWords[W word](dst unsafe.Pointer, dstStride int, src unsafe.Pointer, srcStride, count int) {
	dst2, dst3, src2, src3 := 2*dstStride, 3*dstStride, 2*srcStride, 3*srcStride
	for ; count > 4; count -= 4 {
		*(*W)(dst) = *(*W)(src)
		*(*W)(unsafe.Add(dst, dstStride)) = *(*W)(unsafe.Add(src, srcStride))
		*(*W)(unsafe.Add(dst, dst2)) = *(*W)(unsafe.Add(src, src2))
		*(*W)(unsafe.Add(dst, dst3)) = *(*W)(unsafe.Add(src, src3))
		dst, src = unsafe.Add(dst, 4*dstStride), unsafe.Add(src, 4*srcStride)
	}
	for i := range count {
		*(*W)(unsafe.Add(dst, i*dstStride)) = *(*W)(unsafe.Add(src, i*srcStride))
	}
}

// copyEnds copies runs of up to two words: one at the start, one at offset last.
func copyEnds[W word](dst unsafe.Pointer, dstStride int, src unsafe.Pointer, srcStride, last, count int) {
	for i := range count {
		d, s := unsafe.Add(dst, i*dstStride), unsafe.Add(src, i*srcStride)
		*(*W)(d) = *(*W)(s)
		*(*W)(unsafe.Add(d, last)) = *(*W)(unsafe.Add(s, last))
	}
}

// copyFour copies a run of up to four words: one at the start, and those at the given offsets.
func copyFour[W word](dst, src unsafe.Pointer, second, third, last int) {
	*(*W)(dst) = *(*W)(src)
	*(*W)(unsafe.Add(dst, second)) = *(*W)(unsafe.Add(src, second))
	*(*W)(unsafe.Add(dst, third)) = *(*W)(unsafe.Add(src, third))
	*(*W)(unsafe.Add(dst, last)) = *(*W)(unsafe.Add(src, last))
}
