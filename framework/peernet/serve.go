package peernet

import (
	"context"
	"fmt"
	"net"
	"time"

	"github.com/ompi-go/ompi-go/framework/fdlimit"
)

const (
	// spareCallers is how many unproven connections are kept, beyond two for
	// each rank. Past that the oldest goes, so strangers cannot lock a peer out.
	spareCallers = 64

	// acceptPause follows a failure to accept.
	acceptPause = 50 * time.Millisecond
)

// Lookup returns the Peer of an index into the process table. It may block, but not once ctx has ended.
type Lookup func(ctx context.Context, rank int) (*Peer, error)

// Serve starts to take calls, and returns. Each has a goroutine of its own,
// which calls lookup, and then accept if the caller has proved itself. The
// connection belongs to accept, which must return once ctx has ended.
func (n *Network) Serve(lookup Lookup, accept func(ctx context.Context, c *Conn)) {
	n.serve = func(l *net.TCPListener) { n.serving.Go(func() { n.acceptAll(l, lookup, accept) }) }
	for _, l := range n.listeners {
		n.serve(l)
	}
}

func (n *Network) acceptAll(l *net.TCPListener, lookup Lookup, accept func(context.Context, *Conn)) {
	for warned := false; n.ctx.Err() == nil; {
		conn, err := fdlimit.Accept(l, l.AcceptTCP)
		if err != nil {
			n.giveUpIfExhausted(fmt.Errorf("cannot accept a peer's connection: %w", err))
			if !warned && n.ctx.Err() == nil {
				n.log.Warn("peers must wait to connect", "reason", err)
				warned = true
			}
			select {
			case <-time.After(acceptPause):
			case <-n.ctx.Done():
			}
			continue
		}
		ctx, leave := n.enter()
		n.serving.Go(func() {
			c := &Conn{TCPConn: conn, network: n}
			err := Within(ctx, conn, func() (err error) {
				c.peer, c.tlsKey, err = n.admit(ctx, conn, lookup)
				return err
			})
			leave()
			if err != nil {
				n.log.Info("connection dropped", "from", conn.RemoteAddr(), "reason", err)
				return
			}
			accept(n.ctx, c)
		})
	}
}

// enter counts an unproven caller until leave is called. Its context ends if it must make room.
func (n *Network) enter() (ctx context.Context, leave func()) {
	ctx, cancel := context.WithCancel(n.ctx)
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.unproven.Len() >= spareCallers+2*n.procs.Len() {
		n.unproven.Remove(n.unproven.Front()).(context.CancelFunc)()
	}
	entry := n.unproven.PushBack(cancel)
	return ctx, func() {
		cancel()
		n.mu.Lock()
		defer n.mu.Unlock()
		n.unproven.Remove(entry)
	}
}
