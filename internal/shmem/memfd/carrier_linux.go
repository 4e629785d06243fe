package memfd

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ompi-go/ompi-go/framework/fdlimit"
	"github.com/ompi-go/ompi-go/internal/rte/sameuser"
	"github.com/ompi-go/ompi-go/internal/shmem/initshm"
	"github.com/ompi-go/ompi-go/mpierr"
)

// A packet starts with one of these. Only the side that dialed sends any.
const (
	hello       = 'h' // then the dialer's rank
	offer       = 'o' // then the name; the descriptor rides along
	partedOffer = 'p' // the same, of a file that is mapped in parts
	noOffer     = 'n' // then the name, a zero byte and the reason
	ring        = 'r'

	maxPacket = 1024
)

// unknown is the rank of a caller that has not said hello yet.
const unknown = -1

type carrier struct {
	nodeName string
	rank     int
	inbox    initshm.Inbox
	listener *net.UnixListener
	dialed   map[int]*net.UnixConn // nil for a peer that could not be reached
	readers  sync.WaitGroup

	mu     sync.Mutex
	conns  map[*net.UnixConn]struct{}
	closed bool
}

// NewCarrier returns a carrier that has taken nothing yet.
func NewCarrier() initshm.Carrier {
	return &carrier{dialed: map[int]*net.UnixConn{}, conns: map[*net.UnixConn]struct{}{}}
}

func (c *carrier) Usable() error { return nil }
func (c *carrier) InHeap() bool  { return false }

func (c *carrier) address(rank int) *net.UnixAddr {
	return &net.UnixAddr{Net: "unixpacket", Name: "@ompi-go/" + c.nodeName + "/" + strconv.Itoa(rank)}
}

func (c *carrier) Listen(nodeName string, rank int, inbox initshm.Inbox) (err error) {
	c.nodeName, c.rank, c.inbox = nodeName, rank, inbox
	if c.listener, err = net.ListenUnix("unixpacket", c.address(rank)); err != nil {
		return fmt.Errorf("listening for the ranks of this node: %w", fdlimit.Explain(err))
	}
	c.readers.Go(c.acceptAll)
	return nil
}

func (c *carrier) acceptAll() {
	for {
		conn, err := fdlimit.Accept(c.listener, c.listener.AcceptUnix)
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			if fdlimit.Exhausted(err) { // anything else passes, such as a lack of kernel memory
				c.inbox.Gone(c.rank, fmt.Errorf("cannot accept the ranks of this node: %w", err))
			}
			time.Sleep(50 * time.Millisecond)
		case sameuser.Check(conn) != nil:
			_ = conn.Close()
		default:
			c.serve(conn, unknown)
		}
	}
}

// conn returns the connection to a peer, or nil after reporting that there is none.
func (c *carrier) conn(peer int) *net.UnixConn {
	conn, tried := c.dialed[peer]
	if tried {
		return conn
	}
	conn, err := fdlimit.Retry(func() (*net.UnixConn, error) { return c.dial(peer) })
	c.dialed[peer] = conn
	if fdlimit.Exhausted(err) {
		c.inbox.Gone(c.rank, fmt.Errorf("cannot connect to rank %d on this node: %w", peer, err))
		return nil
	}
	if err != nil {
		c.inbox.Gone(peer, fmt.Errorf("it does not answer on this node "+
			"(if it lives in another container, use --mca btl ^shm): %w", err))
		return nil
	}
	c.serve(conn, peer)
	return conn
}

func (c *carrier) dial(peer int) (*net.UnixConn, error) {
	conn, err := net.DialUnix("unixpacket", nil, c.address(peer))
	for errors.Is(err, unix.EAGAIN) { // its backlog is full
		time.Sleep(time.Millisecond)
		conn, err = net.DialUnix("unixpacket", nil, c.address(peer))
	}
	if err != nil {
		return nil, err
	}
	if err = sameuser.Check(conn); err == nil {
		_, err = conn.Write(binary.LittleEndian.AppendUint32([]byte{hello}, uint32(c.rank)))
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

// serve reads a connection until it ends. The peer may be unknown.
func (c *carrier) serve(conn *net.UnixConn, peer int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		_ = conn.Close()
		return
	}
	c.conns[conn] = struct{}{}
	c.readers.Go(func() {
		c.read(conn, peer)
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.conns, conn)
		_ = conn.Close()
	})
}

func (c *carrier) Create(size int) (initshm.File, error) {
	fd, err := fdlimit.Retry(func() (int, error) { return create(size) })
	if err != nil {
		return nil, mpierr.New(mpierr.NoMem, "%w", err)
	}
	return file{fd, size}, nil
}

func (c *carrier) Send(o initshm.Offer, peers []int) {
	packet, control := encodeOffer(o)
	for _, peer := range peers {
		c.send(peer, packet, control)
	}
}

func encodeOffer(o initshm.Offer) (packet, control []byte) {
	if o.Err != nil {
		reason := strings.TrimPrefix(o.Err.Error(), mpierr.NoMem.Error()+": ") // the receiver adds the class
		return fmt.Appendf(nil, "%c%s\x00%.500s", noOffer, o.Name, reason), nil
	}
	kind := byte(offer)
	if o.Parted {
		kind = partedOffer
	}
	return append([]byte{kind}, o.Name...), unix.UnixRights(o.File.(file).fd)
}

// send leaves it to the connection's reader to report that the peer is gone.
func (c *carrier) send(peer int, packet, control []byte) {
	conn := c.conn(peer)
	if conn == nil {
		return
	}
	_, err := fdlimit.Retry(func() (int, error) {
		n, _, err := conn.WriteMsgUnix(packet, control, nil)
		return n, err
	})
	if fdlimit.Exhausted(err) {
		c.inbox.Gone(c.rank, fmt.Errorf("cannot pass shared memory to rank %d: %w", peer, err))
	} else if err != nil && !errors.Is(err, net.ErrClosed) && !errors.Is(err, unix.EPIPE) && !errors.Is(err, unix.ECONNRESET) {
		c.inbox.Gone(peer, err)
	}
}

func (c *carrier) Ring(peer int)  { c.send(peer, []byte{ring}, nil) }
func (c *carrier) Watch(peer int) { c.conn(peer) }

func (c *carrier) Close() {
	if c.listener == nil {
		return
	}
	_ = c.listener.Close()
	c.mu.Lock()
	c.closed = true
	for conn := range c.conns {
		_ = conn.Close()
	}
	c.mu.Unlock()
	c.readers.Wait()
}
