package socket

import "golang.org/x/sys/unix"

// Acknowledged reports whether the other end's system is known to have all that was written.
func (s Socket) Acknowledged() bool {
	left, err := unix.IoctlGetUint32(int(s), unix.SIOCOUTQ)
	return err == nil && left == 0
}

// WasReset reports whether a connection that this end has not shut is closed. Input may be left in it.
func (s Socket) WasReset() bool {
	info, err := unix.GetsockoptTCPInfo(int(s), unix.IPPROTO_TCP, unix.TCP_INFO)
	return err == nil && info.State == unix.BPF_TCP_CLOSE
}
