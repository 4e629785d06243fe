package cmpi

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// port is what the root of an accept or a connect names. After a fault it has no name, so that the call fails on all ranks.
type port struct {
	name    string
	timeout time.Duration // 0 for none
	fault   error
}

func (c *call) port(name, info Word) (p port) {
	if p.fault = c.rootOnly(func() { p.name, p.timeout = c.string(name), c.timeout(c.info(info)) }); p.fault != nil {
		p.name = ""
	}
	return p
}

// timeout reads MPICH's hint of that name, which is in seconds.
func (c *call) timeout(info mpi.Info) time.Duration {
	text, given := info["timeout"]
	if !given {
		return 0
	}
	seconds, err := strconv.ParseFloat(text, 64)
	if err != nil || !(seconds >= 0) {
		c.fail(mpierr.New(mpi.ErrInfoValue, "the hint timeout is %q, and not a number of seconds", text))
	}
	return max(time.Duration(min(seconds, math.MaxInt32)*float64(time.Second)), 1)
}

// meet calls Accept or Connect.
func (p port) meet(how func(context.Context, string, int) (*mpi.Comm, error), root int) (*mpi.Comm, error) {
	ctx := context.Background()
	if p.timeout > 0 {
		var stop func()
		ctx, stop = context.WithTimeout(ctx, p.timeout)
		defer stop()
	}
	made, err := how(ctx, p.name, root)
	return made, cmp.Or(p.fault, err)
}

// portName stores what a call has returned in the room of MPI_MAX_PORT_NAME.
type portName Word

func (c *call) portName(w Word) portName {
	c.need(w)
	return portName(w)
}

func (to portName) put(name string, err error) error {
	if err == nil && len(name) >= MPI_MAX_PORT_NAME { // a Go program has published it
		return mpierr.New(mpi.ErrPort, "the port's name has %d characters, and C has room for %d", len(name), MPI_MAX_PORT_NAME-1)
	}
	if err == nil {
		putString(Word(to), MPI_MAX_PORT_NAME, name)
	}
	return err
}

// join has the new communicator take the error handler of MPI_COMM_SELF, having no parent.
func (c *call) join(s *mpi.Session, fd int) (*mpi.Comm, error) {
	made, err := s.Join(context.Background(), socket(fd))
	if err == nil {
		c.on = &c.self.object
	}
	return made, err
}

// socket is a descriptor that stays the program's. An os.File would close it, or change whether it blocks.
type socket int

func (s socket) Read(p []byte) (int, error) {
	n, err := s.retry(unix.POLLIN, func() (int, error) { return unix.Read(int(s), p) })
	if n == 0 && err == nil && len(p) > 0 {
		return 0, io.EOF
	}
	return n, err
}

func (s socket) Write(p []byte) (written int, _ error) {
	for written < len(p) {
		n, err := s.retry(unix.POLLOUT, func() (int, error) { return unix.SendmsgN(int(s), p[written:], nil, nil, unix.MSG_NOSIGNAL) })
		if err != nil {
			return written, err
		}
		written += n
	}
	return written, nil
}

func (s socket) retry(event int16, try func() (int, error)) (int, error) {
	for {
		n, err := try()
		if !errors.Is(err, unix.EINTR) && !errors.Is(err, unix.EAGAIN) {
			return max(n, 0), err
		}
		_, _ = unix.Poll([]unix.PollFd{{Fd: int32(s), Events: event}}, -1) // the next try tells what is wrong
	}
}
