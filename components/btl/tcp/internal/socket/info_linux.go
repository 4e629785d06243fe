package socket

import "golang.org/x/sys/unix"

// Acknowledged reports whether the other end's system is known to have all that was written.
func (s Socket) Acknowledged() bool {
	left, err := unix.IoctlGetUint32(int(s), unix.SIOCOUTQ)
	return err == nil && left == 0
}
