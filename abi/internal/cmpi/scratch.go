package cmpi

import "github.com/ompi-go/ompi-go/mpi"

// scratch is room for the slices that a call makes of C's arrays. It is used again
// after the call, unless that has started an operation which may keep them.
type scratch struct {
	ints     []int
	requests []mpi.Request
}

func (c *call) room() *scratch {
	if c.scratch == nil {
		if c.scratch, _ = c.scratches.Get().(*scratch); c.scratch == nil {
			c.scratch = new(scratch)
		}
		c.scratch.ints = c.scratch.ints[:0]
	}
	return c.scratch
}

func (s *scratch) take(n int) []int {
	used := len(s.ints)
	if used+n > cap(s.ints) {
		s.ints, used = make([]int, 0, 2*(used+n)), 0
	}
	s.ints = s.ints[:used+n]
	return s.ints[used : used+n : used+n]
}

// borrowedCounts is counts, in the call's scratch.
func (c *call) borrowedCounts(w Word, n int) []int {
	if !c.readable(w, n) {
		return nil
	}
	return widen(c.room().take(n), w, c.widened(cInt))
}
