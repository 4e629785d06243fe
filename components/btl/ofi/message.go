//go:build libfabric && cgo

package ofi

import (
	"encoding/binary"

	"github.com/ompi-go/ompi-go/framework/btl"
)

// kind says what a message is. Only frames are numbered, and only they need room in the window.
type kind uint8

const (
	kindFrame kind = iota // a btl.Header and a payload follow
	kindAck
	kindClosing // the sender waits for acknowledgements, so they are due at once

	// These concern a region; see regions.go.
	kindAsk
	kindGrant
	kindDeny
	kindRevoke
	kindRelease

	kinds
)

// prefix starts every message. With a header and 8 bytes of payload it makes
// 64 bytes, which any provider injects.
type prefix struct {
	kind     kind
	cookie   uint32 // the receiver's
	from     uint32
	position uint32 // of a frame: the weight of all before it to this peer
	taken    uint32 // the weight of all that the sender has taken from this peer
}

const (
	prefixSize  = 16
	frameStart  = prefixSize + btl.HeaderSize
	controlSize = prefixSize + 8 // any other message ends with the serial number of a region, or 0
	cookieMask  = 1<<24 - 1

	// window is the most weight that is under way to one peer. Providers take in
	// whatever comes, so it is this that bounds the receiver's memory.
	window = 1024
)

// weight is the part of the window that a frame with n bytes of payload takes.
func weight(n int) uint32 { return 1 + uint32(n)/4096 }

func (p *prefix) encode(b []byte) {
	_ = b[prefixSize-1]
	le := binary.LittleEndian
	le.PutUint32(b, p.cookie<<8|uint32(p.kind))
	le.PutUint32(b[4:], p.from)
	le.PutUint32(b[8:], p.position)
	le.PutUint32(b[12:], p.taken)
}

// decode reports whether b has the length that its kind should have.
func (p *prefix) decode(b []byte) bool {
	if len(b) < prefixSize {
		return false
	}
	le := binary.LittleEndian
	*p = prefix{kind(b[0]), le.Uint32(b) >> 8, le.Uint32(b[4:]), le.Uint32(b[8:]), le.Uint32(b[12:])}
	if p.kind == kindFrame {
		return len(b) >= frameStart
	}
	return p.kind < kinds && len(b) == controlSize
}
