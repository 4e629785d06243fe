package ring

import "sync/atomic"

// A long payload follows the last in its block, if it fits. For a medium one, the wait for
// its cache lines is most of the cost, so it gets lines that were asked for after the last.
const (
	mediumBytes = 4 << 10

	// At least gapBytes lie between medium payloads, and the gaps are irregular, or the
	// consumer's prefetcher would take the lines of the next as it reads the last.
	gapBytes = 512

	// A payload is much quicker in lines that have left the consumer's own cache, which is what
	// buffer rotation is for. But the first touch of a page costs far more. So a producer keeps
	// to the same few blocks until it has lost what those touches would cost: so many laps' worth.
	warmUpLaps = 16

	// mostPrefault keeps a short payload from taking the memory for all of a very large block.
	mostPrefault = 64 << 10
)

// lease names the last frame whose payload is in a block. Nobody gives a block back: it is
// free once the consumer has counted that frame, so a producer that idles holds nothing.
type lease uint64

type leaseLine struct {
	atomic.Uint64
	_ [lineSize - 8]byte
}

func newLease(sender int, frame uint32) lease { return lease(sender+1)<<32 | lease(frame) }

func (l lease) sender() int { return int(l>>32) - 1 }

// ahead reports whether the frame is among those that a ring with this count may hold.
func (l lease) ahead(count uint32, cells int) bool { return uint32(l)-count-1 < uint32(cells) }

// pending reports whether a block with this lease is in use.
func (in *Inbox) pending(l lease) bool {
	return uint(l.sender()) < uint(len(in.counts)) && l.ahead(in.counts[l.sender()].Load(), in.Cells)
}

// cursor is where a producer's next payload goes, if the block's lease is still the one that it has seen.
type cursor struct {
	address
	seen lease
}

// allocate returns room in the pool for the next frame's payload, or nil if there is none.
func (p *Producer) allocate(n uint32) []byte {
	if p.flags.refused.Load() {
		return nil
	}
	own := newLease(p.sender, p.frames+1)
	for int(p.at.offset+n) > p.inbox.BlockSize || !p.inbox.leases[p.at.block].CompareAndSwap(uint64(p.at.seen), uint64(own)) {
		if !p.seekBlock() {
			return nil
		}
	}
	start := p.at.address
	if !p.mapped[start.block] {
		p.mapBlock(start.block)
	}
	p.cell().setAddress(start)
	p.at.offset, p.at.seen = (start.offset+n+lineSize-1)&^(lineSize-1), own
	return p.inbox.bytes(start, n)
}

func (p *Producer) mapBlock(block uint32) {
	p.mapped[block] = true
	prefault(p.inbox.bytes(address{block: block}, uint32(min(p.inbox.BlockSize, mostPrefault))))
}

// seekBlock moves the cursor to a free block, if there is one.
func (p *Producer) seekBlock() bool {
	leases, block := p.inbox.leases, p.home()
	if p.warmUp > 0 {
		p.warmUp--
	} else if p.tuning.Rotation {
		block = int(p.at.block) + 1
	}
	for range leases {
		if block == len(leases) {
			block = 0
		}
		if l := lease(leases[block].Load()); p.free(l) {
			p.at = cursor{address{block: uint32(block)}, l}
			return true
		}
		block++
	}
	return false
}

// free reports whether a block with this lease may be taken. For one of its own, the producer seldom needs the consumer's line.
func (p *Producer) free(l lease) bool {
	if l.sender() != p.sender {
		return !p.inbox.pending(l)
	}
	if l.ahead(p.consumed, len(p.cells)) {
		p.consumed = p.count.Load()
	}
	return !l.ahead(p.consumed, len(p.cells))
}

// home is the block that a producer likes best. The others of the pool start elsewhere.
func (p *Producer) home() int { return p.sender * p.inbox.Blocks / p.inbox.Senders }

// expectAnother follows a medium payload, and prepares for one like it.
func (p *Producer) expectAnother(n uint32) {
	const goldenRatio = 0x9e3779b9 // the top bits of its multiples look random
	if gap := gapBytes + p.frames*goldenRatio>>27*lineSize; int(p.at.offset+gap+n) <= p.inbox.BlockSize {
		p.at.offset += gap
	} else if !p.seekBlock() {
		return
	}
	prefetchBytesForWrite(p.inbox.bytes(p.at.address, n))
}
