//go:build !purego

package callsite

// take follows the frame pointers, since runtime.Callers would take as long as a short nonblocking collective.
func (s *stack) take() { returnAddresses(s) }

//go:noescape
func returnAddresses(s *stack)
