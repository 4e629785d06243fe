package socket

import (
	"os"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// pollSet is the Set of systems without epoll. While it is armed, its goroutine
// sleeps in poll(2) on a copy of the list, and a pipe tells it of each change.
type pollSet struct {
	ids     []int
	events  []Event
	pipe    [2]int
	stopped chan struct{}

	mu            sync.Mutex
	fds           []unix.PollFd
	armed, closed bool
}

// NewPollSet returns a Set that needs only poll(2).
func NewPollSet(ring func()) (Set, error) {
	s := &pollSet{stopped: make(chan struct{})}
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := unix.Pipe(s.pipe[:]); err != nil {
		return nil, os.NewSyscallError("pipe", err)
	}
	for _, fd := range s.pipe {
		unix.CloseOnExec(fd)
		_ = unix.SetNonblock(fd, true) // cannot fail on a new pipe
	}
	go s.listen(ring)
	return s, nil
}

func (s *pollSet) listen(ring func()) {
	defer close(s.stopped)
	var fds []unix.PollFd
	var changes [64]byte
	for {
		s.mu.Lock()
		fds = append(fds[:0], unix.PollFd{Fd: int32(s.pipe[0]), Events: unix.POLLIN})
		if s.armed {
			fds = append(fds, s.fds...)
		}
		closed := s.closed
		s.mu.Unlock()
		if closed {
			return
		}
		n, _ := unix.Poll(fds, -1) // after a signal it starts again
		if n > 0 && fds[0].Revents != 0 {
			_, _ = unix.Read(s.pipe[0], changes[:])
		} else if n > 0 {
			s.Disarm()
			ring()
		}
	}
}

func (s *pollSet) change(edit func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit()
	_, _ = unix.Write(s.pipe[1], []byte{0}) // a full pipe says as much
}

func (s *pollSet) index(socket Socket) int {
	return slices.IndexFunc(s.fds, func(fd unix.PollFd) bool { return fd.Fd == int32(socket) })
}

func (s *pollSet) Add(socket Socket, id int) error {
	s.change(func() {
		s.fds, s.ids = append(s.fds, unix.PollFd{Fd: int32(socket), Events: unix.POLLIN}), append(s.ids, id)
	})
	return nil
}

func (s *pollSet) WatchRoom(socket Socket, _ int, on bool) error {
	events := int16(unix.POLLIN)
	if on {
		events |= unix.POLLOUT
	}
	s.change(func() { s.fds[s.index(socket)].Events = events })
	return nil
}

func (s *pollSet) Remove(socket Socket) {
	s.change(func() {
		i := s.index(socket)
		s.fds, s.ids = slices.Delete(s.fds, i, i+1), slices.Delete(s.ids, i, i+1)
	})
}

func (s *pollSet) Ready() []Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err := unix.Poll(s.fds, 0)
	s.events = s.events[:0]
	for i, fd := range s.fds {
		if err == nil && fd.Revents != 0 {
			s.events = append(s.events, Event{ID: s.ids[i], Input: fd.Revents&^unix.POLLOUT != 0, Room: fd.Revents&unix.POLLOUT != 0})
		}
	}
	return s.events
}

func (s *pollSet) Arm() { s.change(func() { s.armed = true }) }

func (s *pollSet) Disarm() { s.change(func() { s.armed = false }) }

func (s *pollSet) Close() {
	s.change(func() { s.closed = true })
	<-s.stopped
	_, _ = unix.Close(s.pipe[0]), unix.Close(s.pipe[1])
}
