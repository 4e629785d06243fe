package active

import (
	"strings"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/mpierr"
	"github.com/ompi-go/ompi-go/op"
)

// The frames, by btl.Header.Op. In all of them Context is the window's, and
// Source the sender's rank in it. An access names its whole target in every
// frame (see accessHeader), and Arg is where in that the frame's piece starts.
const (
	framePut        uint8 = iota // the data
	frameAccumulate              // the operands
	frameGet                     // answered with the whole target
	frameFetch                   // the operands; answered with what was there
	frameRead                    // a length in 4 bytes; a frameFetch with op.NoOp
	frameSwap                    // the new value and the comparand; answered likewise
	frameFlush                   // answered
	frameUnlock                  // answered
	frameLock                    // Tag: the kind
	frameComplete
	frameType // Flags: a slot; ID: the length of the description; Arg: the offset of this piece

	frameAnswer  // ID: how many answers came before; Arg: the offset of this piece
	frameFailure // ID alike; an error instead of the answer
	frameRefusal // the error of a request that has no answer
	frameGrant
	frameDenial // the error of a frameLock
	framePost

	firstToOrigin = frameAnswer
)

// FirstFreeOp and the next few are left to the caller of [Module.Send].
const FirstFreeOp uint8 = 128

// overhead is the credit that a request costs beyond the bytes it accumulates.
const overhead = 256

// A target keeps a few datatypes for each origin, in slots.
const (
	byteSlot  = iota // always datatype.Byte
	largeSlot        // the only one for a description longer than smallType
	firstSmallSlot
	slots = 16

	smallType = 4 << 10
)

// operators numbers the predefined operators. It never changes.
var operators = [...]*op.Op{
	op.Sum, op.Replace, op.NoOp, op.Prod, op.Min, op.Max,
	op.LAnd, op.LOr, op.LXor, op.BAnd, op.BOr, op.BXor, op.MinLoc, op.MaxLoc,
}

func accessHeader(frame uint8, at osc.Target, slot, operator int) btl.Header {
	return btl.Header{
		Op: frame, Flags: uint16(slot | operator<<8),
		ID: uint32(at.Offset), Aux: uint32(at.Offset >> 32),
		Tag: int32(at.Count), Dest: int32(at.Count >> 32),
	}
}

// andFlush, in the Flags of an access, stands for a frameFlush that follows it.
const andFlush = 0x80

func slotOf(h *btl.Header) int     { return int(h.Flags & (andFlush - 1)) }
func operatorOf(h *btl.Header) int { return int(h.Flags >> 8) }
func offsetOf(h *btl.Header) int   { return int(h.Aux)<<32 | int(h.ID) }
func countOf(h *btl.Header) int    { return int(h.Dest)<<32 | int(uint32(h.Tag)) }

// piece returns the n bytes of d that a frame is about, if d has them all.
func piece(d datatype.Data, h *btl.Header, n int) (datatype.Data, bool) {
	if h.Arg > uint64(d.Len()) || n > d.Len()-int(h.Arg) {
		return datatype.Data{}, false
	}
	return d.Slice(int(h.Arg), int(h.Arg)+n), true
}

// store unpacks a payload, unless Place has had it put there already.
func store(d datatype.Data, payload []byte) {
	if memory, contiguous := d.Contiguous(); len(payload) > 0 && (!contiguous || &memory[0] != &payload[0]) {
		d.Unpack(payload)
	}
}

// message is a frame that needs no answer, on its way out.
type message struct {
	btl.Transfer
	service   *Service
	buffer    []byte
	chargedTo *origin // who is charged for it, if anybody
	cost      int
}

func (m *Module) message(h btl.Header) *message {
	msg := m.messages.get()
	msg.Header, msg.Owner, msg.service, msg.chargedTo, msg.cost = m.stamp(h), msg, m.Service, nil, overhead
	return msg
}

func (m *Module) stamp(h btl.Header) btl.Header {
	h.Kind, h.Context, h.Source = btl.KindOSC, m.context, int32(m.rank)
	return h
}

// fill gives the message a payload of n bytes of its own.
func (msg *message) fill(n int) []byte {
	if n > cap(msg.buffer) {
		msg.buffer = make([]byte, n)
	}
	msg.Data = datatype.Bytes(msg.buffer[:n])
	return msg.buffer[:n]
}

// Sent implements btl.Sender. If the peer is lost, so is the frame.
func (msg *message) Sent(*btl.Transfer, error) {
	if msg.chargedTo != nil {
		msg.chargedTo.held -= msg.cost
		msg.chargedTo = nil
	}
	msg.Data = datatype.Data{} // or the pool would keep a freed window's memory
	msg.service.messages.put(msg)
}

// errorMessage returns a frame with the class of err in Tag, and as much of its
// text as any link takes in one piece.
func (m *Module) errorMessage(frame uint8, err error) *message {
	class := mpierr.ClassOf(err)
	msg := m.message(btl.Header{Op: frame, Tag: int32(class)})
	text := strings.Replace(err.Error(), class.Error()+": ", "", 1)
	copy(msg.fill(min(len(text), btl.MinFrame)), text)
	return msg
}

func errorOf(h *btl.Header, payload []byte) error {
	return mpierr.New(mpierr.Class(h.Tag), "%s", payload[:min(len(payload), btl.MinFrame)])
}

// pool keeps some values for reuse.
type pool[T any] struct{ spare []*T }

func (p *pool[T]) get() *T {
	last := len(p.spare) - 1
	if last < 0 {
		return new(T)
	}
	v := p.spare[last]
	p.spare = p.spare[:last]
	return v
}

func (p *pool[T]) put(v *T) {
	const keep = 128
	if len(p.spare) < keep {
		p.spare = append(p.spare, v)
	}
}
