package diagnose

import "github.com/ompi-go/ompi-go/internal/callsite"

const notWaiting = "not waiting in MPI"

// IsOutside reports whether the rank is in its job, and none of its goroutines waits in the library.
func (s *State) IsOutside() bool { return len(s.Waits) == 0 && s.Summary == "" }

// SetOutside says where the goroutines or threads of such a rank are.
func (s *State) SetOutside(positions []callsite.Position) {
	var tally Tally
	for _, p := range positions {
		tally.Add(Text(notWaiting + ": " + p.String()))
	}
	s.Outside = tally.Lines()
}
