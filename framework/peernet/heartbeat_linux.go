package peernet

import "golang.org/x/sys/unix"

// packetsIn returns a count of the packets from the other end of a socket, keep-alive
// probes and their answers included, or 0 if the system keeps none.
func packetsIn(fd int) uint32 {
	info, err := unix.GetsockoptTCPInfo(fd, unix.IPPROTO_TCP, unix.TCP_INFO)
	if err != nil {
		return 0
	}
	return info.Segs_in
}

// Unanswered reports whether the system has tried in vain to get data or a probe to
// another end, from which nothing new has come for longer than [Overdue].
func Unanswered(fd int) bool {
	info, err := unix.GetsockoptTCPInfo(fd, unix.IPPROTO_TCP, unix.TCP_INFO)
	if err != nil {
		return false
	}
	overdue := uint32(Overdue.Milliseconds())
	if info.Last_ack_recv >= overdue {
		return info.Retransmits > 0 || info.Probes > 0
	}
	// If only the way there is down, what the other end sends again and again counts
	// as acknowledgements. Data that cannot leave though the window is open has no route.
	stuck := info.Notsent_bytes > 0 && info.Unacked == 0 && info.Snd_wnd >= info.Snd_mss
	return info.Last_data_recv >= overdue && (stuck || info.Retransmits > 1)
}
