package pmix

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"sync/atomic"
)

// A frame's header is the sender's index among the server's peers, a tag, the body's length and padding.
const (
	headerSize = 16

	eventTag = 0
	abortTag = 101 // Lower tags are the server's.
	firstTag = 102
)

var errFinalized = errors.New("the connection to the launcher is already finalized")

// A conn carries any number of requests at once, and matches the replies by their tags.
type conn struct {
	socket net.Conn
	index  uint32

	mu      sync.Mutex
	lastTag uint32
	waiting map[uint32]chan<- []byte

	closing atomic.Bool
	ended   chan struct{} // closed when nothing more can come
	err     error         // why; read it after ended
}

func newConn(socket net.Conn, index uint32) *conn {
	return &conn{socket: socket, index: index, lastTag: abortTag, waiting: map[uint32]chan<- []byte{}, ended: make(chan struct{})}
}

func (c *conn) close() {
	c.closing.Store(true)
	_ = c.socket.Close() // The last reply has said all there is to know.
	<-c.ended
}

func (c *conn) hasEnded() bool {
	select {
	case <-c.ended:
		return true
	default:
		return false
	}
}

func (c *conn) frame(tag uint32, body encoder) []byte {
	frame := make([]byte, 0, headerSize+len(body))
	for _, word := range []uint32{c.index, tag, uint32(len(body)), 0} {
		frame = binary.BigEndian.AppendUint32(frame, word)
	}
	return append(frame, body...)
}

// send returns where the reply will be. If the request cannot leave, the connection ends instead.
func (c *conn) send(body encoder) <-chan []byte {
	reply := make(chan []byte, 1)
	c.mu.Lock()
	c.lastTag = max(c.lastTag+1, firstTag)
	tag := c.lastTag
	c.waiting[tag] = reply
	c.mu.Unlock()
	// A socket keeps concurrent writes apart, and one that cannot be written fails its reader too.
	_, _ = c.socket.Write(c.frame(tag, body))
	return reply
}

var errGaveUp = errors.New("the launcher has not answered")

// await returns a reply, or errGaveUp once stop is closed.
func (c *conn) await(reply <-chan []byte, stop <-chan struct{}) (*decoder, error) {
	err := errGaveUp
	select {
	case body := <-reply:
		return &decoder{rest: body}, nil
	case <-stop:
	case <-c.ended:
		err = c.err
	}
	select {
	case body := <-reply: // preferred when both have happened
		return &decoder{rest: body}, nil
	default:
		return nil, err
	}
}

// call makes a request whose reply starts with a status, and returns the rest. A refusal is a [status].
func (c *conn) call(body encoder, stop <-chan struct{}) (*decoder, error) {
	d, err := c.await(c.send(body), stop)
	if err != nil {
		return nil, err
	}
	switch s := d.field(1).status(); {
	case d.err != nil:
		return nil, unreadable(d.err)
	case s != statusOK && s != statusDoneAtOnce:
		return nil, s
	}
	return d, nil
}

func unreadable(cause error) error {
	return fmt.Errorf("ompi-go cannot read the reply of the launcher's PMIx server: %w", cause)
}

// receive passes on what the server sends, until the connection ends.
func (c *conn) receive(event func(*decoder)) {
	defer close(c.ended)
	for {
		tag, body, err := readFrame(c.socket)
		switch {
		case err != nil && c.closing.Load():
			c.err = errFinalized
			return
		case err != nil:
			c.err = fmt.Errorf("lost the connection to the launcher: %w", err)
			return
		case tag == eventTag:
			event(&decoder{rest: body})
			continue
		}
		c.mu.Lock()
		reply := c.waiting[tag]
		delete(c.waiting, tag)
		c.mu.Unlock()
		if reply != nil {
			reply <- body
		}
	}
}

func readFrame(r io.Reader) (tag uint32, body []byte, err error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return 0, nil, err
	}
	var buffer bytes.Buffer // It grows by what arrives, never by what the header claims.
	_, err = io.CopyN(&buffer, r, int64(binary.BigEndian.Uint32(header[8:])))
	return binary.BigEndian.Uint32(header[4:]), buffer.Bytes(), err
}
