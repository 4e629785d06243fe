package ring

import (
	"encoding/binary"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/ntcopy"
)

// Signals is how a Producer tells its owner of the rare cases.
type Signals interface {
	// Full says that there is no room for a frame. If it returns true the
	// producer tries again, which is how one that has no ring yet gets it.
	Full() bool

	// Knock says that the consumer has stopped looking, and must be told of the new frame.
	Knock()
}

// Producer is the writing side of a ring. Until Attach it is always full.
type Producer struct {
	layout
	consumed position // what is before it may be used again
	skip     uint32   // from the end of the last payload to the lines that are ready for the next
	signals  Signals
	reverse  *Consumer // may be nil
	writer   ntcopy.Writer

	// Frames that are sent with no tick of the owner's clock between them are a burst.
	clock    *uint32
	lastTick uint32
	bursts   uint32 // of long payloads, up to thriftyBursts
	payloads uint32 // medium ones, up to thriftyPayloads

	published uint64 // the consumer's position, as it was last read
}

// NewProducer returns a Producer with no ring. The clock should tick whenever
// the owner looks for frames that come the other way.
func NewProducer(signals Signals, clock *uint32) Producer {
	return Producer{signals: signals, clock: clock}
}

// Attach gives p the ring in mem, which starts out zeroed.
func (p *Producer) Attach(mem []byte) (err error) {
	p.layout, err = newLayout(mem)
	return err
}

// Face names the ring that comes the other way.
func (p *Producer) Face(reverse *Consumer) { p.reverse = reverse }

// Detach takes the ring away again.
func (p *Producer) Detach() { *p = NewProducer(p.signals, p.clock) }

// Send adds a frame if there is room. The payload must not exceed MaxPayload.
func (p *Producer) Send(h *btl.Header, payload datatype.Data) bool {
	short, contiguous := payload.Contiguous()
	if !contiguous || len(short) > 2*word || len(short) < word && len(short) > 0 || p.frames-p.consumed.frames >= uint32(len(p.cells)) {
		return p.sendAny(h, payload)
	}
	// Up to two words share the line of the mark, and are not worth a call of memmove.
	c := p.cell()
	if len(short) >= word {
		le, last := binary.LittleEndian, len(short)-word
		le.PutUint64(c.inline[:], le.Uint64(short))
		le.PutUint64(c.inline[last:], le.Uint64(short[last:]))
	}
	c.length, c.header = uint32(len(short)), *h
	p.frames++
	c.mark.Store(p.frames)
	if p.lastTick == *p.clock || p.control.unattended.Load() {
		p.followUp()
	} else {
		p.lastTick = *p.clock
	}
	return true
}

const word = 8

func (p *Producer) sendAny(h *btl.Header, payload datatype.Data) bool {
	n := uint32(payload.Len())
	space := p.reserve(n)
	for space == nil {
		if !p.signals.Full() {
			return false
		}
		space = p.reserve(n)
	}
	if p.reverse != nil { // in an exchange, that frame can cross while this one waits for its lines
		prefetchForRead(p.reverse.next)
		p.reverse.asker = p.cellOf(p.frames + 1)
	}
	p.writer.Pack(space, payload)
	c := p.cell()
	c.length, c.header = n, *h
	p.frames++
	c.mark.Store(p.frames)
	p.followUp()
	if n > inlineBytes && n < mediumBytes {
		p.expectAnother(n)
	}
	return true
}

// followUp comes after a frame's mark.
//
// Storing a mark waits for its line, so a burst asks for lines in advance. A
// single message does not: that would take the line that the consumer polls next.
func (p *Producer) followUp() {
	if p.lastTick == *p.clock {
		prefetchForWrite(p.cellOf(p.frames + writeAhead))
	}
	p.lastTick = *p.clock
	if takeFlag(&p.control.unattended) {
		p.signals.Knock()
	}
}

// Consumed returns a number that changes when the consumer makes room.
func (p *Producer) Consumed() uint64 { return p.control.consumed.Load() }

// LastConsumed returns what Consumed was when the ring was last found full.
func (p *Producer) LastConsumed() uint64 { return p.published }

// Starve asks to be told when the consumer makes room. Look at Consumed after it.
func (p *Producer) Starve() { p.control.starved.Store(true) }
