package control

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
	"time"

	"github.com/ompi-go/ompi-go/internal/rte/inherit"
)

// Variable names the channel in a rank's environment, as an [inherit.Entry].
const Variable = "OMPI_GO_CONTROL"

var (
	// ErrLauncherGone means that mpirun-go has died, so the rank should exit.
	ErrLauncherGone = errors.New("the launcher is gone")
	// ErrClosed means that this side called Close.
	ErrClosed = os.ErrClosed
)

// A Conn is a rank's end of the channel.
type Conn struct {
	socket  *os.File
	partial []byte // the start of a frame that Pause has interrupted
}

// Connect takes over the channel that environ names. It returns nil, nil when this process was
// given none: under other launchers, or as the child of a rank.
func Connect(environ []string) (*Conn, error) {
	value := inherit.Getenv(environ, Variable)
	if value == "" {
		return nil, nil
	}
	fd, same, err := inherit.ParseEntry(value)
	if err != nil {
		return nil, fmt.Errorf("%s is for mpirun-go to set; unset it: %w", Variable, err)
	}
	if !same {
		return nil, nil
	}
	// A nonblocking descriptor waits in Go's poller, where Close can interrupt Receive.
	if err := syscall.SetNonblock(fd, true); err != nil {
		return nil, fmt.Errorf("mpirun-go's control channel: %w", err)
	}
	socket, err := inherit.Socket(fd, "control")
	if err != nil {
		return nil, fmt.Errorf("mpirun-go's control channel: %w", err)
	}
	return &Conn{socket: socket}, nil
}

// Send passes m to the launcher, which sees it even if the rank exits at once.
// It is safe from any goroutine.
func (c *Conn) Send(m Message) error {
	frame, err := Encode(m)
	if err != nil {
		return err
	}
	_, err = c.socket.Write(frame) // An os.File keeps concurrent writes whole.
	return explain(err)
}

// Receive waits for the launcher's next message. One goroutine at a time may call it.
// It ends with ErrLauncherGone, or with ErrClosed after Close.
func (c *Conn) Receive() (Message, error) {
	for {
		var read bytes.Buffer
		frame, err := ReadFrame(io.TeeReader(io.MultiReader(bytes.NewReader(c.partial), c.socket), &read))
		if c.partial = nil; errors.Is(err, os.ErrDeadlineExceeded) {
			c.partial = read.Bytes()
			return nil, ErrClosed
		}
		if err != nil {
			return nil, explain(err)
		}
		if m, err := Decode(frame); !errors.Is(err, ErrUnknownKind) {
			return m, err
		}
	}
}

// Pause makes Receive end as after Close, until Resume. No message is lost.
func (c *Conn) Pause() { _ = c.socket.SetReadDeadline(time.Unix(1, 0)) } // fails only after Close

// Resume undoes Pause.
func (c *Conn) Resume() { _ = c.socket.SetReadDeadline(time.Time{}) }

// Close ends the channel and releases a waiting Receive.
func (c *Conn) Close() error { return c.socket.Close() }

func explain(err error) error {
	if err == nil || errors.Is(err, ErrClosed) || errors.Is(err, ErrTooLong) {
		return err
	}
	return ErrLauncherGone
}
