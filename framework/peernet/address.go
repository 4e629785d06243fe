package peernet

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
)

const (
	addressVersion = 2
	keySize        = 32

	// maxPlaces is how many addresses a rank listens on, loopback included.
	maxPlaces = 32
)

// Peer is a rank and what it has published. Get one from [Network.Peer].
type Peer struct {
	rank   int
	key    []byte // X25519
	tls    tlsMode
	places []netip.AddrPort
}

// encode writes the version and then the key, the TLS mode and the places, each after its length.
func (p *Peer) encode() []byte {
	fields := [][]byte{p.key, {byte(p.tls)}}
	for _, place := range p.places {
		field, _ := place.MarshalBinary() // cannot fail
		fields = append(fields, field)
	}
	b := []byte{addressVersion}
	for _, field := range fields {
		b = append(append(b, byte(len(field))), field...)
	}
	return b
}

func decodePeer(rank int, b []byte) (*Peer, error) {
	if len(b) == 0 || b[0] != addressVersion {
		return nil, errors.New("it comes from another version of the library")
	}
	var fields [][]byte
	for b = b[1:]; len(b) > 0; {
		end := 1 + int(b[0])
		if end > len(b) {
			return nil, errors.New("it is cut short")
		}
		fields, b = append(fields, b[1:end]), b[end:]
	}
	if len(fields) < 3 || len(fields) > 2+maxPlaces {
		return nil, fmt.Errorf("it has %d fields", len(fields))
	}
	if len(fields[0]) != keySize || len(fields[1]) != 1 {
		return nil, errors.New("a field has the wrong length")
	}
	p := &Peer{rank: rank, key: fields[0], tls: tlsMode(fields[1][0]), places: make([]netip.AddrPort, len(fields)-2)}
	for i, field := range fields[2:] {
		if err := p.places[i].UnmarshalBinary(field); err != nil || !p.places[i].IsValid() {
			return nil, fmt.Errorf("%x is no IP address and port", field)
		}
	}
	return p, nil
}

// Address returns what this rank must publish. It holds no secret.
func (n *Network) Address() []byte { return n.self.encode() }

// LoopbackAddress is Address for a peer that is known to be on this machine.
func (n *Network) LoopbackAddress() []byte {
	near := n.self
	near.places = slices.DeleteFunc(slices.Clone(near.places), func(p netip.AddrPort) bool { return !p.Addr().IsLoopback() })
	return near.encode()
}

// Peer reads the address that a rank has published, which must not change afterwards.
func (n *Network) Peer(rank int, address []byte) (*Peer, error) {
	p, err := decodePeer(rank, address)
	if err != nil {
		return nil, fmt.Errorf("the address of rank %d cannot be read: %w", rank, err)
	}
	if own := n.self.tls; own != p.tls && own != tlsAuto && p.tls != tlsAuto {
		return nil, fmt.Errorf("%s_tls is %t in rank %d and %t in rank %d; set it alike in all ranks",
			n.config.prefix, own == tlsAlways, n.self.rank, p.tls == tlsAlways, rank)
	}
	return p, nil
}
