package mpi

import "github.com/ompi-go/ompi-go/internal/hardware"

// PretendBinding makes SplitType see the given binding.
func PretendBinding(s *Session, b hardware.Binding) {
	s.binding = func() hardware.Binding { return b }
}
