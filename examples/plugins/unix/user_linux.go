package unix

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"syscall"
)

// checkUser stands in for the permissions that an abstract socket lacks.
func checkUser(conn *net.UnixConn) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	var other *syscall.Ucred
	controlErr := raw.Control(func(fd uintptr) {
		other, err = syscall.GetsockoptUcred(int(fd), syscall.SOL_SOCKET, syscall.SO_PEERCRED)
	})
	if err = cmp.Or(controlErr, err); err == nil && int(other.Uid) != os.Geteuid() {
		return fmt.Errorf("its socket belongs to user %d", other.Uid)
	}
	return err
}
