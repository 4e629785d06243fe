//go:build !linux

package socket

// NewSet returns the best Set that the system allows.
func NewSet(ring func()) (Set, error) { return NewPollSet(ring) }

// Acknowledged is never known on this system.
func (s Socket) Acknowledged() bool { return false }

// WasReset is never known on this system.
func (s Socket) WasReset() bool { return false }

// Splicer would give sockets the pages of a buffer in place of a copy.
type Splicer struct{}

// Usable is false on this system.
func (*Splicer) Usable() bool { return false }

// Write is s.Write(p, nil).
func (*Splicer) Write(s Socket, p []byte) (int, error) { return s.Write(p, nil) }

// Close has nothing to release.
func (*Splicer) Close() {}
