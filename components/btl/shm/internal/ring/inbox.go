package ring

import (
	"math/bits"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/framework/overlay"
)

// Geometry is the shape of a node's rings and inboxes, on which all its processes must agree.
type Geometry struct {
	Senders   int // they are numbered from 0
	Cells     int // of a ring; a power of two
	Blocks    int // of a pool
	BlockSize int // the longest payload; a multiple of a cache line
}

// RingSize returns how much memory a ring takes.
func (g Geometry) RingSize() int { return g.Cells * cellSize }

// InboxSize returns how much memory an inbox takes.
func (g Geometry) InboxSize() int {
	return g.Blocks*(g.BlockSize+lineSize) + 2*padded(8*g.words()) + padded(8*g.Senders) + padded(4*g.Senders)
}

func (g Geometry) words() int { return (g.Senders + 63) / 64 }

func padded(size int) int { return (size + overlay.CacheLine - 1) &^ (overlay.CacheLine - 1) }

// Inbox is a view of what the rings to one consumer have in common.
type Inbox struct {
	Ready   Bits // the senders whose rings have a frame, and may not be in the poll set
	Starved Bits // those that wait for a cell or a block
	Geometry

	flags  []flags // by sender
	counts []atomic.Uint32
	leases []leaseLine // by block
	pool   []byte
}

type flags struct {
	evicted atomic.Bool // the consumer is not polling the ring
	refused atomic.Bool // and never will again
}

// NewInbox returns the inbox in mem, which starts out zeroed.
func NewInbox(mem []byte, g Geometry) *Inbox {
	in := &Inbox{Geometry: g, pool: mem[:g.Blocks*g.BlockSize]}
	mem = mem[len(in.pool):]
	in.Ready, in.Starved = carve[atomic.Uint64](&mem, g.words()), carve[atomic.Uint64](&mem, g.words())
	in.flags, in.counts = carve[flags](&mem, g.Senders), carve[atomic.Uint32](&mem, g.Senders)
	in.leases = overlay.Slice[leaseLine](mem, g.Blocks)
	return in
}

// carve takes n values, on cache lines of their own, from the front of mem.
func carve[T any](mem *[]byte, n int) []T {
	values := overlay.Slice[T](*mem, n)
	*mem = (*mem)[padded(n*overlay.SizeOf[T]()):]
	return values
}

// Refuse keeps a sender from taking any more of the pool. If it is in the middle of a
// payload, that block is lost: a sender that has been given up may still be writing.
func (in *Inbox) Refuse(sender int) { in.flags[sender].refused.Store(true) }

// Exhausted reports whether every block has been lost so. The rings of all refused senders must be drained.
func (in *Inbox) Exhausted() bool {
	for i := range in.leases {
		if l := lease(in.leases[i].Load()); !in.pending(l) || !in.flags[l.sender()].refused.Load() {
			return false
		}
	}
	return true
}

func (in *Inbox) bytes(at address, n uint32) []byte {
	return in.pool[int(at.block)*in.BlockSize+int(at.offset):][:n]
}

// Bits has a bit for each sender. A sender sets its own, and the consumer takes them all.
type Bits []atomic.Uint64

// Set sets a sender's bit.
func (b Bits) Set(sender int) { b[sender/64].Or(1 << (sender % 64)) }

// Has reports whether a sender's bit is set.
func (b Bits) Has(sender int) bool { return b[sender/64].Load()&(1<<(sender%64)) != 0 }

// Any reports whether any bit is set.
func (b Bits) Any() bool {
	for i := range b {
		if b[i].Load() != 0 {
			return true
		}
	}
	return false
}

// Take clears the bits, and calls f for each that was set.
func (b Bits) Take(f func(sender int)) {
	for i := range b {
		if b[i].Load() == 0 {
			continue
		}
		for word := b[i].Swap(0); word != 0; word &= word - 1 {
			f(64*i + bits.TrailingZeros64(word))
		}
	}
}
