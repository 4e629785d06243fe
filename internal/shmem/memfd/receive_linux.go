package memfd

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/ompi-go/ompi-go/framework/fdlimit"
	"github.com/ompi-go/ompi-go/internal/shmem/initshm"
	"github.com/ompi-go/ompi-go/mpierr"
)

var errHungUp = errors.New("it ended without finalizing")

// read takes packets until the connection ends, or brings one that no rank would send.
func (c *carrier) read(conn *net.UnixConn, peer int) {
	packet, control := make([]byte, maxPacket), make([]byte, unix.CmsgSpace(4))
	for more := true; more; {
		n, controlLen, _, _, err := conn.ReadMsgUnix(packet, control)
		fds := passed(control[:max(controlLen, 0)])
		switch {
		case errors.Is(err, net.ErrClosed):
			more = false
		case err != nil || n == 0:
			if peer != unknown {
				c.inbox.Gone(peer, errHungUp)
			}
			more = false
		case peer != unknown && packet[0] == ring:
			c.inbox.Rung()
		case peer != unknown && (packet[0] == offer || packet[0] == partedOffer || packet[0] == noOffer):
			fds = c.receiveOffer(peer, packet[:n], fds)
		case peer == unknown && packet[0] == hello && n == 5:
			peer = int(binary.LittleEndian.Uint32(packet[1:]))
		default:
			more = false
		}
		for _, fd := range fds {
			_ = unix.Close(fd)
		}
	}
}

// passed returns the descriptors that have come with a packet.
func passed(control []byte) []int {
	messages, err := unix.ParseSocketControlMessage(control)
	if err != nil || len(messages) == 0 {
		return nil
	}
	fds, _ := unix.ParseUnixRights(&messages[0]) // any other message brings none
	return fds
}

// receiveOffer hands on the file that a packet brings, and returns the descriptors that are left.
func (c *carrier) receiveOffer(from int, packet []byte, fds []int) []int {
	name, reason, _ := strings.Cut(string(packet[1:]), "\x00")
	if packet[0] == noOffer {
		c.inbox.Offered(from, initshm.Offer{Name: name, Err: mpierr.New(mpierr.NoMem, "rank %d: %s", from, reason)})
		return fds
	}
	f, err := firstFile(fds)
	if err != nil {
		c.inbox.Offered(from, initshm.Offer{Name: name, Err: mpierr.New(mpierr.NoMem, "shared memory from rank %d: %w", from, err)})
		return fds
	}
	c.inbox.Offered(from, initshm.Offer{Name: name, Parted: packet[0] == partedOffer, File: f})
	return fds[1:]
}

func firstFile(fds []int) (file, error) {
	if len(fds) == 0 { // the kernel drops a descriptor for which this process has no room
		return file{}, fmt.Errorf("its descriptor did not arrive: %w", fdlimit.Explain(unix.EMFILE))
	}
	var stat unix.Stat_t
	if err := unix.Fstat(fds[0], &stat); err != nil {
		return file{}, fmt.Errorf("fstat: %w", err)
	}
	return file{fds[0], int(stat.Size)}, nil
}
