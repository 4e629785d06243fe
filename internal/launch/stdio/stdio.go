// Package stdio gives standard streams that always block. Any process that shares a pipe or a
// terminal can make it nonblocking for all, as ssh and Node.js do, and package os then fails with EAGAIN.
package stdio

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// The process's standard streams.
var (
	In  = Stream{os.Stdin}
	Out = Stream{os.Stdout}
	Err = Stream{os.Stderr}
)

// A Stream is a file whose reads and writes wait, whatever its mode.
type Stream struct{ File *os.File }

func (s Stream) Read(p []byte) (int, error) {
	for {
		n, err := s.File.Read(p)
		if !errors.Is(err, unix.EAGAIN) {
			return n, err
		}
		s.await(unix.POLLIN)
	}
}

func (s Stream) Write(p []byte) (written int, err error) {
	for {
		n, err := s.File.Write(p[written:])
		if written += n; !errors.Is(err, unix.EAGAIN) {
			return written, err
		}
		s.await(unix.POLLOUT)
	}
}

// await may return early; the next attempt tells what holds.
func (s Stream) await(events int16) {
	_, _ = unix.Poll([]unix.PollFd{{Fd: int32(s.File.Fd()), Events: events}}, -1)
}
