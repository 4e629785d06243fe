package peernet

import (
	"container/list"
	"context"
	"crypto/ecdh"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"slices"
	"sync"
	"syscall"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/fdlimit"
	"github.com/ompi-go/ompi-go/framework/proc"
)

// Network is one rank's identity and listening sockets. Its methods may be
// called from any goroutine, and need no lock. But while Widen runs, only Dial and Peer may.
type Network struct {
	config      Config
	log         *slog.Logger
	fatal       func(error) // may be nil
	procs       *proc.Table
	self        Peer
	secret      *ecdh.PrivateKey
	certificate func() (tls.Certificate, error) // made on first use, which most jobs never come to
	listeners   []*net.TCPListener
	wide        bool // it has listened for other hosts
	isPort      bool
	serve       func(*net.TCPListener) // nil before Serve

	ctx     context.Context // ends with Close
	cancel  context.CancelFunc
	serving sync.WaitGroup

	mu       sync.Mutex
	local    []localAddress
	unproven list.List // of the context.CancelFunc of each caller, oldest first
}

// Conn is a connection whose other end has proved to be in the process table.
type Conn struct {
	*net.TCPConn
	network *Network
	peer    *Peer
	tlsKey  ed25519.PublicKey // the peer's; nil unless the connection is encrypted
	dialed  bool
}

// Rank returns the rank at the other end.
func (c *Conn) Rank() int { return c.peer.rank }

// Leads is true at just one end of a connection, and at the same end of all between two processes.
func (c *Conn) Leads() bool { return c.network.procs.Before(c.network.self.rank, c.peer.rank) }

// Listen makes an identity and listens. Callers wait until [Network.Serve].
// Of the host it uses Rank, Size, Procs, Topology, Log and Fatal.
func Listen(config Config, host *framework.Host) (*Network, error) {
	n := &Network{config: config, log: host.Log, fatal: host.Fatal, procs: host.Procs, self: Peer{rank: host.Rank, tls: config.tls}}
	if n.procs == nil {
		n.procs, _ = proc.NewTable(0, host.Size)
	}
	secret, err := ecdh.X25519().GenerateKey(rand.Reader)
	if err != nil {
		return nil, fmt.Errorf("making a key: %w", err)
	}
	n.useKey(secret)
	offered, err := n.survey(host)
	if err != nil {
		return nil, fdlimit.Explain(err)
	}
	n.ctx, n.cancel = context.WithCancel(context.Background())
	if err = n.listenOnLoopback(); err == nil || unavailable(err) {
		if failure := n.listenOnAll(offered); failure != nil || len(n.listeners) > 0 {
			err = failure // other hosts can do without loopback
		}
	}
	if err != nil {
		n.Close()
		return nil, fdlimit.Explain(err)
	}
	return n, nil
}

// giveUpIfExhausted ends the job for a lack of descriptors, which no peer could learn of.
func (n *Network) giveUpIfExhausted(err error) {
	if fdlimit.Exhausted(err) && n.fatal != nil && n.ctx.Err() == nil {
		n.fatal(err)
	}
}

func (n *Network) useKey(secret *ecdh.PrivateKey) {
	n.secret, n.self.key = secret, secret.PublicKey().Bytes()
	n.certificate = sync.OnceValues(makeCertificate)
}

// Widen listens for other hosts too, if this rank has not so far. After a failure it may be called again.
func (n *Network) Widen() error {
	if n.wide {
		return nil
	}
	local, err := localAddresses()
	if err != nil {
		return err
	}
	offered, err := n.config.offer(local)
	if err != nil {
		return err
	}
	n.mu.Lock()
	n.local = local
	n.mu.Unlock()
	err = n.listenOnAll(slices.DeleteFunc(n.trim(offered), n.listensOn))
	n.wide = err == nil
	return err
}

func (n *Network) listensOn(ip netip.Addr) bool {
	return slices.ContainsFunc(n.self.addrs, func(addr netip.AddrPort) bool { return addr.Addr() == ip })
}

