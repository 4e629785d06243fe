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

// Unanswered reports whether the system has sent data again, or a probe, to
// another end from which nothing has come for longer than [Overdue].
func Unanswered(fd int) bool {
	info, err := unix.GetsockoptTCPInfo(fd, unix.IPPROTO_TCP, unix.TCP_INFO)
	return err == nil && (info.Retransmits > 0 || info.Probes > 0) && int64(info.Last_ack_recv) >= Overdue.Milliseconds()
}
