package peernet

import "golang.org/x/sys/unix"

// heard returns a count of the packets from the other end of a socket, keep-alive
// probes and their answers included, or 0 if the system keeps none.
func heard(fd int) uint32 {
	info, err := unix.GetsockoptTCPInfo(fd, unix.IPPROTO_TCP, unix.TCP_INFO)
	if err != nil {
		return 0
	}
	return info.Segs_in
}
