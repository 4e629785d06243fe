package shm

import (
	"sync/atomic"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/overlay"
)

const (
	pipeSlots = 16
	pipeChunk = 32 << 10

	// A broadcast of middling size is cut finer than its slots allow, so that the
	// others start to read while the root still writes.
	leastChunks, leastChunk = 4, 4 << 10
)

// pipe is the ring that broadcasts flow through, whoever their root is. A root
// does not wait for the others until it is a whole ring ahead. They take as many
// chunks as it says, so one whose count differs disturbs nobody else.
//
// Ordering rule: the root fills a slot and then stores the chunk's number as its
// stamp; the others load the stamp and then read the slot. Each member stores
// the number of the last chunk that it is done with, and a root fills a slot
// only after loading from all a number that covers the slot's previous chunk.
// A root that must wait sets starved and then loads those numbers again; a member
// loads starved after it stores its number. So one of the two sees the other.
type pipe struct {
	chunk   uint64 // the one that this member is at, counted from 1
	cleared uint64 // all members are known to be done with this one
	ring    []slot
	cursors []cursor
	starved *atomic.Bool // only one root at a time can be waiting
}

type cursor struct {
	done atomic.Uint64
	_    [overlay.CacheLine - 8]byte
}

func pipeSize(members int) int {
	return pipeSlots*slotStride(pipeSlots, pipeChunk) + (1+members)*overlay.CacheLine
}

func (p *pipe) layOut(mem []byte, members int) {
	p.ring, mem = slotsIn(mem, pipeSlots, pipeChunk)
	p.starved, p.cursors = overlay.Value[atomic.Bool](mem), overlay.Slice[cursor](mem[overlay.CacheLine:], members)
}

func (p *pipe) slot() *slot { return &p.ring[p.chunk%pipeSlots] }

func (p *pipe) hasRoom() bool {
	if p.chunk > p.cleared+pipeSlots {
		p.cleared = p.chunk
		for i := range p.cursors {
			p.cleared = min(p.cleared, p.cursors[i].done.Load())
		}
	}
	return p.chunk <= p.cleared+pipeSlots
}

func (p *pipe) hasChunk() bool { return p.slot().stamp.Load() == p.chunk }

type (
	roomMade     team
	chunkArrived team
)

func (r *roomMade) Holds() bool     { return !r.ready || r.hasRoom() || (*team)(r).hopeless() }
func (c *chunkArrived) Holds() bool { return !c.ready || c.hasChunk() || (*team)(c).hopeless() }

func chunkOf(bytes int) int {
	return min(max(bytes/leastChunks&^(leastChunk-1), leastChunk), pipeChunk)
}

func (o *operation) bcast(_, buf datatype.Data) error {
	if int(o.root) == o.rank {
		return o.feed(buf)
	}
	return o.drain(buf)
}

func (o *operation) feed(buf datatype.Data) error {
	t := o.team
	for from, size := 0, chunkOf(o.bytes); ; from += size {
		if t.chunk++; !t.hasRoom() {
			t.starved.Store(true)
			if err := t.wait((*roomMade)(t)); err != nil {
				return err
			}
			t.starved.Store(false)
		}
		s, n := t.slot(), min(size, o.bytes-from)
		t.writer.Pack(s.data(n, t.chunk/pipeSlots), buf.Slice(from, from+n))
		s.signature = o.signature
		s.stamp.Store(t.chunk)
		t.cursors[t.rank].done.Store(t.chunk)
		if t.wakeOthers(); from+n == o.bytes || o.failed {
			return nil
		}
	}
}

func (o *operation) drain(buf datatype.Data) error {
	t := o.team
	for from := 0; ; {
		if t.chunk++; !t.hasChunk() {
			if err := t.wait((*chunkArrived)(t)); err != nil {
				return err
			}
		}
		s := t.slot()
		roots := s.signature
		n := max(min(chunkOf(roots.bytes), roots.bytes-from), 0)
		if !roots.failed {
			buf.Slice(from, from+n).Unpack(s.data(n, t.chunk/pipeSlots))
		}
		if t.cursors[t.rank].done.Store(t.chunk); t.starved.Load() {
			t.wakeOthers() // the root of some later broadcast, which can be anybody
		}
		if from += n; from < roots.bytes && !roots.failed {
			continue
		}
		if roots != o.signature || roots.failed {
			return o.disagreement(int(roots.root), roots)
		}
		return nil
	}
}
