package datatype

import "slices"

// numbers is a constructor's list of block lengths or displacements, in as
// little memory as it allows. That memory is most of what a long list costs.
type numbers struct {
	n           int
	first, step int     // without near or far, the numbers are evenly spaced
	near        []int32 // each less first, if all are within maxNear of it
	far         []int
	lo, hi      int
}

// maxNear leaves room in an int32 for the difference of two near numbers.
const maxNear = 1<<30 - 1

func compress(values []int) numbers {
	if len(values) == 0 {
		return numbers{}
	}
	first, last := values[0], values[len(values)-1]
	if step, ok := spacing(values); ok {
		return numbers{n: len(values), first: first, step: step, lo: min(first, last), hi: max(first, last)}
	}
	near, lo, hi := make([]int32, len(values)), first, first
	for i, v := range values {
		near[i], lo, hi = int32(v-first), min(lo, v), max(hi, v)
	}
	if uint(first-lo) > maxNear || uint(hi-first) > maxNear {
		return numbers{n: len(values), first: first, far: slices.Clone(values), lo: lo, hi: hi}
	}
	return numbers{n: len(values), first: first, near: near, lo: lo, hi: hi}
}

// spacing returns the difference between each value and the one before, if there is just one.
func spacing(values []int) (step int, ok bool) {
	var c checked
	step = c.sub(values[min(1, len(values)-1)], values[0])
	c.add(values[0], c.mul(len(values)-1, step))
	next := values[0]
	for _, v := range values {
		if v != next {
			return 0, false
		}
		next += step
	}
	return step, !c.overflow
}

func (l *numbers) even() bool { return l.near == nil && l.far == nil }

func (l *numbers) appendTo(values []int) []int {
	if l.far != nil {
		return append(values, l.far...)
	}
	values = slices.Grow(values, l.n)
	for _, v := range l.near {
		values = append(values, l.first+int(v))
	}
	for i := 0; i < l.n && l.near == nil; i++ {
		values = append(values, l.first+i*l.step)
	}
	return values
}
