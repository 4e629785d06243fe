//go:build !linux

package hardware

// affinity returns no CPUs: only Linux binds processes.
func affinity() []int { return nil }
