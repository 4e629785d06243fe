package ring

// Where a payload goes in the data area is the producer's choice alone. A long
// one follows the last. For a medium one, the wait for its cache lines is most
// of the cost, so it gets lines that were asked for after the last.
const (
	mediumBytes = 4 << 10

	// At least gapBytes lie between medium payloads, and the gaps are irregular, or the
	// consumer's prefetcher would take the lines of the next as it reads the last.
	gapBytes = 512

	// A payload is much quicker in lines that have left the consumer's own cache, but the first
	// touch of a page costs far more. So a ring keeps to its front for as long as it takes to
	// lose what those touches would cost: this many bursts of long payloads, or medium payloads.
	thriftyBursts   = 1 << 10
	thriftyPayloads = 8 << 10
)

// reserve returns where the next frame's payload goes, or nil if there is no room.
func (p *Producer) reserve(n uint32) []byte {
	if p.cells == nil {
		return nil
	}
	if n <= inlineBytes {
		if !p.fits(p.bytes) {
			return nil
		}
		return p.cell().inline[:]
	}
	if n >= mediumBytes && p.bursts < thriftyBursts && p.lastTick != *p.clock {
		p.bursts++
		p.rewindIfDrained()
	}
	start := p.place(p.bytes+p.skip, n)
	if n >= mediumBytes || !p.fits(start+n) {
		if start = p.place(p.bytes, n); !p.fits(start + n) {
			return nil
		}
	}
	p.cell().setStart(start)
	p.bytes, p.skip = start+n, 0
	return p.data[p.offset(start):]
}

// place returns the first position from start on that begins a cache line, and where n bytes do not wrap.
func (p *Producer) place(start, n uint32) uint32 {
	if start = (start + lineSize - 1) &^ (lineSize - 1); p.offset(start)+n > uint32(len(p.data)) {
		return p.nextLap(start)
	}
	return start
}

func (p *Producer) nextLap(position uint32) uint32 {
	return position - p.offset(position) + uint32(len(p.data))
}

// fits reports whether there is a free cell, and room up to the given byte position.
func (p *Producer) fits(end uint32) bool {
	if p.knownToFit(end) {
		return true
	}
	p.seeConsumed()
	return p.knownToFit(end)
}

// seeConsumed reads the consumer's position, which knows nothing yet of a rewind.
func (p *Producer) seeConsumed() {
	p.published = p.Consumed()
	theirs := unpack(p.published)
	if p.consumed.frames = theirs.frames; int32(theirs.bytes-p.consumed.bytes) > 0 {
		p.consumed.bytes = theirs.bytes
	}
}

// rewindIfDrained goes back to the front of a data area that is empty. What it skips
// counts as consumed, so that a burst has all the room.
func (p *Producer) rewindIfDrained() {
	if p.seeConsumed(); p.consumed.bytes == p.bytes && p.offset(p.bytes) != 0 {
		p.bytes, p.skip = p.nextLap(p.bytes), 0
		p.consumed.bytes = p.bytes
	}
}

func (p *Producer) knownToFit(end uint32) bool {
	return p.frames-p.consumed.frames < uint32(len(p.cells)) && end-p.consumed.bytes <= uint32(len(p.data))
}

// expectAnother follows a medium payload, and prepares for one like it.
func (p *Producer) expectAnother(n uint32) {
	const goldenRatio = 0x9e3779b9 // the top bits of its multiples look random
	start := p.place(p.bytes+gapBytes+p.frames*goldenRatio>>27*lineSize, n)
	if p.payloads < thriftyPayloads {
		if p.payloads++; p.mayTurnBack(start) {
			start = p.nextLap(start)
		}
	}
	if p.fits(start + n) {
		p.skip = start - p.bytes
		prefetchBytesForWrite(p.data[p.offset(start):][:n])
	}
}

// mayTurnBack reports whether a position is past the front of the ring, with a consumer that keeps up.
func (p *Producer) mayTurnBack(position uint32) bool {
	step := p.publishStep()
	if p.offset(position) < 2*step {
		return false
	}
	p.seeConsumed()
	return p.bytes-p.consumed.bytes <= step
}
