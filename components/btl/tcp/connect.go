package tcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/ompi-go/ompi-go/components/btl/tcp/internal/socket"
	"github.com/ompi-go/ompi-go/framework/peernet"
)

// Two ranks may dial each other at once. The one that leads chooses the first proven
// connection that it has, whoever dialed it, and opens each with a byte that says so.
// No frame ever travels on another, so none can be overtaken.
const (
	chosen byte = iota + 1
	spare
)

// crossingTime is how long a rank whose dial has failed waits for a call from
// that peer that is under way: the route may work in one direction only.
const crossingTime = time.Second

// post runs f with the lock held, unless the component has been closed by then.
func (c *component) post(f func()) {
	c.host.Progress.Post(func() {
		if !c.closed {
			f()
		}
	})
}

// await is post, and reports whether f has run. If not, it never will.
func (c *component) await(f func()) bool {
	done := make(chan struct{})
	c.post(func() {
		f()
		close(done)
	})
	select {
	case <-done:
		return true
	case <-c.ctx.Done():
	}
	select {
	case <-done:
		return true
	default:
		return false
	}
}

// fetch may ask the launcher, so it is called without the lock.
func (c *component) fetch(ctx context.Context, rank int) (*peernet.Peer, error) {
	address, err := c.host.FetchAddress(ctx, rank)
	if err != nil {
		return nil, err
	}
	return c.network.Peer(rank, address)
}

func (c *component) lookUp(ctx context.Context, rank int) (*peernet.Peer, error) {
	peer, err := c.fetch(ctx, rank)
	if err != nil {
		return nil, err
	}
	err = errors.New("this rank is finalizing")
	c.await(func() {
		var e *endpoint
		if e, err = c.endpoint(rank); err != nil {
			return
		}
		if e.state > connected {
			err = errGivenUp
			return
		}
		e.called = true
	})
	return peer, err
}

// accept takes a call. If it comes to nothing, that is for the caller to report.
func (c *component) accept(ctx context.Context, conn *peernet.Conn) {
	if err := c.establish(ctx, conn); err != nil {
		c.host.Log.Info("connection dropped", "peer", conn.Rank(), "reason", err)
	}
}

// dial connects in the background.
func (e *endpoint) dial() {
	c := e.c
	ctx, cancel := context.WithCancel(c.ctx)
	e.state, e.cancelDial, e.dialed = dialing, cancel, time.Now()
	c.dialing.Go(func() {
		err := c.dialUntilConnected(ctx, e.rank)
		var called bool
		if ctx.Err() != nil || !c.await(func() { called = e.called }) {
			return
		}
		if called {
			sleep(ctx, crossingTime)
		}
		c.post(func() {
			if e.state == dialing {
				e.lose(err)
			}
		})
	})
}

// dialUntilConnected returns when a dial fails, or when ctx ends, as it does once either side's has succeeded.
func (c *component) dialUntilConnected(ctx context.Context, rank int) error {
	peer, err := c.fetch(ctx, rank)
	if err != nil {
		return err
	}
	for ctx.Err() == nil {
		conn, err := c.network.Dial(ctx, peer)
		if err != nil {
			return err
		}
		if err := c.establish(ctx, conn); err != nil {
			return fmt.Errorf("connecting to %v: %w", conn.RemoteAddr(), err)
		}
		sleep(ctx, c.config.ConnectTimeout) // if it was spare, the chosen one is on its way
	}
	return ctx.Err()
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// establish hands a proven connection to its endpoint if it is chosen, and closes it otherwise.
func (c *component) establish(ctx context.Context, conn *peernet.Conn) error {
	var (
		cipher *cipher
		choice byte
	)
	err := peernet.Within(ctx, conn, func() (err error) {
		if err := conn.SetDeadline(time.Now().Add(c.config.AnswerTimeout)); err != nil {
			return err
		}
		var stream io.ReadWriter = conn
		if conn.Encrypted() {
			cipher = newCipher(conn)
			if err := cipher.session.Handshake(); err != nil {
				return err
			}
			stream = cipher.session
		}
		choice, err = c.agree(stream, conn)
		return err
	})
	if choice != chosen {
		_ = conn.Close()
		return err
	}
	var s socket.Socket
	if err == nil {
		s, err = socket.Detach(conn.TCPConn)
	}
	if err != nil { // there will be no other
		c.post(func() { c.endpoints[conn.Rank()].lose(err) })
		return err
	}
	c.host.Log.Info("connected", "peer", conn.Rank(), "local", conn.LocalAddr(), "remote", conn.RemoteAddr(), "tls", conn.Encrypted())
	if cipher != nil {
		cipher.attach(s)
	}
	if !c.await(func() { c.endpoints[conn.Rank()].adopt(s, cipher) }) {
		s.Close()
	}
	return nil
}

// agree tells the peer whether a connection is chosen, or hears that from it.
func (c *component) agree(stream io.ReadWriter, conn *peernet.Conn) (byte, error) {
	choice := []byte{chosen}
	if !conn.Leads() {
		if _, err := io.ReadFull(stream, choice); err != nil {
			return 0, err
		}
		return choice[0], nil
	}
	if _, taken := c.claimed.LoadOrStore(conn.Rank(), true); taken {
		choice[0] = spare
	}
	_, err := stream.Write(choice)
	return choice[0], err
}
