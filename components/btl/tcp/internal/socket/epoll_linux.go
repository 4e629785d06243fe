package socket

import (
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// epollSet keeps the sockets in one epoll instance, and that instance in a
// second, the bell. Go's poller watches only the bell, which is silent unless armed.
type epollSet struct {
	sockets, bell int
	bellFile      *os.File
	stopped       chan struct{}
	raw           [64]unix.EpollEvent
	events        [64]Event
}

// NewSet returns the best Set that the system allows.
func NewSet(ring func()) (Set, error) {
	sockets, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("epoll_create1", err)
	}
	s := &epollSet{sockets: sockets, stopped: make(chan struct{})}
	bell, err := s.openBell()
	if err != nil {
		_ = unix.Close(sockets)
		return nil, os.NewSyscallError("epoll", err)
	}
	go s.listen(bell, ring)
	return s, nil
}

func (s *epollSet) openBell() (bell syscall.RawConn, err error) {
	if s.bell, err = unix.EpollCreate1(unix.EPOLL_CLOEXEC); err != nil {
		return nil, err
	}
	err = unix.SetNonblock(s.bell, true) // or NewFile would keep it from the poller
	s.bellFile = os.NewFile(uintptr(s.bell), "tcp doorbell")
	if err == nil {
		err = unix.EpollCtl(s.bell, unix.EPOLL_CTL_ADD, s.sockets, &unix.EpollEvent{})
	}
	if err == nil {
		bell, err = s.bellFile.SyscallConn()
	}
	if err != nil {
		_ = s.bellFile.Close()
	}
	return bell, err
}

func (s *epollSet) listen(bell syscall.RawConn, ring func()) {
	defer close(s.stopped)
	var event [1]unix.EpollEvent
	_ = bell.Read(func(fd uintptr) (done bool) { // returns when the file is closed
		if peek(int(fd), event[:]) > 0 {
			ring()
		}
		return false
	})
}

// peek is epoll_wait with no waiting, which therefore no signal interrupts.
func peek(epoll int, events []unix.EpollEvent) int {
	n, _, errno := syscall.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(epoll), uintptr(unsafe.Pointer(&events[0])), uintptr(len(events)), 0, 0, 0)
	if errno != 0 {
		return 0
	}
	return int(n)
}

func (s *epollSet) Add(socket Socket, id int) error {
	return s.control(unix.EPOLL_CTL_ADD, socket, id, unix.EPOLLIN)
}

func (s *epollSet) WatchRoom(socket Socket, id int, on bool) error {
	if on {
		return s.control(unix.EPOLL_CTL_MOD, socket, id, unix.EPOLLIN|unix.EPOLLOUT)
	}
	return s.control(unix.EPOLL_CTL_MOD, socket, id, unix.EPOLLIN)
}

func (s *epollSet) Remove(socket Socket) { _ = s.control(unix.EPOLL_CTL_DEL, socket, 0, 0) } // fails only if it is not there

func (s *epollSet) control(op int, socket Socket, id int, events uint32) error {
	return os.NewSyscallError("epoll_ctl", unix.EpollCtl(s.sockets, op, int(socket), &unix.EpollEvent{Events: events, Fd: int32(id)}))
}

func (s *epollSet) Ready() []Event {
	n := peek(s.sockets, s.raw[:])
	for i, e := range s.raw[:n] {
		s.events[i] = Event{ID: int(e.Fd), Input: e.Events&^unix.EPOLLOUT != 0, Room: e.Events&unix.EPOLLOUT != 0}
	}
	return s.events[:n]
}

func (s *epollSet) Arm() { s.setBell(unix.EPOLLIN | unix.EPOLLONESHOT) }

func (s *epollSet) Disarm() { s.setBell(0) }

// setBell changes an entry that exists, which cannot fail.
func (s *epollSet) setBell(events uint32) {
	_ = unix.EpollCtl(s.bell, unix.EPOLL_CTL_MOD, s.sockets, &unix.EpollEvent{Events: events})
}

func (s *epollSet) Close() {
	_ = s.bellFile.Close()
	<-s.stopped
	_ = unix.Close(s.sockets)
}
