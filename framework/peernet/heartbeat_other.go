//go:build !linux

package peernet

// packetsIn has no count of packets to give on this system.
func packetsIn(int) uint32 { return 0 }

// Unanswered is never known on this system.
func Unanswered(int) bool { return false }
