//go:build !linux

package socket

// NewSet returns the best Set that the system allows.
func NewSet(ring func()) (Set, error) { return NewPollSet(ring) }

// Acknowledged is never known on this system.
func (s Socket) Acknowledged() bool { return false }
