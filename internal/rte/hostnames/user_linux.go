package hostnames

import (
	"net"
	"os"

	"golang.org/x/sys/unix"
)

const supported = true

func sameUser(conn *net.UnixConn) (same bool) {
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { // it fails only if conn is closed
			peer, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
			same = err == nil && int(peer.Uid) == os.Geteuid()
		})
	}
	return same
}
