package ft

import "math/bits"

// ContextStep is the distance from one communicator's first context to the next one's.
const ContextStep = 512

// ContextSet is a set of communicators, by any of their contexts. The processes
// of a job take turns in the numbering, so a word of the set holds 64 that one
// process has made in a row, and a communicator costs about a bit.
type ContextSet struct {
	procs uint64
	words map[uint64]uint64 // by the number of the first communicator
}

// NewContextSet returns an empty set for a job of the given size.
func NewContextSet(procs int) ContextSet { return ContextSet{uint64(procs), map[uint64]uint64{}} }

func (s ContextSet) place(context uint64) (first, bit uint64) {
	number := context / ContextStep
	index := number / s.procs % 64
	return number - index*s.procs, 1 << index
}

// Add adds the communicator that owns a context.
func (s ContextSet) Add(context uint64) {
	first, bit := s.place(context)
	s.words[first] |= bit
}

// Has reports whether the communicator that owns a context is in s.
func (s ContextSet) Has(context uint64) bool {
	if len(s.words) == 0 {
		return false
	}
	first, bit := s.place(context)
	return s.words[first]&bit != 0
}

// all yields the first context of each communicator.
func (s ContextSet) all(yield func(uint64) bool) {
	for first, word := range s.words {
		for ; word != 0; word &= word - 1 {
			if !yield((first + uint64(bits.TrailingZeros64(word))*s.procs) * ContextStep) {
				return
			}
		}
	}
}
