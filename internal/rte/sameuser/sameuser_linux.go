package sameuser

import (
	"fmt"
	"net"
	"os"

	"golang.org/x/sys/unix"
)

// Supported reports whether Check can tell on this system.
const Supported = true

// Check returns an error unless the other end of conn belongs to this process's user.
func Check(conn *net.UnixConn) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	var cred *unix.Ucred
	if rawErr := raw.Control(func(fd uintptr) {
		cred, err = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
	}); rawErr != nil {
		return rawErr
	}
	if err == nil && int(cred.Uid) != os.Geteuid() {
		return fmt.Errorf("its socket belongs to user %d", cred.Uid)
	}
	return err
}
