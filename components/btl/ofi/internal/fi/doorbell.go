//go:build libfabric && cgo

package fi

// #include "shim.h"
import "C"

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// A provider with no descriptor to sleep on is looked at after naps
	// of an eighth of the time that it has been idle, within these bounds.
	shortestNap = 50 * time.Microsecond
	longestNap  = 10 * time.Millisecond

	// longestSleep is for a provider that fails to ring, as cxi may.
	longestSleep = 100 * time.Millisecond
)

// doorbell is a goroutine that drives the provider while nobody else does. So
// peers reach this process's memory, and connect to it, without waking the rank.
type doorbell struct {
	asked   chan struct{}
	stopped chan struct{}

	// The endpoint's lock guards these.
	wake     func()   // nil unless it is armed
	sleeping *os.File // what the goroutine waits for
}

// Notify asks for one call of wake, on another goroutine, when Poll has something.
func (e *Endpoint) Notify(wake func()) {
	e.mu.Lock()
	e.bell.wake = wake
	e.mu.Unlock()
	select {
	case e.bell.asked <- struct{}{}:
	default:
	}
}

// Naps reports whether the doorbell has nothing to sleep on. It then naps for ever
// longer until an operation ends, and a peer's access to this process's memory is none.
func (e *Endpoint) Naps() bool { return e.c.fd < 0 }

// Unnotify takes Notify back. An armed doorbell has the kernel wake a thread for each packet.
func (e *Endpoint) Unnotify() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.bell.wake = nil; e.bell.sleeping != nil {
		_ = e.bell.sleeping.SetReadDeadline(time.Unix(1, 0)) // it has taken a deadline before
	}
}

func (e *Endpoint) startDoorbell() {
	e.bell.asked, e.bell.stopped = make(chan struct{}, 1), make(chan struct{})
	go func() {
		defer close(e.bell.stopped)
		for range e.bell.asked {
			for armedAt := time.Now(); e.keepsWatching(); {
				if !e.sleep() {
					armedAt = e.nap(armedAt)
				}
			}
		}
	}()
}

func (e *Endpoint) stopDoorbell() {
	e.Unnotify()
	close(e.bell.asked)
	<-e.bell.stopped
}

// keepsWatching rings if an operation has ended, and reports whether that is still to do.
func (e *Endpoint) keepsWatching() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.bell.wake == nil {
		return false
	}
	if e.found = e.read(e.found); len(e.found) > 0 {
		e.bell.wake()
		e.bell.wake = nil
	}
	return e.bell.wake != nil
}

// nap returns when the doorbell was last armed.
func (e *Endpoint) nap(armedAt time.Time) time.Time {
	select {
	case <-e.bell.asked:
		return time.Now()
	case <-time.After(min(max(time.Since(armedAt)/8, shortestNap), longestNap)):
		return armedAt
	}
}

// sleep waits for the queue's descriptor, and reports whether it could. Go's poller
// has a copy of that for so long only, or it would hear of every packet.
func (e *Endpoint) sleep() bool {
	if e.Naps() {
		return false
	}
	fd, err := unix.FcntlInt(uintptr(e.c.fd), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return false
	}
	_ = unix.SetNonblock(fd, true) // without it the file takes no deadline
	file := os.NewFile(uintptr(fd), "libfabric's queue")
	defer file.Close()
	raw, err := file.SyscallConn()
	if err != nil || file.SetReadDeadline(time.Now().Add(longestSleep)) != nil {
		return false
	}
	_ = raw.Read(func(uintptr) (awake bool) { // first now, and then when it is ready
		e.mu.Lock()
		defer e.mu.Unlock()
		if e.bell.sleeping == file || e.bell.wake == nil {
			return true
		}
		e.bell.sleeping = file
		return !bool(C.ofi_may_sleep(e.handle)) || isReadable(fd)
	})
	e.mu.Lock()
	e.bell.sleeping = nil
	e.mu.Unlock()
	return true
}

// isReadable finds what came before Go's poller, which hears only of changes, began to wait.
func isReadable(fd int) bool {
	n, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
	return n != 0
}
