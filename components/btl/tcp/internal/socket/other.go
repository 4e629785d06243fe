//go:build !linux

package socket

// NewSet returns the best Set that the system allows.
func NewSet(ring func()) (Set, error) { return NewPollSet(ring) }

// Heard has no count of packets to give on this system.
func (s Socket) Heard() (packets uint32, known bool) { return 0, false }

// Acknowledged is never known on this system.
func (s Socket) Acknowledged() bool { return false }
