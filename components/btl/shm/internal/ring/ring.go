// Package ring is a lock-free queue of frames in shared memory, from one
// producer to one consumer.
//
// Each frame takes a cell, which holds its ready mark, its header and a short
// payload, so that a small message crosses between processors as one cache
// line. Longer payloads follow each other through a separate data area, where
// they can never be mistaken for a mark.
//
// Ordering rules:
//   - The producer writes a frame and then stores its mark, which is the frame's
//     number. The consumer reads nothing of a frame before it has loaded that mark.
//   - The consumer stores its position after it is done with the frames before
//     it. The producer reuses nothing before it has loaded that position.
//   - A side that stops looking sets its flag and then looks once more. The other
//     side loads that flag after each store. All are sequentially consistent, so
//     one of the two sees the other.
package ring

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/overlay"
)

const (
	cellSize    = 128
	inlineBytes = cellSize - 8 - btl.HeaderSize
	controlSize = 4096
	lineSize    = 64

	// In a burst, each side asks for the line of the cell that is so many frames ahead.
	writeAhead, readAhead = 4, 2
)

// The bounds of the data area, whose size is a power of two.
const (
	MinCapacity = 16 << 10
	MaxCapacity = 1 << 30
)

type cell struct {
	mark   atomic.Uint32
	length uint32
	header btl.Header
	inline [inlineBytes]byte // a longer payload leaves its byte position here
}

func (c *cell) start() uint32         { return binary.LittleEndian.Uint32(c.inline[:]) }
func (c *cell) setStart(start uint32) { binary.LittleEndian.PutUint32(c.inline[:], start) }

type control struct {
	consumed   atomic.Uint64 // a position
	_          [overlay.CacheLine - 8]byte
	unattended atomic.Bool // the consumer is not looking
	_          [overlay.CacheLine - 4]byte
	starved    atomic.Bool // the producer waits for room, and is not looking
}

// position counts frames and bytes of the data area. Both wrap around.
type position struct {
	frames, bytes uint32
}

func (p position) pack() uint64   { return uint64(p.frames)<<32 | uint64(p.bytes) }
func unpack(word uint64) position { return position{uint32(word >> 32), uint32(word)} }

// layout is one side's view of a ring, and that side's position in it.
type layout struct {
	position
	cells   []cell
	data    []byte
	control *control
}

// Size returns how much memory a ring with the given capacity takes.
func Size(capacity int) int { return controlSize + cellsFor(capacity)*cellSize + capacity }

// cellsFor gives a large ring fewer cells for its size, since any traffic soon touches them all.
func cellsFor(capacity int) int { return max(min(capacity>>11, 256), capacity>>13) }

// MaxPayload returns the longest payload for a ring with the given capacity.
func MaxPayload(capacity int) int { return capacity / 4 }

func newLayout(mem []byte) (layout, error) {
	capacity := 1 << max(bits.Len(uint(max(len(mem)-controlSize, 0)))-1, 0)
	if capacity < MinCapacity || capacity > MaxCapacity || Size(capacity) != len(mem) {
		return layout{}, fmt.Errorf("%d bytes are not the size of a ring", len(mem))
	}
	return layout{
		control: overlay.Value[control](mem),
		cells:   overlay.Slice[cell](mem[controlSize:], cellsFor(capacity)),
		data:    mem[len(mem)-capacity:],
	}, nil
}

func (l *layout) cell() *cell { return l.cellOf(l.frames) }

// cellOf visits each cell once in a lap, in an order that no processor's prefetcher
// follows. The consumer's would take the lines that the producer is about to write.
func (l *layout) cellOf(frame uint32) *cell {
	return &l.cells[frame*(2*frame+97)&uint32(len(l.cells)-1)]
}

// offset returns where a byte position lies in the data area.
func (l *layout) offset(position uint32) uint32 { return position & uint32(len(l.data)-1) }

// publishStep is how many bytes a consumer takes before it gives them back.
func (l *layout) publishStep() uint32 { return uint32(min(len(l.data)/16, 8<<10)) }

// takeFlag clears a flag and reports whether it was set.
func takeFlag(flag *atomic.Bool) bool { return flag.Load() && flag.Swap(false) }
