package peernet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/ompi-go/ompi-go/internal/fdlimit"
)

const (
	// stagger is the head start that each address has over the next.
	stagger = 100 * time.Millisecond

	// callsPerPlace allows for a listener that hangs up because this process
	// was stopped before it could speak, or because strangers crowd it.
	callsPerPlace = 3
)

// attempt is the try of one place. Once it has ended, it has a connection or an error.
type attempt struct {
	place   netip.AddrPort
	conn    *net.TCPConn
	confirm []byte
	err     error
}

// Dial connects to a peer. If it cannot, the error lists each address and what happened there.
func (n *Network) Dial(ctx context.Context, p *Peer) (*Conn, error) {
	attempts, skipped := n.plan(p)
	if won := n.race(ctx, p, attempts); won != nil {
		if _, won.err = won.conn.Write(won.confirm); won.err == nil {
			return &Conn{TCPConn: won.conn, network: n, peer: p, dialed: true}, nil
		}
		_ = won.conn.Close()
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if i := slices.IndexFunc(attempts, func(a *attempt) bool { return fdlimit.Exhausted(a.err) }); i >= 0 {
		err := fmt.Errorf("cannot connect to rank %d: %w", p.rank, attempts[i].err)
		n.giveUpIfExhausted(err)
		return nil, err
	}
	var reasons []string
	for _, a := range slices.Concat(attempts, skipped) {
		reasons = append(reasons, fmt.Sprintf("%v: %v", a.place, plain(a.err)))
	}
	return nil, fmt.Errorf("rank %d cannot connect to rank %d (%s); if that rank is alive, check firewalls and %s_if_include",
		n.self.rank, p.rank, strings.Join(reasons, "; "), n.config.prefix)
}

// plan orders a peer's places, those on a subnet of this host first, and sets aside the useless.
func (n *Network) plan(p *Peer) (attempts, skipped []*attempt) {
	own := func(place netip.AddrPort) bool {
		return place.Addr().IsLoopback() ||
			slices.ContainsFunc(n.local, func(a localAddress) bool { return a.subnet.Addr() == place.Addr() })
	}
	// A peer with no address but ours is on this machine, whatever the launcher calls its host.
	elsewhere := slices.ContainsFunc(p.places, func(place netip.AddrPort) bool { return !own(place) })
	var routed []*attempt
	for _, place := range p.places {
		a, ip := &attempt{place: place}, place.Addr()
		switch {
		case elsewhere && ip.IsLoopback():
		case own(place) && !ip.IsLoopback():
			a.err = errors.New("not tried, since this host has the same address")
			skipped = append(skipped, a)
		case !n.config.allows(ip):
			a.err = fmt.Errorf("not tried, because of %s_disable_family", n.config.prefix)
			skipped = append(skipped, a)
		case len(n.config.include) > 0 ||
			slices.ContainsFunc(n.local, func(l localAddress) bool { return l.up && l.subnet.Contains(ip) }):
			attempts = append(attempts, a)
		default:
			routed = append(routed, a)
		}
	}
	return append(attempts, routed...), skipped
}

// race starts each attempt when the one before has failed or had its head
// start. It returns the first to succeed, once the others have ended.
func (n *Network) race(ctx context.Context, p *Peer, waiting []*attempt) (won *attempt) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	ended := make(chan *attempt)
	for running := 0; running+len(waiting) > 0; {
		var next <-chan time.Time
		if len(waiting) > 0 {
			a := waiting[0]
			waiting, next = waiting[1:], time.After(stagger)
			running++
			go func() {
				n.try(ctx, p, a)
				ended <- a
			}()
		}
		select {
		case <-next:
		case a := <-ended:
			running--
			switch {
			case a.err != nil:
			case won == nil:
				won, waiting = a, nil
				cancel()
			default:
				a.err = errors.Join(errors.New("not needed"), a.conn.Close())
			}
		}
	}
	return won
}

func (n *Network) try(ctx context.Context, p *Peer, a *attempt) {
	dialer := net.Dialer{Timeout: n.config.ConnectTimeout, Control: n.prepare, KeepAliveConfig: keepAlive(n.config.peerTimeout)}
	dialer.SetMultipathTCP(false)
	for range callsPerPlace {
		var conn net.Conn
		conn, a.err = fdlimit.Retry(func() (net.Conn, error) { return dialer.DialContext(ctx, "tcp", a.place.String()) })
		if a.err != nil {
			if os.IsTimeout(a.err) {
				a.err = fmt.Errorf("no reply within %s_connect_timeout (%v)", n.config.prefix, n.config.ConnectTimeout)
			}
			return
		}
		a.conn = conn.(*net.TCPConn)
		if a.err = Within(ctx, conn, func() error { return n.awaitProof(p, a) }); !hungUp(a.err) {
			return
		}
	}
}

func (n *Network) awaitProof(p *Peer, a *attempt) (err error) {
	c := &n.config
	warning := time.AfterFunc(c.ConnectTimeout, func() {
		n.log.Warn("still waiting for a peer that took the connection but does not answer; it may be stopped",
			"peer", p.rank, "address", a.place)
	})
	defer warning.Stop()
	if err := a.conn.SetDeadline(time.Now().Add(c.AnswerTimeout)); err != nil {
		return err
	}
	if a.confirm, err = n.challenge(a.conn, p); errors.Is(err, os.ErrDeadlineExceeded) {
		return fmt.Errorf("connected, but no answer within %s_answer_timeout (%v)", c.prefix, c.AnswerTimeout)
	} else if err != nil {
		return err
	}
	return a.conn.SetDeadline(time.Time{})
}

func hungUp(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE)
}

// plain strips an error of the addresses and calls that package net wraps it in.
func plain(err error) error {
	if hungUp(err) {
		return errors.New("it hung up without an answer")
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	return err
}
