// Package fdlimit deals with a process that has run out of file descriptors.
package fdlimit

import (
	"errors"
	"fmt"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// patience is how long a shortage may last: the application may be about to close some files.
	patience = 2 * time.Second
	pause    = 20 * time.Millisecond
)

// Exhausted reports whether err comes from a lack of descriptors. Linux counts
// those that are on their way to another process against the same limit.
func Exhausted(err error) bool {
	return errors.Is(err, unix.EMFILE) || errors.Is(err, unix.ENFILE) || errors.Is(err, unix.ETOOMANYREFS)
}

type explained struct{ error }

func (e explained) Unwrap() error { return e.error }

// Explain adds the cure to an error that is Exhausted, and returns any other as it is.
func Explain(err error) error {
	if _, done := errors.AsType[explained](err); done || !Exhausted(err) {
		return err
	}
	var limit unix.Rlimit
	_ = unix.Getrlimit(unix.RLIMIT_NOFILE, &limit) // fails only on bad arguments
	return explained{fmt.Errorf("%w (the process is out of file descriptors: raise ulimit -n, which is %d)", err, limit.Cur)}
}

// Retry calls try until it has the descriptors that it needs, or patience runs out.
func Retry[T any](try func() (T, error)) (T, error) {
	for start := time.Now(); ; time.Sleep(pause) {
		if result, err := try(); !Exhausted(err) || time.Since(start) > patience {
			return result, Explain(err)
		}
	}
}

// Accept is Retry for a listener. The kernel wants a free descriptor before it
// even looks for a caller, so a shortage counts only while one is kept waiting.
func Accept[C any](listener syscall.Conn, accept func() (C, error)) (C, error) {
	for {
		called := hasCaller(listener)
		if conn, err := Retry(accept); called || !Exhausted(err) {
			return conn, err
		}
	}
}

func hasCaller(listener syscall.Conn) (has bool) {
	if raw, err := listener.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { // fails only on a closed listener
			n, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
			has = n > 0
		})
	}
	return has
}
