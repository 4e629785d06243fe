package op

import (
	"unsafe"
)

// The plain loops define each operator; vector loops must give the same bits.

type (
	integer interface {
		int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
	}
	float interface{ float32 | float64 }
)

// views returns the operands of a loop as slices of equal length.
func views[T any](dst, left, right unsafe.Pointer, n int) (d, a, b []T) {
	count := uintptr(n) / unsafe.Sizeof(*(*T)(dst))
	return unsafe.Slice((*T)(dst), count), unsafe.Slice((*T)(left), count), unsafe.Slice((*T)(right), count)
}

func sumInt[T integer](dst, left, right unsafe.Pointer, n int) {
	d, a, b := views[T](dst, left, right, n)
	for i := range d {
		d[i] = a[i] + b[i]
	}
}

// product serves integers and complex numbers.
func product[T integer | complex64 | complex128](dst, left, right unsafe.Pointer, n int) {
	d, a, b := views[T](dst, left, right, n)
	for i := range d {
		d[i] = a[i] * b[i]
	}
}

func minInt[T integer](dst, left, right unsafe.Pointer, n int) {
	d, a, b := views[T](dst, left, right, n)
	for i := range d {
		d[i] = min(a[i], b[i])
	}
}

func maxInt[T integer](dst, left, right unsafe.Pointer, n int) {
	d, a, b := views[T](dst, left, right, n)
	for i := range d {
		d[i] = max(a[i], b[i])
	}
}

func isNaN[T integer | float](x T) bool { return x != x } //nolint:gocritic,staticcheck // only a NaN differs from itself

// Of two NaNs the hardware keeps its first operand, but the compiler is free to
// swap those of + and *. These loops make sure that the left one is kept.

func sumFloat[T float](dst, left, right unsafe.Pointer, n int) {
	d, a, b := views[T](dst, left, right, n)
	for i := range d {
		x, y := a[i], b[i]
		if isNaN(x) {
			y = x
		}
		d[i] = x + y
	}
}

func prodFloat[T float](dst, left, right unsafe.Pointer, n int) {
	d, a, b := views[T](dst, left, right, n)
	for i := range d {
		x, y := a[i], b[i]
		if isNaN(x) {
			y = x
		}
		d[i] = x * y
	}
}

// unlessNaN returns the first of x and y that is a NaN, or else result. The
// built-in min and max give some NaN, but do not promise which.
func unlessNaN[T float](x, y, result T) T {
	switch {
	case isNaN(x):
		return x
	case isNaN(y):
		return y
	default:
		return result
	}
}

func minFloat[T float](dst, left, right unsafe.Pointer, n int) {
	d, a, b := views[T](dst, left, right, n)
	for i := range d {
		d[i] = unlessNaN(a[i], b[i], min(a[i], b[i]))
	}
}

func maxFloat[T float](dst, left, right unsafe.Pointer, n int) {
	d, a, b := views[T](dst, left, right, n)
	for i := range d {
		d[i] = unlessNaN(a[i], b[i], max(a[i], b[i]))
	}
}

func truth[T integer](x T) T {
	if x != 0 {
		return 1
	}
	return 0
}

func logicalAnd[T integer](dst, left, right unsafe.Pointer, n int) {
	d, a, b := views[T](dst, left, right, n)
	for i := range d {
		d[i] = truth(a[i]) & truth(b[i])
	}
}

func logicalOr[T integer](dst, left, right unsafe.Pointer, n int) {
	d, a, b := views[T](dst, left, right, n)
	for i := range d {
		d[i] = truth(a[i] | b[i])
	}
}

func logicalXor[T integer](dst, left, right unsafe.Pointer, n int) {
	d, a, b := views[T](dst, left, right, n)
	for i := range d {
		d[i] = truth(a[i]) ^ truth(b[i])
	}
}

func bitAnd[T integer](dst, left, right unsafe.Pointer, n int) {
	d, a, b := views[T](dst, left, right, n)
	for i := range d {
		d[i] = a[i] & b[i]
	}
}

func bitOr[T integer](dst, left, right unsafe.Pointer, n int) {
	d, a, b := views[T](dst, left, right, n)
	for i := range d {
		d[i] = a[i] | b[i]
	}
}

func bitXor[T integer](dst, left, right unsafe.Pointer, n int) {
	d, a, b := views[T](dst, left, right, n)
	for i := range d {
		d[i] = a[i] ^ b[i]
	}
}

func takeLeft(dst, left, _ unsafe.Pointer, n int) {
	if dst != left { // an atomic read must not write
		copy(unsafe.Slice((*byte)(dst), n), unsafe.Slice((*byte)(left), n))
	}
}

func takeRight(dst, _, right unsafe.Pointer, n int) { takeLeft(dst, right, nil, n) }

// locate returns the loop of MinLoc or MaxLoc on packed pairs, whose index
// follows the value without padding. A NaN beats every number, as in Min and Max.
func locate[V integer | float, I int32 | int64](greatest bool) loop {
	return func(dst, left, right unsafe.Pointer, n int) {
		valueSize := int(unsafe.Sizeof(V(0)))
		for at := 0; at < n; at += valueSize + int(unsafe.Sizeof(I(0))) {
			x, i := *(*V)(unsafe.Add(left, at)), *(*I)(unsafe.Add(left, at+valueSize))
			y, j := *(*V)(unsafe.Add(right, at)), *(*I)(unsafe.Add(right, at+valueSize))
			var rightWins bool
			switch {
			case x < y:
				rightWins = greatest
			case x > y:
				rightWins = !greatest
			case isNaN(x) != isNaN(y):
				rightWins = isNaN(y)
			default:
				rightWins = j < i
			}
			if rightWins {
				x, i = y, j
			}
			*(*V)(unsafe.Add(dst, at)), *(*I)(unsafe.Add(dst, at+valueSize)) = x, i
		}
	}
}
