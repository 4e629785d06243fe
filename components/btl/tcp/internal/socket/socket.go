// Package socket drives connected sockets without blocking, and without Go's
// network poller, whose idle thread would be woken by every packet.
package socket

import (
	"errors"
	"io"
	"net"

	"golang.org/x/sys/unix"
)

// Socket is a nonblocking descriptor.
type Socket int

// Detach takes the socket out of conn, which it closes in any case.
func Detach(conn *net.TCPConn) (Socket, error) {
	defer conn.Close()
	raw, err := conn.SyscallConn()
	if err != nil {
		return -1, err
	}
	fd := -1
	var failure error
	err = raw.Control(func(old uintptr) { fd, failure = unix.FcntlInt(old, unix.F_DUPFD_CLOEXEC, 0) })
	return Socket(fd), errors.Join(err, failure)
}

// Read returns 0 and no error if nothing has arrived, and io.EOF at the end. p must not be empty.
func (s Socket) Read(p []byte) (int, error) {
	n, err := receive(int(s), p)
	if err == unix.EFAULT && touch(p, true) { //nolint:errorlint // a bare errno
		n, err = receive(int(s), p)
	}
	if n == 0 && err == nil {
		return 0, io.EOF
	}
	return settle(n, err)
}

// Write sends as much as there is room for, of head and then of tail.
func (s Socket) Write(head, tail []byte) (int, error) {
	n, err := s.write(head, tail)
	if err == unix.EFAULT && touch(head, false) && touch(tail, false) { //nolint:errorlint // a bare errno
		return s.write(head, tail)
	}
	return n, err
}

func (s Socket) write(head, tail []byte) (int, error) {
	switch {
	case len(tail) == 0:
		return settle(send(int(s), head))
	case len(head) == 0:
		return settle(send(int(s), tail))
	default:
		return settle(sendBoth(int(s), head, tail))
	}
}

// settle turns "not now" into no bytes and no error.
func settle(n int, err error) (int, error) {
	if err == nil {
		return n, nil
	}
	if err == unix.EAGAIN || err == unix.EINTR { //nolint:errorlint // a bare errno, on the hot path
		return 0, nil
	}
	return 0, err
}

// CloseWrite tells the other end that nothing more will come.
func (s Socket) CloseWrite() error { return unix.Shutdown(int(s), unix.SHUT_WR) }

// DropUnsent makes Close reset the connection, and throw away what has not been sent.
func (s Socket) DropUnsent() {
	_ = unix.SetsockoptLinger(int(s), unix.SOL_SOCKET, unix.SO_LINGER, &unix.Linger{Onoff: 1}) // every socket has this option
}

// Close releases the descriptor.
func (s Socket) Close() { _ = unix.Close(int(s)) } // a socket has nothing to report here
