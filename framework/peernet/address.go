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

	// maxAddrs is how many addresses a rank listens on, loopback included.
	maxAddrs = 32
)

// Peer is a rank and what it has published. Get one from [Network.Peer].
type Peer struct {
	rank  int
	key   []byte // X25519
	tls   tlsMode
	addrs []netip.AddrPort
}

// encode writes the version and then the key, the TLS mode and the addresses, each after its length.
func (p *Peer) encode() []byte {
	b := appendField([]byte{addressVersion}, p.key)
	b = appendField(b, []byte{byte(p.tls)})
	for _, addr := range p.addrs {
		b = appendAddr(b, addr)
	}
	return b
}

func appendField(b, field []byte) []byte { return append(append(b, byte(len(field))), field...) }

func appendAddr(b []byte, addr netip.AddrPort) []byte {
	field, _ := addr.MarshalBinary() // cannot fail
	return appendField(b, field)
}

// splitFields undoes appendField.
func splitFields(b []byte) (fields [][]byte, _ error) {
	for len(b) > 0 {
		end := 1 + int(b[0])
		if end > len(b) {
			return nil, errors.New("it is cut short")
		}
		fields, b = append(fields, b[1:end]), b[end:]
	}
	return fields, nil
}

func decodeAddrs(fields [][]byte) ([]netip.AddrPort, error) {
	addrs := make([]netip.AddrPort, len(fields))
	for i, field := range fields {
		if err := addrs[i].UnmarshalBinary(field); err != nil || !addrs[i].IsValid() {
			return nil, fmt.Errorf("%x is no IP address and port", field)
		}
	}
	return addrs, nil
}

func decodePeer(rank int, b []byte) (*Peer, error) {
	if len(b) == 0 || b[0] != addressVersion {
		return nil, errors.New("it comes from another version of the library")
	}
	fields, err := splitFields(b[1:])
	if err != nil {
		return nil, err
	}
	if len(fields) < 3 || len(fields) > 2+maxAddrs {
		return nil, fmt.Errorf("it has %d fields", len(fields))
	}
	if len(fields[0]) != keySize || len(fields[1]) != 1 {
		return nil, errors.New("a field has the wrong length")
	}
	addrs, err := decodeAddrs(fields[2:])
	if err != nil {
		return nil, err
	}
	return &Peer{rank: rank, key: fields[0], tls: tlsMode(fields[1][0]), addrs: addrs}, nil
}

// Address returns what this rank must publish in its modex entry. It holds no secret.
func (n *Network) Address() []byte { return n.self.encode() }

// LoopbackAddress is Address for a peer that is known to be on this machine.
func (n *Network) LoopbackAddress() []byte {
	near := n.self
	near.addrs = slices.DeleteFunc(slices.Clone(near.addrs), func(p netip.AddrPort) bool { return !p.Addr().IsLoopback() })
	return near.encode()
}

// Peer reads the address that a rank has published. The result keeps those bytes, so they must not change.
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
