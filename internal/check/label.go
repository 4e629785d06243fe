package check

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/internal/callsite"
	"github.com/ompi-go/ompi-go/mpierr"
)

// A message has 16 bits of flags, which hold its Element. Under the check they hold the
// number of a label instead, which a sender sends to each peer before it first
// uses it there. So a message stays what it is, whatever the PML.

// label is what a receiver is told of a send.
type label struct {
	signature   Signature
	call, place string
}

// firstLabel is above any Element.
const firstLabel = math.MaxUint8 + 1

type labels struct {
	numbers map[label]uint16
	sent    map[int]map[uint16]bool // by peer
	learnt  map[int]map[uint16]label
}

func newLabels() labels {
	return labels{map[label]uint16{}, map[int]map[uint16]bool{}, map[int]map[uint16]label{}}
}

// Label returns the flags for a message of type t to a peer.
func (k *Checker) Label(peer int, t *datatype.Type, by *callsite.Site) uint16 {
	all, l := &k.labels, label{SignatureOf(t, MaxSignature), by.Call, by.Place}
	number, known := all.numbers[l]
	if !known {
		if firstLabel+len(all.numbers) > math.MaxUint16 {
			return uint16(t.Element())
		}
		number = uint16(firstLabel + len(all.numbers))
		all.numbers[l] = number
	}
	if !all.sent[peer][number] {
		if all.sent[peer] == nil {
			all.sent[peer] = map[uint16]bool{}
		}
		all.sent[peer][number] = true
		k.host.SendLabel(peer, append(binary.LittleEndian.AppendUint16(nil, number), l.call+"\x00"+l.place+"\x00"+string(l.signature)...))
	}
	return number
}

// Learn takes what a peer has given to SendLabel, which may be any bytes.
func (k *Checker) Learn(peer int, encoded []byte) {
	if len(encoded) < 2 {
		return
	}
	call, rest, _ := strings.Cut(string(encoded[2:]), "\x00")
	place, signature, _ := strings.Cut(rest, "\x00")
	if k.labels.learnt[peer] == nil {
		k.labels.learnt[peer] = map[uint16]label{}
	}
	k.labels.learnt[peer][binary.LittleEndian.Uint16(encoded)] = label{Signature(signature), call, place}
}

// Forget is for a peer that has left its job.
func (k *Checker) Forget(peer int) {
	delete(k.labels.sent, peer)
	delete(k.labels.learnt, peer)
}

// TypeCure ends the error of types that differ.
const TypeCure = "use the same type for both, or bytes for either"

// Received checks a message that the call at a site has received as type t. It
// returns the receive's error, which so far is nil or a truncation.
func (k *Checker) Received(m *pml.Status, t *datatype.Type, by *callsite.Site, truncation error) error {
	l, known := k.labels.learnt[m.Peer][m.Flags]
	if !known {
		if l.call = "a send"; m.Flags < uint16(len(plain)/2) {
			l.signature = plain[2*m.Flags:][:2]
		}
	}
	const sides = "it came from %s%s, to %s"
	if d, differ := Compare(l.signature, SignatureOf(t, MaxSignature), m.Bytes); differ {
		return k.Mistake(by.Call, mpierr.New(mpierr.Type, "rank %d sent %v%s with tag %d, but the receive buffer holds %v; "+sides+"; %s",
			m.Source, d.Sent, d.Where(), m.Tag, d.Wanted, l.call, l.place, name(by), TypeCure))
	}
	if truncation != nil && k.Aborts {
		return k.Mistake(by.Call, mpierr.New(mpierr.Truncate, "rank %d sent more with tag %d than the %d bytes that the buffer holds; "+sides,
			m.Source, m.Tag, m.Bytes, l.call, l.place, name(by)))
	}
	return truncation
}
