package socket

import (
	"errors"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// pipeSize is as much as is spliced at a time. More is no faster, and a user's pipes have a quota.
const pipeSize = 256 << 10

// Splicer gives sockets the pages of a buffer in place of a copy. The system may
// read them until the other end has taken the bytes, which only that end can tell.
// The zero Splicer is ready for use.
type Splicer struct {
	fds     []int // the pipe's two ends, and the null device; the pipe is empty between calls
	refused bool
}

// Usable reports whether the system has let the Splicer work so far.
func (z *Splicer) Usable() bool {
	if z.fds == nil && !z.refused {
		if err := z.open(); err != nil {
			z.giveUp()
		}
	}
	return !z.refused
}

func (z *Splicer) open() error {
	var pipe [2]int
	if err := unix.Pipe2(pipe[:], unix.O_NONBLOCK|unix.O_CLOEXEC); err != nil {
		return err
	}
	z.fds = pipe[:]
	null, err := unix.Open("/dev/null", unix.O_WRONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	z.fds = append(z.fds, null)
	_, err = unix.FcntlInt(uintptr(pipe[0]), unix.F_SETPIPE_SZ, pipeSize)
	return err
}

// Write is s.Write(p, nil). It copies after all where splicing is refused, as some containers do.
func (z *Splicer) Write(s Socket, p []byte) (total int, err error) {
	for total < len(p) && z.Usable() {
		offered, err := z.fill(p[total:])
		if err != nil {
			z.giveUp()
			break
		}
		taken, err := z.drain(int(s), offered, total+offered < len(p))
		if errors.Is(err, unix.ENOSYS) || errors.Is(err, unix.EPERM) || errors.Is(err, unix.EINVAL) {
			z.giveUp()
			continue
		}
		taken, err = settle(taken, err)
		if total += taken; taken < offered {
			z.discard(offered - taken)
			return total, err
		}
	}
	if total == len(p) {
		return total, nil
	}
	n, err := s.Write(p[total:], nil)
	return total + n, err
}

func (z *Splicer) fill(p []byte) (int, error) {
	part := unix.Iovec{Base: &p[0]}
	part.SetLen(len(p))
	n, _, errno := syscall.RawSyscall6(unix.SYS_VMSPLICE, uintptr(z.fds[1]), uintptr(unsafe.Pointer(&part)), 1, unix.SPLICE_F_NONBLOCK, 0, 0)
	return result(n, errno)
}

func (z *Splicer) drain(to, length int, more bool) (int, error) {
	flags := uintptr(unix.SPLICE_F_NONBLOCK)
	if more {
		flags |= unix.SPLICE_F_MORE
	}
	n, _, errno := syscall.RawSyscall6(unix.SYS_SPLICE, uintptr(z.fds[0]), 0, uintptr(to), 0, uintptr(length), flags)
	return result(n, errno)
}

// discard empties the pipe of what a socket had no room for, so that all sockets can share it.
func (z *Splicer) discard(length int) {
	if n, _ := z.drain(z.fds[2], length, false); n != length {
		z.Close() // the next Write makes a new one
	}
}

func (z *Splicer) giveUp() {
	z.Close()
	z.refused = true
}

// Close releases the descriptors.
func (z *Splicer) Close() {
	for _, fd := range z.fds {
		_ = unix.Close(fd)
	}
	z.fds = nil
}

func result(n uintptr, errno syscall.Errno) (int, error) {
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}
