//go:build !linux

package hw

// affinity returns no CPUs: only Linux binds processes.
func affinity() []int { return nil }

// ThreadCPU knows nothing.
func ThreadCPU() (cpu int, known bool) { return 0, false }

// MoveThread moves nothing.
func MoveThread(int) (moved bool) { return false }
