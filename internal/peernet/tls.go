package peernet

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
)

// makeCertificate returns a new key in a certificate that is only its envelope.
func makeCertificate() (ed25519.PublicKey, tls.Certificate, error) {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		return nil, tls.Certificate{}, err
	}
	template := &x509.Certificate{}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	return public, tls.Certificate{Certificate: [][]byte{der}, PrivateKey: private}, err
}

// Encrypt returns this end of a TLS 1.3 session that accepts no key but the one
// that the peer published. It needs [Config.TLS]. The records travel over
// transport, which is c or stands for it.
func (c *Conn) Encrypt(transport net.Conn) *tls.Conn {
	config := &tls.Config{
		MinVersion:                  tls.VersionTLS13,
		Certificates:                []tls.Certificate{c.network.certificate},
		ClientAuth:                  tls.RequireAnyClientCert,
		SessionTicketsDisabled:      true,
		DynamicRecordSizingDisabled: true,
		InsecureSkipVerify:          true, // there is no chain to verify: the key itself is pinned
		VerifyConnection: func(state tls.ConnectionState) error {
			if len(state.PeerCertificates) == 0 || !c.peer.tlsKey.Equal(state.PeerCertificates[0].PublicKey) {
				return fmt.Errorf("the TLS key is not the one that rank %d published", c.peer.rank)
			}
			return nil
		},
	}
	if c.dialed {
		return tls.Client(transport, config)
	}
	return tls.Server(transport, config)
}
