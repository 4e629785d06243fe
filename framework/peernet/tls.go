package peernet

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"

	"github.com/ompi-go/ompi-go/params"
)

// tlsMode is the value of the parameter tls. A connection is encrypted if either end asks for it.
type tlsMode byte

const (
	tlsNever tlsMode = iota
	tlsAlways
	tlsAuto
)

func declareTLS(s *params.Scope) tlsMode {
	switch on, auto := s.AutoBool("tls",
		"Encrypt with TLS 1.3, under keys made for the job; auto does so unless both ends have loopback, link-local or private addresses",
		params.Level(2)); {
	case auto:
		return tlsAuto
	case on:
		return tlsAlways
	}
	return tlsNever
}

// asks reports whether this end wants a connection encrypted. Across NAT the other sees other addresses.
func (m tlsMode) asks(conn net.Conn) bool {
	return m == tlsAlways || m == tlsAuto && (isPublic(conn.LocalAddr()) || isPublic(conn.RemoteAddr()))
}

func isPublic(address net.Addr) bool {
	ip := address.(*net.TCPAddr).AddrPort().Addr().Unmap()
	return !ip.IsLoopback() && !ip.IsLinkLocalUnicast() && !ip.IsPrivate()
}

// makeCertificate returns a new key in a certificate that is only its envelope.
func makeCertificate() (tls.Certificate, error) {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: private}, err
}

// appendTLSKey appends this rank's public key, or zeros for a connection that is not encrypted.
func (n *Network) appendTLSKey(b []byte, encrypted bool) ([]byte, error) {
	if !encrypted {
		return append(b, make([]byte, ed25519.PublicKeySize)...), nil
	}
	certificate, err := n.certificate()
	if err != nil {
		return nil, fmt.Errorf("making a TLS key: %w", err)
	}
	return append(b, certificate.PrivateKey.(ed25519.PrivateKey).Public().(ed25519.PublicKey)...), nil
}

// Encrypted reports whether the two ends have agreed to send all through [Conn.Encrypt].
func (c *Conn) Encrypted() bool { return c.tlsKey != nil }

// Encrypt returns this end of a TLS 1.3 session that accepts no key but the one
// in the peer's proof. The records travel over transport, which is c or stands for it.
func (c *Conn) Encrypt(transport net.Conn) *tls.Conn {
	certificate, _ := c.network.certificate() // the proof has made it
	config := &tls.Config{
		MinVersion:                  tls.VersionTLS13,
		Certificates:                []tls.Certificate{certificate},
		ClientAuth:                  tls.RequireAnyClientCert,
		SessionTicketsDisabled:      true,
		DynamicRecordSizingDisabled: true,
		InsecureSkipVerify:          true, // there is no chain to verify: the key itself is pinned
		VerifyConnection: func(state tls.ConnectionState) error {
			if len(state.PeerCertificates) == 0 || !c.tlsKey.Equal(state.PeerCertificates[0].PublicKey) {
				return fmt.Errorf("the TLS key is not the one that rank %d vouched for", c.peer.rank)
			}
			return nil
		},
	}
	if c.dialed {
		return tls.Client(transport, config)
	}
	return tls.Server(transport, config)
}

// Stream returns c ready for a user that reads and writes it as any net.Conn.
// It is encrypted if that was agreed, and checks its own [Heartbeat] until it is closed.
// Once the peer has vanished, reads and writes fail with [Config.Silence].
func (c *Conn) Stream() net.Conn {
	if c.Encrypted() {
		return c.Encrypt(c.watched())
	}
	return c.watched()
}
