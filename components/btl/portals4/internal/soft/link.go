package soft

import (
	"context"
	"errors"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
)

const (
	// grace is how long a link that has failed somewhere goes on reading, for
	// what the peer sent before.
	grace = time.Second

	// linger is how long Fini waits for a peer to read the goodbye and hang up.
	// Hanging up first could reset the connection under data that is on its way.
	linger = 5 * time.Second
)

var (
	errGoodbye   = errors.New("it has closed its interface")
	errAbandoned = errors.New("it ended without finalizing")
	errLeft      = errors.New("this process has closed its interface")
)

// link is all that goes on with one peer. It writes to one connection, which it
// dials unless the peer has done so, and reads from all; so both sides may dial
// at once, and nothing needs settling.
type link struct {
	ni *NI
	id ptl.Process

	conns    []net.Conn
	readers  int
	cancel   context.CancelFunc // of the dial; nil until the writer has started
	work     sync.Cond
	leaving  bool
	firstErr error // the first failure of a connection
	ended    error

	fresh, begun []*message
	operations   map[uint64]*operation // awaiting their answers
	puts         map[uint64]*arrival   // partly here
	replies      map[uint64]*arrival
}

func (ni *NI) link(id ptl.Process) *link {
	l := ni.links[id]
	if l == nil {
		l = &link{
			ni: ni, id: id, operations: map[uint64]*operation{},
			puts: map[uint64]*arrival{}, replies: map[uint64]*arrival{},
		}
		l.work.L = &ni.mu
		ni.links[id] = l
	}
	return l
}

func (ni *NI) accept(id ptl.Process, conn net.Conn) {
	ni.mu.Lock()
	defer ni.mu.Unlock()
	if ni.closed {
		_ = conn.Close()
		return
	}
	ni.link(id).adopt(conn)
}

// adopt starts to read a connection, unless the link has ended.
func (l *link) adopt(conn net.Conn) {
	if l.ended != nil {
		l.hangUp(conn)
		return
	}
	l.conns = append(l.conns, conn)
	l.readers++
	l.ni.goroutines.Go(func() {
		err := l.read(conn)
		l.ni.mu.Lock()
		defer l.ni.mu.Unlock()
		l.readers--
		l.broke(err)
	})
}

// hangUp closes a connection without the lock, since that may have to write.
func (l *link) hangUp(conn net.Conn) {
	l.ni.goroutines.Go(func() { _ = conn.Close() })
}

// broke ends the link once all that the peer sent has been read.
func (l *link) broke(cause error) {
	if l.firstErr == nil {
		l.firstErr = cause
		l.setDeadline(grace)
	}
	switch {
	case errors.Is(cause, errGoodbye), errors.Is(cause, errAbandoned): // nothing can follow
		l.end(cause)
	case l.readers == 0:
		l.end(l.firstErr)
	}
}

func (l *link) setDeadline(d time.Duration) {
	for _, conn := range l.conns {
		_ = conn.SetDeadline(time.Now().Add(d)) // fails only if it is closed
	}
}

// leave says goodbye.
func (l *link) leave() {
	if l.ended != nil || len(l.conns) == 0 {
		l.end(errLeft)
		return
	}
	if l.cancel != nil {
		l.cancel()
	}
	l.leaving = true
	l.setDeadline(linger)
	l.wakeWriter()
}

// end fails all that is under way, and reports the peer's departure.
func (l *link) end(cause error) {
	if l.ended != nil {
		return
	}
	ni := l.ni
	l.ended = cause
	if l.cancel != nil {
		l.cancel()
	}
	l.work.Signal()
	for _, conn := range l.conns {
		l.hangUp(conn)
	}
	for _, o := range l.operations {
		ni.fail(o, cause)
	}
	for _, a := range l.puts {
		ni.complete(a.access, cause)
	}
	for _, m := range slices.Concat(l.fresh, l.begun) {
		ni.complete(m.access, cause)
	}
	l.conns, l.fresh, l.begun, l.operations, l.puts, l.replies = nil, nil, nil, nil, nil, nil

	if !errors.Is(cause, errDisconnected) {
		ni.departures = append(ni.departures, ptl.Departure{Physical: l.id, Orderly: errors.Is(cause, errGoodbye), Cause: cause})
		ni.departed.Store(true)
		ni.ring()
	}
}
