package peernet

import (
	"context"
	"crypto/ecdh"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"log/slog"
	"net"
	"net/netip"
	"strings"

	"github.com/ompi-go/ompi-go/framework/proc"
)

// A port is a network of two, for processes that share no launcher. Both keys follow from a secret
// in its name, so whoever holds the name can make the proof that a peer makes, and nobody else.
// The rest of the name is where the port listens. Its connections are always encrypted.
const (
	portPrefix  = "ompi-go:"
	secretSize  = 16
	maxPortName = 255

	portEnd, callerEnd = 0, 1
)

// Port takes calls from the holders of its name.
type Port struct {
	network *Network
	name    string
	calls   chan *Conn
}

// OpenPort listens on loopback, and if otherHosts is set where other hosts can call.
func OpenPort(config Config, log *slog.Logger, otherHosts bool) (*Port, error) {
	secret := make([]byte, secretSize)
	_, _ = rand.Read(secret) // never fails
	n, caller := newEnd(config, log, secret, portEnd)
	err := n.listenOnLoopback()
	if otherHosts && (err == nil || unavailable(err)) {
		err = n.Widen()
	}
	if err != nil {
		n.Close()
		return nil, err
	}
	p := &Port{network: n, name: portName(secret, n.self.addrs), calls: make(chan *Conn)}
	n.Serve(func(_ context.Context, end int) (*Peer, error) {
		if end != callerEnd {
			return nil, errWrongKey
		}
		return caller, nil
	}, func(ctx context.Context, c *Conn) {
		select {
		case p.calls <- c:
		case <-ctx.Done():
			_ = c.Close() // the caller reads that as a port that has closed
		}
	})
	return p, nil
}

// newEnd returns one end of a port, and what it knows of the other.
func newEnd(config Config, log *slog.Logger, secret []byte, end int) (*Network, *Peer) {
	key := func(end int) *ecdh.PrivateKey {
		k, _ := ecdh.X25519().NewPrivateKey(mac(secret, "port", []byte{byte(end)})) // any 32 bytes are a key
		return k
	}
	config.tls = tlsAlways
	n := &Network{config: config, log: log, self: Peer{rank: end, tls: tlsAlways}, isPort: true}
	n.procs, _ = proc.NewTable(0, 2)
	n.ctx, n.cancel = context.WithCancel(context.Background())
	n.useKey(key(end))
	return n, &Peer{rank: 1 - end, key: key(1 - end).PublicKey().Bytes(), tls: tlsAlways}
}

// portName holds as many of the addresses as fit.
func portName(secret []byte, addrs []netip.AddrPort) string {
	b := secret
	for _, addr := range addrs {
		if longer := appendAddr(b, addr); len(portPrefix)+base64.RawURLEncoding.EncodedLen(len(longer)) <= maxPortName {
			b = longer
		}
	}
	return portPrefix + base64.RawURLEncoding.EncodeToString(b)
}

var errPortName = errors.New("that is not the name of an ompi-go port, or a part of it is missing")

func parsePortName(name string) (secret []byte, addrs []netip.AddrPort, _ error) {
	text, ours := strings.CutPrefix(strings.TrimSpace(name), portPrefix) // it may have come through a file
	b, err := base64.RawURLEncoding.DecodeString(text)
	if !ours || err != nil || len(b) <= secretSize || len(text) > maxPortName {
		return nil, nil, errPortName
	}
	fields, err := splitFields(b[secretSize:])
	if err == nil {
		addrs, err = decodeAddrs(fields)
	}
	if err != nil {
		return nil, nil, errPortName
	}
	return b[:secretSize], addrs, nil
}

// Name returns what a caller needs. It is a secret.
func (p *Port) Name() string { return p.name }

// Accept returns the next call that has proved itself.
func (p *Port) Accept(ctx context.Context) (net.Conn, error) {
	select {
	case c := <-p.calls:
		return c.Stream(), nil
	case <-p.network.ctx.Done():
		return nil, errors.New("the port has been closed")
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Close turns away the callers that wait.
func (p *Port) Close() { p.network.Close() }

// DialPort calls a port. It returns before that has accepted the call.
func DialPort(ctx context.Context, config Config, log *slog.Logger, name string) (net.Conn, error) {
	secret, addrs, err := parsePortName(name)
	if err != nil {
		return nil, err
	}
	n, port := newEnd(config, log, secret, callerEnd)
	defer n.Close()
	if n.local, err = localAddresses(); err != nil {
		return nil, err
	}
	port.addrs = addrs
	c, err := n.Dial(ctx, port)
	if err != nil {
		return nil, err
	}
	return c.Stream(), nil
}
