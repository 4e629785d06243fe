//go:build libfabric && cgo

package ofi

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"github.com/ompi-go/ompi-go/framework/peernet"
)

// word is all that a lifeline carries.
type word byte

const (
	wordPing    word = iota
	wordBusy         // the answer, if the fabric has brought the sender something since the last
	wordIdle         // and if not
	wordDropped      // the sender has given the receiver up
	wordGoodbye      // it finalizes
)

// lifelines is the component's part in them.
type lifelines struct {
	network   *peernet.Network
	ctx       context.Context // ends with Close
	cancel    context.CancelFunc
	holders   sync.WaitGroup
	abandoned bool // set before ctx ends

	monitored []*peer
	ticker    *time.Timer
}

// lifeline is a TCP connection to a peer, which the peer's system ends if it dies.
type lifeline struct {
	conn      net.Conn // the first, if both sides have dialed
	dialed    bool
	finalized bool
	goneAt    time.Time // zero while its endpoint may be open
}

func (l *lifelines) init(network *peernet.Network) {
	l.network = network
	l.ctx, l.cancel = context.WithCancel(context.Background())
}

func (c *component) serveLifelines() {
	c.network.Serve(c.lookUp, func(_ context.Context, conn *peernet.Conn) {
		c.holders.Go(func() { c.hold(conn) })
	})
}

func (c *component) lookUp(ctx context.Context, rank int) (*peernet.Peer, error) {
	published, err := c.host.FetchAddress(ctx, rank)
	if err != nil {
		return nil, err
	}
	a, err := decodeAddress(rank, published)
	if err != nil {
		return nil, err
	}
	return c.network.Peer(rank, a.contact)
}

// connect sees to it that there will be a lifeline, or that the peer fails.
func (p *peer) connect() {
	if p.dialed || p.conn != nil {
		return
	}
	p.dialed = true
	p.holders.Go(func() {
		var conn *peernet.Conn
		contact, err := p.lookUp(p.ctx, p.rank)
		if err == nil {
			conn, err = p.network.Dial(p.ctx, contact)
		}
		if err == nil {
			p.hold(conn)
			return
		}
		p.post(func() {
			if p.conn == nil { // otherwise that one will tell
				p.gone(err)
			}
		})
	})
}

// hold listens on a lifeline until either side ends.
func (c *component) hold(proven *peernet.Conn) {
	conn, rank := proven.Stream(), proven.Rank()
	defer conn.Close()
	defer context.AfterFunc(c.ctx, func() { _ = conn.SetReadDeadline(time.Now()) })()
	c.post(func() { c.peer(rank).adopt(conn) })
	for {
		var b [1]byte
		_, err := io.ReadFull(conn, b[:])
		switch {
		case c.ctx.Err() != nil:
			if !c.abandoned {
				_, _ = conn.Write([]byte{byte(wordGoodbye)})
			}
			return
		case errors.Is(err, io.EOF):
			c.post(func() { c.peer(rank).gone(errors.New("it ended before it finalized")) })
			return
		case err != nil:
			c.post(func() { c.peer(rank).gone(fmt.Errorf("its lifeline broke: %w", err)) })
			return
		}
		if c.post(func() { c.peer(rank).hear(word(b[0])) }); word(b[0]) == wordGoodbye {
			return
		}
	}
}

func (p *peer) adopt(conn net.Conn) {
	if p.conn == nil {
		if p.conn = conn; p.dropped {
			p.say(wordDropped)
		}
	}
}

// say reports whether there is a lifeline. So little is said that no write waits, and the reader hears of an error.
func (p *peer) say(w word) bool {
	if p.conn != nil {
		_, _ = p.conn.Write([]byte{byte(w)})
	}
	return p.conn != nil
}

func (p *peer) gone(cause error) {
	if p.goneAt.IsZero() {
		p.goneAt = time.Now()
		p.fail(cause)
	}
}

func (c *component) closeLifelines() {
	c.network.Close()
	c.abandoned = c.host.Abandoned()
	c.cancel()
	c.holders.Wait()
}