// survey looks at the interfaces if they matter, and returns the addresses to offer other hosts.
func (n *Network) survey(host *framework.Host) (offered []netip.Addr, err error) {
	c, oneHost := &n.config, host.Topology.Hosts() == 1
	warns := c.warnUnfound && len(c.include) > 0 && host.Topology.LocalRank(host.Rank) == 0
	if oneHost && !warns {
		return nil, nil
	}
	if n.local, err = localAddresses(); err != nil {
		return nil, err
	}
	if n.wide = !oneHost; n.wide {
		if offered, err = c.offer(n.local); err != nil {
			return nil, err
		}
	}
	if warns {
		for _, warning := range c.unfound(n.local) {
			n.log.Warn(warning)
		}
	}
	return n.trim(offered), nil
}

// trim leaves out the addresses that a peer would refuse, counting one for loopback.
func (n *Network) trim(offered []netip.Addr) []netip.Addr {
	if len(offered) < maxAddrs {
		return offered
	}
	n.log.Warn(fmt.Sprintf("only the first %d of this host's %d addresses are used; choose with %s_if_include",
		maxAddrs-1, len(offered), n.config.prefix))
	return offered[:maxAddrs-1]
}

// listenOnLoopback takes IPv6 only where IPv4 is not to be had.
func (n *Network) listenOnLoopback() (err error) {
	for _, ip := range []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()} {
		if n.config.allows(ip) {
			if err = n.listenOn(ip); !unavailable(err) {
				break
			}
		}
	}
	return err
}

func (n *Network) listenOnAll(ips []netip.Addr) error {
	for _, ip := range ips {
		if err := n.listenOn(ip); unavailable(err) {
			n.log.Info("address not used", "reason", err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// unavailable reports whether an address cannot be bound at all, as an IPv6 one cannot while its link is down.
func unavailable(err error) bool {
	return errors.Is(err, syscall.EADDRNOTAVAIL) || errors.Is(err, syscall.EAFNOSUPPORT)
}

func (n *Network) listenOn(ip netip.Addr) (err error) {
	ports, version := n.config.ports4, "4"
	if ip.Is6() {
		ports, version = n.config.ports6, "6"
	}
	if ports == anyPort {
		return n.listenAt(netip.AddrPortFrom(ip, 0))
	}
	for i := range ports.count {
		port := ports.first + (n.self.rank+i)%ports.count // neighbours start apart
		err = n.listenAt(netip.AddrPortFrom(ip, uint16(port)))
		if !errors.Is(err, syscall.EADDRINUSE) && !errors.Is(err, syscall.EACCES) {
			return err
		}
	}
	return fmt.Errorf("no port from %d to %d is free (%w); see %[4]s_port_min_v%[5]s and %[4]s_port_range_v%[5]s",
		ports.first, ports.first+ports.count-1, err, n.config.prefix, version)
}

func (n *Network) listenAt(addr netip.AddrPort) error {
	config := net.ListenConfig{Control: n.prepare, KeepAliveConfig: keepAlive(n.config.peerTimeout)}
	config.SetMultipathTCP(false)
	l, err := config.Listen(n.ctx, "tcp", addr.String())
	if err != nil {
		return err
	}
	n.listeners = append(n.listeners, l.(*net.TCPListener))
	n.self.addrs = append(n.self.addrs, netip.AddrPortFrom(addr.Addr(), l.Addr().(*net.TCPAddr).AddrPort().Port()))
	if n.serve != nil {
		n.serve(l.(*net.TCPListener))
	}
	return nil
}

func (n *Network) prepare(_, _ string, raw syscall.RawConn) error {
	if n.config.Prepare == nil {
		return nil
	}
	var failure error
	err := raw.Control(func(fd uintptr) { failure = n.config.Prepare(int(fd)) })
	return errors.Join(err, failure)
}

// Places returns the IP addresses and ports on which this rank listens.
func (n *Network) Places() []netip.AddrPort { return slices.Clone(n.self.addrs) }

// Close stops listening, and waits for the functions given to Serve to return.
// It touches neither dials under way nor connections that it has handed over.
func (n *Network) Close() {
	n.cancel()
	for _, l := range n.listeners {
		_ = l.Close() // it holds no data
	}
	n.serving.Wait()
}
