package tcp

import (
	"crypto/tls"
	"errors"
	"net"
	"syscall"

	"github.com/ompi-go/ompi-go/components/btl/tcp/internal/socket"
	"github.com/ompi-go/ompi-go/framework/peernet"
)

// sealSize is how much is encrypted ahead of the socket.
const sealSize = 64 << 10

// cipher runs TLS over a socket that never blocks.
type cipher struct {
	session *tls.Conn
	wire    wire
}

// wire is what the TLS session takes for its connection. For the handshake it
// is one. Then reads fail with an error that crypto/tls knows to be temporary,
// and writes, which must not fail, collect in a buffer.
type wire struct {
	net.Conn
	attached bool
	socket   socket.Socket
	sealed   outbox
}

func newCipher(conn *peernet.Conn) *cipher {
	c := &cipher{wire: wire{Conn: conn}}
	c.session = conn.Encrypt(&c.wire)
	return c
}

func (c *cipher) attach(s socket.Socket) { c.wire.attached, c.wire.socket = true, s }

func (w *wire) Read(p []byte) (int, error) {
	if !w.attached {
		return w.Conn.Read(p)
	}
	n, err := w.socket.Read(p)
	if n == 0 && err == nil {
		return 0, syscall.EAGAIN
	}
	return n, err
}

func (w *wire) Write(p []byte) (int, error) {
	if !w.attached {
		return w.Conn.Write(p)
	}
	return copy(w.sealed.extend(len(p)), p), nil
}

// read stops short of filling p only if the session holds no more.
func (c *cipher) read(p []byte) (total int, err error) {
	for total < len(p) && err == nil {
		var n int
		n, err = c.session.Read(p[total:])
		total += n
	}
	if errors.Is(err, syscall.EAGAIN) {
		err = nil
	}
	return total, err
}

// write takes from plain until the socket is full, and reports whether all has gone.
func (c *cipher) write(plain *outbox) (done bool, err error) {
	sealed := &c.wire.sealed
	for {
		for !plain.empty() && len(sealed.own()) < sealSize {
			next := plain.own()
			if len(next) == 0 {
				next = plain.borrowed
			}
			n, err := c.session.Write(next[:min(len(next), sealSize)])
			if err != nil {
				return false, err
			}
			plain.consume(n)
		}
		if sealed.empty() {
			return true, nil
		}
		n, err := c.wire.socket.Write(sealed.own(), nil)
		if sealed.consume(n); !sealed.empty() {
			return false, err
		}
	}
}
