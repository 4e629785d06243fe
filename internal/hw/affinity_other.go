//go:build !linux

package hw

// affinity returns no CPUs: only Linux binds processes.
func affinity(int) []int { return nil }

// PeerCPUs knows none.
func PeerCPUs(int) []int { return nil }

// OnOwnThread runs work. Nothing here depends on its thread.
func OnOwnThread(work func()) { work() }

// StartOn calls start, and binds nothing.
func StartOn(_ []int, start func() error) error { return start() }

// ThreadCPU knows nothing.
func ThreadCPU() (cpu int, known bool) { return 0, false }

// MoveThread moves nothing.
func MoveThread(int) (moved bool) { return false }
