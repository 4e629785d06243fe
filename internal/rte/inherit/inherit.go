// Package inherit takes over what a launcher hands down to a rank: variables and open sockets.
package inherit

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// TakenVariable tells a rank's children that the launcher's variables, which they inherit, were
// meant for the rank. It holds the rank's process id and the name of its launch.
const TakenVariable = "OMPI_GO_PMI_TAKEN"

// Getenv returns the last value that environ gives to name, or "".
func Getenv(environ []string, name string) string {
	for _, entry := range slices.Backward(environ) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// Socket takes ownership of the inherited Unix stream socket fd and makes it close-on-exec.
// It leaves any other kind of descriptor alone.
func Socket(fd int, name string) (*os.File, error) {
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
	if err != nil {
		return nil, fmt.Errorf("descriptor %d is not open", fd)
	}
	// What came through exec cannot be close-on-exec, and all that Go opens is.
	if flags&unix.FD_CLOEXEC != 0 {
		return nil, fmt.Errorf("descriptor %d was not inherited, or is already in use", fd)
	}
	if !IsSocket(fd) {
		return nil, fmt.Errorf("descriptor %d is not a connected Unix stream socket", fd)
	}
	unix.CloseOnExec(fd)
	return os.NewFile(uintptr(fd), name), nil
}

// IsSocket reports whether fd is a connected Unix stream socket.
func IsSocket(fd int) bool {
	peer, err := unix.Getpeername(fd)
	kind, kindErr := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_TYPE)
	_, isUnix := peer.(*unix.SockaddrUnix)
	return errors.Join(err, kindErr) == nil && isUnix && kind == unix.SOCK_STREAM
}

// Entry returns the environment entry "NAME=DESCRIPTOR:INODE" for a child that gets socket as
// descriptor fd. The child's children inherit the entry but not the socket, and the inode lets them tell.
func Entry(name string, socket *os.File, fd int) string {
	var stat unix.Stat_t
	_ = unix.Fstat(int(socket.Fd()), &stat) // It cannot fail on an open socket.
	return fmt.Sprintf("%s=%d:%d", name, fd, stat.Ino)
}

// ParseEntry reads the value of an Entry, and reports whether the descriptor is still that socket.
func ParseEntry(value string) (fd int, same bool, err error) {
	var inode uint64
	if _, err := fmt.Sscanf(value, "%d:%d", &fd, &inode); err != nil {
		return 0, false, fmt.Errorf("%q is not DESCRIPTOR:INODE", value)
	}
	var stat unix.Stat_t
	return fd, unix.Fstat(fd, &stat) == nil && stat.Ino == inode, nil
}

// Pair makes a socket for a child process: ours is nonblocking, theirs is for exec.Cmd.ExtraFiles.
func Pair(name string) (ours, theirs *os.File, err error) {
	// The lock keeps a concurrent fork from inheriting the pair before it is close-on-exec.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	unix.CloseOnExec(fds[0])
	unix.CloseOnExec(fds[1])
	err = unix.SetNonblock(fds[0], true)
	ours, theirs = os.NewFile(uintptr(fds[0]), name), os.NewFile(uintptr(fds[1]), name)
	if err != nil {
		return nil, nil, errors.Join(os.NewSyscallError("fcntl", err), ours.Close(), theirs.Close())
	}
	return ours, theirs, nil
}

// Descriptor returns that of an open file or socket, or 0 if conn has none. Unlike os.File.Fd it leaves the mode alone.
func Descriptor(conn io.Closer) (fd int) {
	if conn, ok := conn.(syscall.Conn); ok {
		if raw, err := conn.SyscallConn(); err == nil {
			_ = raw.Control(func(socket uintptr) { fd = int(socket) }) // fails only if it is closed
		}
	}
	return fd
}
