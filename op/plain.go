package op

import "unsafe"

// The plain loops define each operator; vector loops must give the same bits.

type (
	integer interface {
		int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
	}
	float interface{ float32 | float64 }
	index interface{ int32 | int64 | float }
)

// at returns element i of the array at p. Slices would cost more to set up than
// it takes to reduce one element.
func at[T any](p unsafe.Pointer, i uintptr) *T { return (*T)(unsafe.Add(p, i*unsafe.Sizeof(*(*T)(p)))) }

// count returns how many elements n bytes hold.
func count[T any](n int) uintptr { return uintptr(n) / unsafe.Sizeof(*new(T)) }

func sumInt[T integer](dst, left, right unsafe.Pointer, n int) {
	for i := range count[T](n) {
		x, y := *at[T](left, i), *at[T](right, i)
		*at[T](dst, i) = x + y
	}
}

// product serves integers and complex numbers.
func product[T integer | complex64 | complex128](dst, left, right unsafe.Pointer, n int) {
	for i := range count[T](n) {
		x, y := *at[T](left, i), *at[T](right, i)
		*at[T](dst, i) = x * y
	}
}

func minInt[T integer](dst, left, right unsafe.Pointer, n int) {
	for i := range count[T](n) {
		x, y := *at[T](left, i), *at[T](right, i)
		*at[T](dst, i) = min(x, y)
	}
}

func maxInt[T integer](dst, left, right unsafe.Pointer, n int) {
	for i := range count[T](n) {
		x, y := *at[T](left, i), *at[T](right, i)
		*at[T](dst, i) = max(x, y)
	}
}

func isNaN[T integer | float](x T) bool { return x != x } //nolint:gocritic,staticcheck // only a NaN differs from itself

// Of two NaNs the hardware keeps its first operand, but the compiler is free to
// swap those of + and *. These loops make sure that the left one is kept.

func sumFloat[T float](dst, left, right unsafe.Pointer, n int) {
	for i := range count[T](n) {
		x, y := *at[T](left, i), *at[T](right, i)
		if isNaN(x) {
			y = x
		}
		*at[T](dst, i) = x + y
	}
}

func prodFloat[T float](dst, left, right unsafe.Pointer, n int) {
	for i := range count[T](n) {
		x, y := *at[T](left, i), *at[T](right, i)
		if isNaN(x) {
			y = x
		}
		*at[T](dst, i) = x * y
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
	for i := range count[T](n) {
		x, y := *at[T](left, i), *at[T](right, i)
		*at[T](dst, i) = unlessNaN(x, y, min(x, y))
	}
}

func maxFloat[T float](dst, left, right unsafe.Pointer, n int) {
	for i := range count[T](n) {
		x, y := *at[T](left, i), *at[T](right, i)
		*at[T](dst, i) = unlessNaN(x, y, max(x, y))
	}
}

func truth[T integer](x T) T {
	if x != 0 {
		return 1
	}
	return 0
}

func logicalAnd[T integer](dst, left, right unsafe.Pointer, n int) {
	for i := range count[T](n) {
		x, y := *at[T](left, i), *at[T](right, i)
		*at[T](dst, i) = truth(x) & truth(y)
	}
}

func logicalOr[T integer](dst, left, right unsafe.Pointer, n int) {
	for i := range count[T](n) {
		x, y := *at[T](left, i), *at[T](right, i)
		*at[T](dst, i) = truth(x | y)
	}
}

func logicalXor[T integer](dst, left, right unsafe.Pointer, n int) {
	for i := range count[T](n) {
		x, y := *at[T](left, i), *at[T](right, i)
		*at[T](dst, i) = truth(x) ^ truth(y)
	}
}

func bitAnd[T integer](dst, left, right unsafe.Pointer, n int) {
	for i := range count[T](n) {
		x, y := *at[T](left, i), *at[T](right, i)
		*at[T](dst, i) = x & y
	}
}

func bitOr[T integer](dst, left, right unsafe.Pointer, n int) {
	for i := range count[T](n) {
		x, y := *at[T](left, i), *at[T](right, i)
		*at[T](dst, i) = x | y
	}
}

func bitXor[T integer](dst, left, right unsafe.Pointer, n int) {
	for i := range count[T](n) {
		x, y := *at[T](left, i), *at[T](right, i)
		*at[T](dst, i) = x ^ y
	}
}

func takeLeft(dst, left, _ unsafe.Pointer, n int) {
	if dst != left { // an atomic read must not write
		copy(unsafe.Slice((*byte)(dst), n), unsafe.Slice((*byte)(left), n))
	}
}

func takeRight(dst, _, right unsafe.Pointer, n int) { takeLeft(dst, right, nil, n) }

// locate returns the loop of MinLoc or MaxLoc on packed pairs, whose index
// follows the value without padding.
func locate[V integer | float, I index](greatest bool) loop {
	return func(dst, left, right unsafe.Pointer, n int) {
		valueSize := int(unsafe.Sizeof(V(0)))
		for pos := 0; pos < n; pos += valueSize + int(unsafe.Sizeof(I(0))) {
			x, i := *(*V)(unsafe.Add(left, pos)), *(*I)(unsafe.Add(left, pos+valueSize))
			y, j := *(*V)(unsafe.Add(right, pos)), *(*I)(unsafe.Add(right, pos+valueSize))
			if rightWins(x, y, i, j, greatest) {
				x, i = y, j
			}
			*(*V)(unsafe.Add(dst, pos)), *(*I)(unsafe.Add(dst, pos+valueSize)) = x, i
		}
	}
}

// rightWins reports whether the pair (y, j) beats (x, i). A NaN beats every
// number, as in Min and Max.
func rightWins[V integer | float, I index](x, y V, i, j I, greatest bool) bool {
	switch {
	case x < y:
		return greatest
	case x > y:
		return !greatest
	case isNaN(x) != isNaN(y):
		return isNaN(y)
	default:
		return j < i
	}
}
