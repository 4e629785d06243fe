package memfd

import (
	"fmt"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/ompi-go/ompi-go/internal/fdlimit"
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

// errDropped is for a descriptor that the kernel has dropped, for want of room in this process.
func errDropped() error {
	return fmt.Errorf("its descriptor did not arrive: %w", fdlimit.Explain(unix.EMFILE))
}

func attachPassed(control []byte) (*segment, error) {
	messages, err := unix.ParseSocketControlMessage(control)
	if err != nil || len(messages) != 1 {
		return nil, errDropped()
	}
	fds, err := unix.ParseUnixRights(&messages[0])
	if err != nil || len(fds) == 0 {
		return nil, errDropped()
	}
	defer func() {
		for _, fd := range fds {
			_ = unix.Close(fd)
		}
	}()
	return attach(fds[0])
}
