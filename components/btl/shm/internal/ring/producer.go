package ring

import (
	"encoding/binary"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
)

// Signals is how a Producer tells its owner of the rare cases.
type Signals interface {
	// Full says that there is no room for a frame. If it returns true the
	// producer tries again, which is how one that has no ring yet gets it.
	Full() bool

	// Evicted says that the consumer has stopped polling, and must be told of the new frame.
	Evicted()
}

// Producer is the writing side of a ring. Until Attach it is always full.
type Producer struct {
	end
	consumed uint32 // the consumer's count, as it was last read

	// Frames that are sent with no tick of the owner's clock between them are a burst.
	lastTick uint32
	clock    *uint32

	signals Signals
	reverse *Consumer // may be nil
	tuning  Tuning
	sender  int
	at      cursor
	warmUp  int    // blocks to go until rotation starts
	mapped  []bool // by block: this process has its pages
}

// NewProducer returns a Producer with no ring. The clock should tick whenever
// the owner looks for frames that come the other way.
func NewProducer(signals Signals, clock *uint32, tuning Tuning) Producer {
	return Producer{signals: signals, clock: clock, tuning: tuning}
}

// Attach gives p the ring in mem, which starts out zeroed, as the given sender to an inbox.
func (p *Producer) Attach(mem []byte, inbox *Inbox, sender int) {
	p.end, p.sender = newEnd(mem, inbox, sender), sender
	p.at.block, p.mapped = uint32(p.home()), make([]bool, inbox.Blocks)
	prefault(mem) // a few frames touch all its pages
	if p.tuning.WarmUp {
		p.warmUp = warmUpLaps * inbox.Blocks
	}
}

// Face names the ring that comes the other way.
func (p *Producer) Face(reverse *Consumer) { p.reverse = reverse }

// Detach takes the ring away again.
func (p *Producer) Detach() { *p = NewProducer(p.signals, p.clock, p.tuning) }

// Send adds a frame if there is room. The payload must fit a block.
func (p *Producer) Send(h *btl.Header, payload datatype.Data) bool {
	short, contiguous := payload.Contiguous()
	if !contiguous || len(short) > 2*word || len(short) < word && len(short) > 0 || p.lacksCell() {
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
	if p.lastTick == *p.clock || p.flags.evicted.Load() {
		p.followUp()
	} else {
		p.lastTick = *p.clock
	}
	return true
}

const word = 8

func (p *Producer) lacksCell() bool { return p.frames-p.consumed >= uint32(len(p.cells)) }

func (p *Producer) sendAny(h *btl.Header, payload datatype.Data) bool {
	n := uint32(payload.Len())
	space := p.reserve(n)
	for space == nil {
		if !p.signals.Full() {
			return false
		}
		space = p.reserve(n)
	}
	if p.reverse != nil && p.tuning.Prefetch { // in an exchange, that frame can cross while this one waits for its lines
		prefetchForRead(p.reverse.next)
		p.reverse.nextSend = p.cellOf(p.frames + 1)
	}
	p.tuning.Writer.Pack(space, payload)
	c := p.cell()
	c.length, c.header = n, *h
	p.frames++
	c.mark.Store(p.frames)
	p.followUp()
	if n > inlineBytes && n < mediumBytes && p.tuning.Prefetch {
		p.expectAnother(n)
	}
	return true
}

// reserve returns where the next frame's payload goes, or nil if there is no room.
func (p *Producer) reserve(n uint32) []byte {
	if p.cells == nil {
		return nil
	}
	if p.lacksCell() {
		if p.consumed = p.count.Load(); p.lacksCell() {
			return nil
		}
	}
	if n <= inlineBytes {
		return p.cell().inline[:]
	}
	return p.allocate(n)
}

// followUp comes after a frame's mark.
//
// Storing a mark waits for its line, so a burst asks for lines in advance. A
// single message does not: that would take the line that the consumer polls next.
func (p *Producer) followUp() {
	if p.lastTick == *p.clock && p.tuning.Prefetch {
		prefetchForWrite(p.cellOf(p.frames + writeAhead))
	}
	p.lastTick = *p.clock
	if evicted := &p.flags.evicted; evicted.Load() && evicted.Swap(false) {
		p.signals.Evicted()
	}
}
