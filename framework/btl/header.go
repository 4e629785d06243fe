package btl

import "encoding/binary"

// Kind says who handles a frame.
type Kind uint8

// The kinds of frame. A BTL carries any kind, also one that is not listed here.
const (
	KindPML Kind = iota
	KindOSC
	KindControl // the instance's own: news of failures, and agreement
	kinds
)

// Header goes before each payload. A BTL carries it unchanged; all fields but
// Kind mean what that kind's handler says they mean. It is a format, and never
// gains a field.
type Header struct {
	Context      uint64 // a communicator or window
	Arg          uint64 // a size, or an offset that grows with each frame of a Transfer
	Source, Dest int32  // ranks in the communicator; one process may hold several
	Tag          int32
	ID, Aux      uint32
	Flags        uint16
	Op           uint8
	Kind         Kind
}

// HeaderSize is the length of an encoded Header.
const HeaderSize = 40

// Encode writes h to the first HeaderSize bytes of b.
func (h *Header) Encode(b []byte) {
	_ = b[HeaderSize-1]
	le := binary.LittleEndian
	le.PutUint64(b, h.Context)
	le.PutUint64(b[8:], h.Arg)
	le.PutUint32(b[16:], uint32(h.Source))
	le.PutUint32(b[20:], uint32(h.Dest))
	le.PutUint32(b[24:], uint32(h.Tag))
	le.PutUint32(b[28:], h.ID)
	le.PutUint32(b[32:], h.Aux)
	le.PutUint16(b[36:], h.Flags)
	b[38], b[39] = h.Op, byte(h.Kind)
}

// Decode reads h from the first HeaderSize bytes of b.
func (h *Header) Decode(b []byte) {
	_ = b[HeaderSize-1]
	le := binary.LittleEndian
	h.Context = le.Uint64(b)
	h.Arg = le.Uint64(b[8:])
	h.Source = int32(le.Uint32(b[16:]))
	h.Dest = int32(le.Uint32(b[20:]))
	h.Tag = int32(le.Uint32(b[24:]))
	h.ID = le.Uint32(b[28:])
	h.Aux = le.Uint32(b[32:])
	h.Flags = le.Uint16(b[36:])
	h.Op, h.Kind = b[38], Kind(b[39])
}
