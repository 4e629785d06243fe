package shm

import (
	"sync/atomic"

	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/overlay"
)

// depth is how many calls a member that only writes may be ahead of the slowest.
const depth = 32

// tick is a moment that all members count alike: a call in its upper half, and a round of it in
// the lower. Ticks wrap around, and none that is compared is more than a few calls old.
type tick uint64

// The last rounds of a call stand for how a member has ended it.
const (
	finished tick = 1<<32 - 3 + iota // it has written, or read, all that it will
	stopped                          // it has given up, because of another member
	failed                           // it has given up, by its own fault

	oneCall tick = 1 << 32
)

func (t tick) reached(other tick) bool { return int64(t-other) >= 0 }

// signature is what the members of a call must agree on.
type signature struct {
	bytes  int   // of a v form: of the writer's own block, or of a lane
	stride int32 // the size of each round's piece
	op     coll.Op
	root   uint8
}

// cell is where a member tells of one call.
type cell struct {
	stamp atomic.Uint64 // the tick of its latest piece
	signature
	place     int32 // of its first piece in the member's ring, or inCell
	byAddress bool  // that piece holds the addresses of its blocks
	_         [3]byte

	// Short data follows at once, so that it crosses between processors with the stamp.
	short [shortData]byte
}

const (
	shortData = overlay.CacheLine - 32
	inCell    = -1
)

type cursor struct {
	done atomic.Uint64 // the tick of the latest round that the member has read
	_    [overlay.CacheLine - 8]byte
}

// board is a member's view of the segment. Each member has a cell for each of the last calls,
// a ring for the pieces that do not fit a cell, and a cursor. Only it writes those.
//
// Ordering rule: a member fills its piece, and in the first round its cell, and then stores the
// stamp; the others load the stamp and then read. Each stores its cursor when it has read a round,
// and a member reuses a cell or a part of its ring only after it has seen that all cursors have
// passed the tick of the old contents. A stamp of one call vouches for the cursor of the call
// before. One that waits for cursors raises starved and then loads them again; a member loads
// starved after it stores its cursor. So one of the two sees the other.
type board struct {
	rank, size int

	now     tick   // round 0 of the current call
	current []cell // each member's, for that call
	cleared tick   // all cursors are known to have reached it

	cells       []cell
	cursors     []cursor
	starved     *atomic.Int32
	directories []lane // for teams whose directories do not fit a cell
	rings       []byte
	ring        ring
}

// spilledLanes returns how many lanes lie outside the cells.
func spilledLanes(members int) int {
	if members*overlay.SizeOf[lane]() <= shortData {
		return 0
	}
	return depth * members * members
}

func boardSize(members int) int {
	return (1+members+depth*members)*overlay.CacheLine + members*ringSize(members) + spilledLanes(members)*overlay.SizeOf[lane]()
}

func (b *board) layOut(mem []byte, rotates bool) {
	take := func(n int) (part []byte) {
		part, mem = mem[:n], mem[n:]
		return part
	}
	b.starved = overlay.Value[atomic.Int32](take(overlay.CacheLine))
	b.cursors = overlay.Slice[cursor](take(b.size*overlay.CacheLine), b.size)
	b.cells = overlay.Slice[cell](take(depth*b.size*overlay.CacheLine), depth*b.size)
	b.rings = take(b.size * ringSize(b.size))
	if n := spilledLanes(b.size); n > 0 {
		b.directories = overlay.Slice[lane](mem, n)
	}
	b.ring = ring{size: ringSize(b.size), rotates: rotates, leases: new([maxLeases]lease)}
	b.cleared = finished
}

func (b *board) turn() int { return int(b.now / oneCall % depth) }

// cellIsFree is the tick after which the next call's cell can be written.
func (b *board) cellIsFree() tick { return b.now - (depth-1)*oneCall + finished }

func (b *board) nextCall() {
	b.now += oneCall
	b.current = b.cells[b.turn()*b.size:][:b.size]
}

// clears reports whether all the others have read a round.
func (b *board) clears(t tick) bool { return b.cleared.reached(t) || b.readCursors(t) }

func (b *board) readCursors(t tick) bool {
	least := b.now + finished
	for member := range b.cursors {
		if member == b.rank {
			continue
		}
		done := tick(b.cursors[member].done.Load())
		if !done.reached(t) {
			return false
		}
		if !done.reached(least) {
			least = done
		}
	}
	b.clear(least)
	return true
}

func (b *board) clear(t tick) {
	if t.reached(b.cleared) {
		b.cleared = t
		b.ring.expire(t)
	}
}

// piece returns what a member has posted for a round of the current call.
func (b *board) piece(member, round int) []byte {
	c := &b.current[member]
	if c.place == inCell {
		return c.short[:]
	}
	return b.inRing(member, b.ring.placeOf(int(c.place), int(c.stride), round), int(c.stride))
}

func (b *board) inRing(member, place, n int) []byte { return b.rings[member*b.ring.size+place:][:n] }

// lane tells a reader of its block in a v form: the size, and its offset in each piece.
type lane uint64

const offsetBits = 19

func newLane(bytes, offset int) lane { return lane(bytes<<offsetBits | offset) }
func (l lane) bytes() int            { return int(l >> offsetBits) }
func (l lane) offset() int           { return int(l % (1 << offsetBits)) }

// directory returns a member's lanes for the current call, one for each reader.
func (b *board) directory(member int) []lane {
	if b.directories == nil {
		return overlay.Slice[lane](b.current[member].short[:], b.size)
	}
	return b.directories[(b.turn()*b.size+member)*b.size:][:b.size]
}
