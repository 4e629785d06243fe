package peernet

import (
	"context"
	"crypto/ecdh"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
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
	p := &Port{network: n, name: portName(secret, n.self.places), calls: make(chan *Conn)}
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

// portName holds as many of the places as fit.
func portName(secret []byte, places []netip.AddrPort) string {
	b := secret
	for _, place := range places {
		field, _ := place.MarshalBinary() // cannot fail
		if len(portPrefix)+base64.RawURLEncoding.EncodedLen(len(b)+1+len(field)) <= maxPortName {
			b = append(append(b, byte(len(field))), field...)
		}
	}
	return portPrefix + base64.RawURLEncoding.EncodeToString(b)
}

var errPortName = errors.New("that is not the name of an ompi-go port, or a part of it is missing")

func parsePortName(name string) (secret []byte, places []netip.AddrPort, _ error) {
	text, ours := strings.CutPrefix(strings.TrimSpace(name), portPrefix) // it may have come through a file
	b, err := base64.RawURLEncoding.DecodeString(text)
	if !ours || err != nil || len(b) <= secretSize || len(text) > maxPortName {
		return nil, nil, errPortName
	}
	for rest := b[secretSize:]; len(rest) > 0; {
		var place netip.AddrPort
		end := 1 + int(rest[0])
		if end > len(rest) || place.UnmarshalBinary(rest[1:end]) != nil || !place.IsValid() {
			return nil, nil, errPortName
		}
		places, rest = append(places, place), rest[end:]
	}
	return b[:secretSize], places, nil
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
	secret, places, err := parsePortName(name)
	if err != nil {
		return nil, err
	}
	n, port := newEnd(config, log, secret, callerEnd)
	defer n.Close()
	if n.local, err = localAddresses(); err != nil {
		return nil, err
	}
	port.places = places
	c, err := n.Dial(ctx, port)
	if err != nil {
		return nil, err
	}
	return c.Stream(), nil
}

// unreachable is the error of a dial, given what has happened at each place.
func (n *Network) unreachable(p *Peer, reasons string) error {
	if n.isPort {
		return fmt.Errorf("nobody answers at the port (%s); if it is still open, check firewalls and %s_if_include", reasons, n.config.prefix)
	}
	return fmt.Errorf("%s cannot connect to %s (%s); if that rank is alive, check firewalls and %s_if_include",
		n.procs.Describe(n.self.rank), n.procs.Describe(p.rank), reasons, n.config.prefix)
}
