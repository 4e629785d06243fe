package peernet

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/ompi-go/ompi-go/framework/fdlimit"
)

const (
	// stagger is the head start that each address has over the next, as in Happy Eyeballs.
	stagger = 100 * time.Millisecond

	// callsPerAddr allows for a listener that hangs up because this process
	// was stopped before it could speak, or because strangers flood it.
	callsPerAddr = 3

	// An address that is out of reach is dialed again, after a pause that doubles.
	// So is one that has not replied in redialAfter: the route may have changed,
	// and the system's own retries grow too far apart.
	firstPause   = 50 * time.Millisecond
	longestPause = 500 * time.Millisecond
	redialAfter  = 4 * time.Second

	// afterRefusal is how long that goes on once the peer's host has refused the
	// call. The peer is dead then, unless it was a firewall that spoke.
	afterRefusal = 2 * time.Second
)

// attempt is the try of one address. Once it has ended, it has a connection or an error.
type attempt struct {
	addr    netip.AddrPort
	routed  bool // it is on no subnet of this host, so that a stranger may have that address too
	conn    *net.TCPConn
	confirm []byte
	tlsKey  ed25519.PublicKey
	err     error
}

// Dial connects to a peer. If it cannot, the error lists each address and what happened there.
func (n *Network) Dial(ctx context.Context, p *Peer) (*Conn, error) {
	attempts, skipped := n.plan(p)
	if won := n.race(ctx, p, attempts); won != nil {
		if _, won.err = won.conn.Write(won.confirm); won.err == nil {
			return &Conn{TCPConn: won.conn, network: n, peer: p, tlsKey: won.tlsKey, dialed: true}, nil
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
		reasons = append(reasons, fmt.Sprintf("%v: %v", a.addr, plain(a.err)))
	}
	return nil, n.unreachable(p, strings.Join(reasons, "; "))
}

// unreachable is the error of a dial, given what has happened at each address.
func (n *Network) unreachable(p *Peer, reasons string) error {
	if n.isPort {
		return fmt.Errorf("nobody answers at the port (%s); if it is still open, check firewalls and %s_if_include", reasons, n.config.prefix)
	}
	return fmt.Errorf("%s cannot connect to %s (%s); if that rank is alive, check firewalls and %s_if_include",
		n.procs.Describe(n.self.rank), n.procs.Describe(p.rank), reasons, n.config.prefix)
}

// plan orders a peer's addresses, those on a subnet of this host first, and sets aside the useless.
func (n *Network) plan(p *Peer) (attempts, skipped []*attempt) {
	n.mu.Lock()
	defer n.mu.Unlock()
	own := func(addr netip.AddrPort) bool {
		return addr.Addr().IsLoopback() ||
			slices.ContainsFunc(n.local, func(a localAddress) bool { return a.subnet.Addr() == addr.Addr() })
	}
	// A peer with no address but ours is on this machine, whatever the launcher calls its host.
	elsewhere := slices.ContainsFunc(p.addrs, func(addr netip.AddrPort) bool { return !own(addr) })
	var routed []*attempt
	for _, addr := range p.addrs {
		a, ip := &attempt{addr: addr}, addr.Addr()
		switch {
		case elsewhere && ip.IsLoopback():
		case own(addr) && !ip.IsLoopback():
			a.err = errors.New("not tried, since this host has the same address")
			skipped = append(skipped, a)
		case !n.config.allows(ip):
			a.err = fmt.Errorf("not tried, because of %s_disable_family", n.config.prefix)
			skipped = append(skipped, a)
		case len(n.config.include) > 0 ||
			slices.ContainsFunc(n.local, func(l localAddress) bool { return l.up && l.subnet.Contains(ip) }):
			attempts = append(attempts, a)
		default:
			a.routed, routed = true, append(routed, a)
		}
	}
	return append(attempts, routed...), skipped
}

// race starts each attempt when the one before has failed or had its head
// start. It returns the first to succeed, once the others have ended.
func (n *Network) race(ctx context.Context, p *Peer, waiting []*attempt) (won *attempt) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	patience, losePatience := context.WithCancel(ctx)
	defer losePatience()
	allRouted := len(waiting) > 0 && waiting[0].routed
	var refused <-chan time.Time
	ended, delayed := make(chan *attempt), make(chan struct{}, len(waiting))
	for running := 0; running+len(waiting) > 0; {
		var next <-chan time.Time
		if len(waiting) > 0 {
			a := waiting[0]
			waiting, next = waiting[1:], time.After(stagger)
			running++
			go func() {
				n.try(ctx, p, a, redial{patience, sync.OnceFunc(func() { delayed <- struct{}{} })})
				ended <- a
			}()
		}
		select {
		case <-next:
		case <-delayed:
		case <-refused:
			losePatience()
		case a := <-ended:
			running--
			switch {
			case refused == nil && errors.Is(a.err, syscall.ECONNREFUSED) && (!a.routed || allRouted):
				refused = time.After(afterRefusal)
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

// redial is what an attempt needs of its race to outlast an outage.
type redial struct {
	patience     context.Context // ends when no new dial is to begin
	endHeadStart func()          // lets the next attempt begin
}

func (n *Network) try(ctx context.Context, p *Peer, a *attempt, r redial) {
	for range callsPerAddr {
		if a.conn, a.err = n.connect(ctx, a.addr, r); a.err != nil {
			return
		}
		if a.err = Within(ctx, a.conn, func() error { return n.awaitProof(p, a) }); !hungUp(a.err) {
			return
		}
	}
}

// connect dials an address until it accepts or refuses, or for ConnectTimeout.
func (n *Network) connect(ctx context.Context, addr netip.AddrPort, r redial) (*net.TCPConn, error) {
	c := &n.config
	dialer := net.Dialer{
		Timeout: redialAfter, Deadline: time.Now().Add(c.ConnectTimeout), Control: n.prepare, KeepAliveConfig: keepAlive(c.peerTimeout),
	}
	dialer.SetMultipathTCP(false)
	reason := "no reply"
	for pause := firstPause; time.Now().Before(dialer.Deadline); pause = min(2*pause, longestPause) {
		conn, err := fdlimit.Retry(func() (net.Conn, error) { return dialer.DialContext(ctx, "tcp", addr.String()) })
		switch {
		case err == nil:
			return conn.(*net.TCPConn), nil
		case os.IsTimeout(err):
		case outOfReach(err):
			reason = fmt.Sprint(plain(err), ", and no reply")
		default:
			return nil, err
		}
		r.endHeadStart()
		select {
		case <-r.patience.Done():
			return nil, errors.New(reason)
		case <-time.After(min(pause, time.Until(dialer.Deadline))):
		}
	}
	return nil, fmt.Errorf("%s within %s_connect_timeout (%v)", reason, c.prefix, c.ConnectTimeout)
}

// outOfReach reports whether a dial has failed for the state of the network, which
// says nothing of the peer. Routes and filters have many errors for that.
func outOfReach(err error) bool {
	call, ok := errors.AsType[*os.SyscallError](err)
	return ok && call.Syscall == "connect" && !errors.Is(err, syscall.ECONNREFUSED)
}

func (n *Network) awaitProof(p *Peer, a *attempt) (err error) {
	c := &n.config
	warning := time.AfterFunc(c.ConnectTimeout, func() {
		n.log.Warn("still waiting for a peer that took the connection but does not answer; it may be stopped",
			"peer", p.rank, "address", a.addr)
	})
	defer warning.Stop()
	if err := a.conn.SetDeadline(time.Now().Add(c.AnswerTimeout)); err != nil {
		return err
	}
	if a.confirm, a.tlsKey, err = n.challenge(a.conn, p); errors.Is(err, os.ErrDeadlineExceeded) {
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
