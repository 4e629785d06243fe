package socket

import "golang.org/x/sys/unix"

// Heard returns a count of the packets from the other end, keep-alive probes
// and their answers included, if the system keeps one.
func (s Socket) Heard() (packets uint32, known bool) {
	info, err := unix.GetsockoptTCPInfo(int(s), unix.IPPROTO_TCP, unix.TCP_INFO)
	if err != nil {
		return 0, false
	}
	return info.Segs_in, info.Segs_in != 0
}

// Acknowledged reports whether the other end's system is known to have all that was written.
func (s Socket) Acknowledged() bool {
	left, err := unix.IoctlGetUint32(int(s), unix.SIOCOUTQ)
	return err == nil && left == 0
}
