package shm

import (
	"sync/atomic"
	"unsafe"

	"github.com/ompi-go/ompi-go/framework/overlay"
)

const (
	// Data of up to shortData bytes follows its header at once, so that the two
	// cross between processors together. Longer data starts on a line of its own.
	headerSize = int(unsafe.Sizeof(header{}))
	shortData  = overlay.CacheLine - headerSize

	// A line that a reader still holds in its core's own cache takes twice as long to write
	// again. So data of roamingData bytes or more takes a new place at each use of its slot,
	// and comes back after roamingRange bytes in all. The first touch of a page costs
	// far more, which is why that starts only after thriftyUses.
	roamingData  = 4 << 10
	roamingRange = 2 << 20
	thriftyUses  = 256
)

// header starts a slot.
type header struct {
	stamp atomic.Uint64 // the round, or the chunk, that the slot holds
	signature
}

// slot is a header, and room for data.
type slot struct {
	*header
	mem     []byte
	roaming int // its share of roamingRange
}

// slotStride returns the size of each of n slots that hold the given number of bytes.
func slotStride(n, bytes int) int { return overlay.CacheLine + max(bytes, roamingShare(n)) }

func roamingShare(n int) int { return roamingRange / n &^ (overlay.CacheLine - 1) }

func slotsIn(mem []byte, n, bytes int) (slots []slot, rest []byte) {
	slots, stride := make([]slot, n), slotStride(n, bytes)
	for i := range slots {
		own := mem[i*stride:][:stride:stride]
		slots[i] = slot{overlay.Value[header](own), own, roamingShare(n)}
	}
	return slots, mem[n*stride:]
}

// data returns the room for n bytes, when the slot has had so many uses.
func (s *slot) data(n int, uses uint64) []byte {
	if n <= shortData {
		return s.mem[headerSize:][:n]
	}
	start := overlay.CacheLine
	if n >= roamingData && n < s.roaming && uses >= thriftyUses {
		step := ceilDiv(n, overlay.CacheLine) * overlay.CacheLine
		start += int(uses%uint64(s.roaming/step)) * step
	}
	return s.mem[start:][:n]
}
