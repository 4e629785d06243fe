package mpi

import (
	"slices"
	"weak"
)

// commList finds a session's communicators without keeping them alive.
type commList []weak.Pointer[Comm]

func (l *commList) add(c *Comm) {
	if len(*l) == cap(*l) {
		*l = slices.DeleteFunc(*l, func(p weak.Pointer[Comm]) bool {
			other := p.Value()
			return other == nil || other.err() == errFreed //nolint:errorlint // only retire stores it
		})
		*l = slices.Grow(*l, len(*l)) // so that the next pruning is far off
	}
	*l = append(*l, weak.Make(c))
}

// all yields those that have not been freed.
func (l commList) all(yield func(*Comm) bool) {
	for _, p := range l {
		if c := p.Value(); c != nil && c.err() != errFreed && !yield(c) { //nolint:errorlint // only retire stores it
			return
		}
	}
}
