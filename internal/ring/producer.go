package ring

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
)

// Producer is the writing side of a ring.
type Producer struct {
	layout
	consumed position // as last seen
}

// NewProducer returns the writing side of the ring in mem, which starts out zeroed.
func NewProducer(mem []byte) (Producer, error) {
	l, err := newLayout(mem)
	return Producer{layout: l}, err
}

// Put adds a frame if there is room. The payload must not exceed MaxPayload.
func (p *Producer) Put(h *btl.Header, payload datatype.Data) bool {
	c, n := p.cell(), uint32(payload.Len())
	space, after := c.inline[:], p.bytes
	if n > inlineBytes {
		var offset uint32
		offset, after = p.place(n)
		space = p.data[offset:]
	}
	if !p.fits(after) {
		if p.consumed = unpack(p.Consumed()); !p.fits(after) {
			return false
		}
	}
	payload.Pack(space)
	c.length, c.header = n, *h
	p.frames++
	p.bytes = after
	c.mark.Store(p.frames)
	return true
}

func (p *Producer) fits(after uint32) bool {
	return p.frames-p.consumed.frames < uint32(len(p.cells)) && after-p.consumed.bytes <= uint32(len(p.data))
}

// Unattended reports, once, that the consumer has stopped looking and must be
// told of new frames. Ask after each Put.
func (p *Producer) Unattended() bool { return takeFlag(&p.control.unattended) }

// Consumed returns a number that changes when the consumer makes room.
func (p *Producer) Consumed() uint64 { return p.control.consumed.Load() }

// LastConsumed returns what Consumed was when Put last refused a frame.
func (p *Producer) LastConsumed() uint64 { return p.consumed.pack() }

// Starve asks to be told when the consumer makes room. Look at Consumed after it.
func (p *Producer) Starve() { p.control.starved.Store(true) }
