// Package ring is a lock-free queue of frames in shared memory, from one
// producer to one consumer.
//
// Each frame takes a cell, which holds its ready mark, its header and a short
// payload, so that a small message crosses between processors as one cache
// line. A longer payload lies in the pool of the consumer's [Inbox], which all
// its producers share. So a pair has little memory of its own, a busy one can
// use the whole pool, and the cells alone give the order of the frames.
//
// Ordering rules:
//   - The producer writes a frame and then stores its mark, which is the frame's
//     number. The consumer reads nothing of a frame before it has loaded that mark.
//   - The consumer stores its count of frames after it is done with them. No
//     producer reuses a cell or a block before it has loaded that count.
//   - Before each payload, the producer swaps the frame's number into the lease
//     of the block. Another may take the block once that frame is counted.
//   - A side that stops looking sets its flag and then looks once more. The other
//     side loads that flag after its stores. All are sequentially consistent, so
//     one of the two sees the other.
package ring

import (
	"encoding/binary"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/ntcopy"
	"github.com/ompi-go/ompi-go/framework/overlay"
)

const (
	cellSize    = 128
	inlineBytes = cellSize - 8 - btl.HeaderSize
	lineSize    = 64

	// In a burst, each side asks for the line of the cell that is so many frames ahead.
	writeAhead, readAhead = 4, 2
)

// Tuning turns on the heuristics for caches. The two sides of a ring need not agree on it.
type Tuning struct {
	Prefetch bool // ask for the lines of the next frame in advance
	Rotation bool // go through the whole pool before using a block again
	WarmUp   bool // but only once the ring has proved busy
	Writer   ntcopy.Writer
}

type cell struct {
	mark   atomic.Uint32
	length uint32
	header btl.Header
	inline [inlineBytes]byte // a longer payload leaves its address here
}

// address is a place in a pool.
type address struct{ block, offset uint32 }

func (c *cell) address() address {
	return address{binary.LittleEndian.Uint32(c.inline[:]), binary.LittleEndian.Uint32(c.inline[4:])}
}

func (c *cell) setAddress(a address) {
	binary.LittleEndian.PutUint64(c.inline[:], uint64(a.offset)<<32|uint64(a.block))
}

// end is one side's view of a ring.
type end struct {
	cells  []cell
	frames uint32 // that have passed this end; it wraps around
	flags  *flags
	count  *atomic.Uint32 // of the frames that the consumer is done with
	inbox  *Inbox
}

func newEnd(mem []byte, inbox *Inbox, sender int) end {
	return end{cells: overlay.Slice[cell](mem, inbox.Cells), flags: &inbox.flags[sender], count: &inbox.counts[sender], inbox: inbox}
}

func (e *end) cell() *cell { return e.cellOf(e.frames) }

// cellOf visits each cell once in a lap, in an order that no processor's prefetcher
// follows. The consumer's would take the lines that the producer is about to write.
func (e *end) cellOf(frame uint32) *cell {
	return &e.cells[frame*(2*frame+97)&uint32(len(e.cells)-1)]
}
