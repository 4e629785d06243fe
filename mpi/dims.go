package mpi

import (
	"math"
	"slices"

	"github.com/ompi-go/ompi-go/mpierr"
)

// DimsCreate replaces the zeros in dims so that the product of dims is n. The
// new values are as close to each other as they can be, the largest first.
func DimsCreate(n int, dims []int) error {
	if n < 1 || n > math.MaxInt32 {
		return mpierr.In("DimsCreate", mpierr.New(ErrArg, "the number of ranks, %d, is not between 1 and %d", n, math.MaxInt32))
	}
	rest, free := n, 0
	for _, d := range dims {
		switch {
		case d == 0:
			free++
		case d < 0 || rest%d != 0:
			rest = 0
		default:
			rest /= d
		}
	}
	if rest == 0 || free == 0 && rest != 1 {
		return mpierr.In("DimsCreate", mpierr.New(ErrDims, "no grid of the shape %v has %d places", dims, n))
	}
	search := factorSearch{divisors: divisors(rest), spread: math.MaxInt}
	search.extend(nil, rest, free)
	for i, d := range dims {
		if d == 0 {
			dims[i] = 1
			if len(search.best) > 0 {
				dims[i], search.best = search.best[0], search.best[1:]
			}
		}
	}
	return nil
}

// factorSearch finds the descending factors whose first and last differ least. Of
// several such, it takes those that end highest, as MPICH does. It leaves out factors of 1.
type factorSearch struct {
	divisors []int // ascending, without 1
	best     []int
	spread   int
}

// extend tries each way to add at most slots factors whose product is rest.
func (s *factorSearch) extend(factors []int, rest, slots int) {
	if len(factors) > 0 {
		smallest := factors[len(factors)-1] // or a bound on it
		if slots > 0 {
			smallest = int(math.Pow(float64(rest), 1/float64(slots)) + 1e-6)
		}
		if factors[0]-smallest > s.spread {
			return
		}
		if rest == 1 {
			if factors[0]-smallest < s.spread || endsHigher(factors, s.best) {
				s.best, s.spread = slices.Clone(factors), factors[0]-smallest
			}
			return
		}
	}
	for _, f := range s.divisors {
		if f > rest || len(factors) > 0 && f > factors[len(factors)-1] {
			return
		}
		if rest%f == 0 && math.Pow(float64(f), float64(slots)) >= float64(rest) {
			s.extend(append(factors, f), rest/f, slots-1)
		}
	}
}

// endsHigher compares two lists of factors from their ends, where the shorter has a 1.
func endsHigher(a, b []int) bool {
	if len(a) != len(b) {
		return len(a) > len(b)
	}
	for i := len(a) - 1; i >= 0; i-- {
		if a[i] != b[i] {
			return a[i] > b[i]
		}
	}
	return false
}

// divisors returns those of n above 1, in ascending order.
func divisors(n int) []int {
	var all []int
	for d := 1; d*d <= n; d++ {
		if n%d == 0 {
			all = append(all, d, n/d)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)[1:]
}
