package mpi

import "github.com/ompi-go/ompi-go/internal/hw"

// PretendBinding makes SplitType see the given binding.
func PretendBinding(s *Session, b hw.Binding) {
	s.binding = func() hw.Binding { return b }
}
