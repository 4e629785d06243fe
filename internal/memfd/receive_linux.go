package memfd

import (
	"errors"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/ompi-go/ompi-go/mpierr"
)

// receiveOffer maps the segment that a packet brings, and hands it on.
func (c *carrier) receiveOffer(from int, packet, control []byte) {
	name, reason, _ := strings.Cut(string(packet[1:]), "\x00")
	if packet[0] == noOffer {
		c.inbox.Offered(from, name, nil, mpierr.New(mpierr.NoMem, "rank %d: %s", from, reason))
		return
	}
	s, err := attachPassed(control)
	if err != nil {
		c.inbox.Offered(from, name, nil, mpierr.New(mpierr.NoMem, "shared memory from rank %d: %w", from, err))
		return
	}
	c.inbox.Offered(from, name, s, nil)
}

func attachPassed(control []byte) (*segment, error) {
	messages, err := unix.ParseSocketControlMessage(control)
	if err != nil || len(messages) != 1 {
		return nil, errors.New("its descriptor did not arrive (see ulimit -n)")
	}
	fds, err := unix.ParseUnixRights(&messages[0])
	if err != nil || len(fds) == 0 {
		return nil, errors.New("its descriptor did not arrive (see ulimit -n)")
	}
	defer func() {
		for _, fd := range fds {
			_ = unix.Close(fd)
		}
	}()
	return attach(fds[0])
}
