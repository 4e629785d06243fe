package peernet

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"testing"
)

func TestTLSTakesAutoAndEveryBoolean(t *testing.T) {
	if mode := must(configure(t)).tls; mode != tlsAuto {
		t.Errorf("the default is mode %d", mode)
	}
	for want, values := range map[tlsMode][]string{
		tlsAuto:   {"auto", "AUTO"},
		tlsAlways: {"true", "1", "2", "-1", "yes", "On", "enabled", "t"},
		tlsNever:  {"false", "0", "no", "off", "disabled", "F"},
	} {
		for _, value := range values {
			if config, err := configure(t, "tls="+value); err != nil || config.tls != want {
				t.Errorf("%s gives mode %d and %v, want mode %d", value, config.tls, err, want)
			}
		}
	}
	_, err := configure(t, "tls=maybe")
	wantError(t, err, "auto, true or false")
}

// view is an end of a pipe that claims addresses, and may alter what it writes.
type view struct {
	net.Conn
	local, remote string
	alter         func(message []byte)
}

func tcpAddress(ip string) net.Addr {
	return net.TCPAddrFromAddrPort(netip.AddrPortFrom(netip.MustParseAddr(ip), 1))
}

func (v view) LocalAddr() net.Addr  { return tcpAddress(v.local) }
func (v view) RemoteAddr() net.Addr { return tcpAddress(v.remote) }

func (v view) Write(b []byte) (int, error) {
	if b = slices.Clone(b); v.alter != nil {
		v.alter(b)
	}
	return v.Conn.Write(b)
}

// prove runs the proof through a pipe, and reports for each end whether it would encrypt.
func prove(t *testing.T, caller, listener *Network, near, far view) (encrypts [2]bool, err error) {
	near.Conn, far.Conn = net.Pipe()
	admitted := make(chan error)
	go func() {
		_, key, err := listener.admit(t.Context(), far, func(context.Context, int) (*Peer, error) { return &caller.self, nil })
		encrypts[1] = key != nil
		admitted <- err
	}()
	confirm, key, err := caller.challenge(near, &listener.self)
	if encrypts[0] = key != nil; err == nil {
		_, err = near.Write(confirm)
	}
	if err != nil {
		_ = near.Close()
	}
	err = errors.Join(err, <-admitted)
	return encrypts, err
}

func TestAutoEncryptsIfEitherEndSeesAPublicAddress(t *testing.T) {
	caller, listener := listen(t, 0), listen(t, 1)
	for ip, want := range map[string]bool{
		"127.0.0.1": false, "::1": false, "169.254.7.7": false, "fe80::1": false, "::ffff:10.0.0.1": false,
		"10.1.2.3": false, "172.31.0.1": false, "192.168.0.1": false, "fd00::1": false,
		"192.0.2.1": true, "198.51.100.1": true, "::ffff:203.0.113.1": true, "2001:db8::1": true,
	} {
		for addr := range 4 { // as across NAT, only one end sees it
			seen := slices.Repeat([]string{"10.0.0.1"}, 4)
			seen[addr] = ip
			got, err := prove(t, caller, listener, view{local: seen[0], remote: seen[1]}, view{local: seen[2], remote: seen[3]})
			if err != nil || got != [2]bool{want, want} {
				t.Errorf("with %v the ends encrypt: %v, %v", seen, got, err)
			}
		}
	}
}

func TestEndsWithDifferentSettingsAgree(t *testing.T) {
	for _, c := range []struct {
		one, other, ip string
		want           bool
	}{
		{"auto", "true", "10.0.0.1", true},
		{"auto", "false", "10.0.0.1", false},
		{"auto", "false", "192.0.2.1", true},
		{"false", "false", "192.0.2.1", false},
	} {
		a, b, v := listen(t, 0, "tls="+c.one), listen(t, 1, "tls="+c.other), view{local: c.ip, remote: c.ip}
		must(a.Peer(1, b.Address()))
		for _, ends := range [][2]*Network{{a, b}, {b, a}} {
			if got, err := prove(t, ends[0], ends[1], v, v); err != nil || got != [2]bool{c.want, c.want} {
				t.Errorf("%+v: the ends encrypt: %v, %v", c, got, err)
			}
		}
	}
}

func TestAnAlteredProofFails(t *testing.T) {
	caller, listener := listen(t, 0), listen(t, 1)
	public, private := view{local: "192.0.2.1", remote: "192.0.2.2"}, view{local: "10.0.0.1", remote: "10.0.0.2"}
	altered := func(v view, size int, alter func([]byte)) view {
		v.alter = func(b []byte) {
			if len(b) == size {
				alter(b)
			}
		}
		return v
	}
	for name, ends := range map[string][2]view{
		"the caller's request for TLS": {altered(public, helloSize, func(b []byte) {
			b[len(magic)+nameSize] = 0
			copy(b[helloSize-macSize:], mac(listener.self.key, "knock", b[:helloSize-macSize])) // that key is no secret
		}), private},
		"the listener's request": {private, altered(public, answerSize, func(b []byte) { b[len(magic)+1] = 0 })},
		"the listener's TLS key": {public, altered(public, answerSize, func(b []byte) { b[answerSize-macSize-1]++ })},
		"the caller's TLS key":   {altered(public, confirmSize, func(b []byte) { b[0]++ }), public},
	} {
		if _, err := prove(t, caller, listener, ends[0], ends[1]); !errors.Is(err, errWrongKey) {
			t.Errorf("altering %s gave %v", name, err)
		}
	}
}

func TestStreamIsEncryptedIfOneEndAsks(t *testing.T) {
	dialed, accepted := pairOf(listen(t, 0), listen(t, 1, "tls=true")).connect(t)
	written := make(chan error)
	go func() {
		_, err := dialed.Stream().Write([]byte("x"))
		written <- err
	}()
	const handshakeRecord = 22
	first := make([]byte, 1)
	if must(accepted.Read(first)); first[0] != handshakeRecord {
		t.Errorf("the stream starts with %q", first)
	}
	_ = accepted.Close()
	<-written
}

func TestTLSPinsBothKeys(t *testing.T) {
	for _, wrong := range []string{"neither", "caller", "listener"} {
		t.Run(wrong, func(t *testing.T) {
			dialed, accepted := newPair(t, "tls=true").connect(t)
			if n := map[string]*Network{"caller": dialed.network, "listener": accepted.network}[wrong]; n != nil {
				n.certificate = listen(t, 0, "tls=true").certificate
			}
			served := make(chan error)
			go func() { served <- accepted.Encrypt(accepted).Handshake() }()
			err := errors.Join(dialed.Encrypt(dialed).Handshake(), <-served)
			if wrong != "neither" {
				wantError(t, err, "TLS key is not the one")
			} else if err != nil {
				t.Error(err)
			}
		})
	}
}

func TestTLSMismatch(t *testing.T) {
	_, err := listen(t, 0, "tls=false").Peer(1, listen(t, 1, "tls=true").Address())
	wantError(t, err, "btl_tcp_tls is false in rank 0 and true in rank 1")
}
