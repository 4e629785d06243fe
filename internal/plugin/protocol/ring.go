package protocol

import (
	"encoding/binary"
	"errors"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/overlay"
)

// The layout is part of the protocol, so this is not the shm BTL's ring, which may change with every release.
//
// A ring is a page of control words and then its records. A record is its type,
// its peer, the length of its payload and a spare word (little-endian, 32 bits
// each), an encoded header, and the payload, rounded up to whole lines. One that
// starts near the end runs on into the overhang, and the next starts as if it had wrapped.
//
// Ordering rules: the writer stores written after the record, and the reader
// stores read when it is done with it. A side that stops looking sets its flag and
// then looks once more; the other loads that flag after each such store.
const (
	// MaxPayload is the most that a record carries.
	MaxPayload = 64 << 10

	// RingsSize is the size of the ring to the plugin and, after it, the one back.
	RingsSize = 2 * ringSize

	controlSize = 4096
	capacity    = 1 << 20
	overhang    = MaxPayload + controlSize
	ringSize    = controlSize + capacity + overhang
	line        = 64
	headerAt    = 16
	payloadAt   = headerAt + btl.HeaderSize
)

// RecordType says what a record is.
type RecordType uint32

// The types of record.
const (
	Frame  RecordType = iota // to or from the peer
	Credit                   // the BTL has taken frames for the peer whose Cost adds up to Header.Arg
	Gone                     // the peer is given up; from the plugin, the payload says why
)

// Record is an entry of a ring.
type Record struct {
	Type    RecordType
	Peer    int
	Header  btl.Header
	Payload []byte
}

// Window bounds the Cost of the frames for one peer that the BTL has not yet
// taken, so that a slow peer holds up no other. Credit comes in quarters of it.
const Window = 256 << 10

// Cost returns the room that a record takes, given the length of its payload.
func Cost(payload int) int { return (payloadAt + payload + line - 1) &^ (line - 1) }

type control struct {
	written atomic.Uint64 // bytes, ever
	_       [120]byte
	read    atomic.Uint64
	_       [120]byte
	asleep  atomic.Bool // the reader wants the bell for any news, of either ring
	_       [124]byte
	starved atomic.Bool // the writer waits for room
}

type ring struct {
	*control
	data []byte
}

func newRing(mem []byte) ring {
	return ring{overlay.Value[control](mem), mem[controlSize:ringSize]}
}

// put adds a record if there is room.
func (r ring) put(t RecordType, peer int, h *btl.Header, payload datatype.Data) bool {
	at, n := r.written.Load(), payload.Len()
	end := at + uint64(Cost(n))
	if end-r.read.Load() > capacity {
		if r.starved.Store(true); end-r.read.Load() > capacity {
			return false
		}
	}
	b, le := r.data[at%capacity:], binary.LittleEndian
	le.PutUint32(b, uint32(t))
	le.PutUint32(b[4:], uint32(peer))
	le.PutUint64(b[8:], uint64(n))
	h.Encode(b[headerAt:])
	payload.Pack(b[payloadAt : payloadAt+n])
	r.written.Store(end)
	return true
}

var errGarbled = errors.New("a ring holds a record that cannot be")

// peek reads the oldest record, with its payload in place, if there is one.
func (r ring) peek(record *Record, ranks int) (bool, error) {
	at := r.read.Load()
	waiting := r.written.Load() - at
	if waiting == 0 {
		return false, nil
	}
	b, le := r.data[at%capacity:], binary.LittleEndian
	t, peer, n := RecordType(le.Uint32(b)), int(le.Uint32(b[4:])), int(le.Uint32(b[8:]))
	if t > Gone || peer >= ranks || n > MaxPayload || waiting > capacity || uint64(Cost(n)) > waiting {
		return false, errGarbled
	}
	record.Type, record.Peer, record.Payload = t, peer, b[payloadAt:payloadAt+n]
	record.Header.Decode(b[headerAt:])
	return true, nil
}

// takeFlag clears a flag and reports whether it was set.
func takeFlag(flag *atomic.Bool) bool { return flag.Load() && flag.Swap(false) }
