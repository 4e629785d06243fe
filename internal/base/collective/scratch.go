package collective

import (
	"math/bits"

	"github.com/ompi-go/ompi-go/framework/overlay"
)

const (
	// scratchKept bounds the bytes that are kept for reuse.
	scratchKept = 128 << 20

	smallestScratch = 256
)

// scratchPool keeps used buffers by their capacity, a power of two.
type scratchPool struct {
	bySize [bits.UintSize][][]byte
	bytes  int
}

// Scratch lends n aligned bytes with no defined contents.
func (rt *Runtime) Scratch(n int) []byte {
	if n > scratchKept {
		return overlay.Aligned(n)
	}
	pool, class := &rt.scratch, bits.Len(uint(max(n, smallestScratch)-1))
	spare := pool.bySize[class]
	last := len(spare) - 1
	if last < 0 {
		return overlay.Aligned(1 << class)[:n]
	}
	b := spare[last]
	spare[last], pool.bySize[class] = nil, spare[:last]
	pool.bytes -= cap(b)
	return b[:n]
}

// Recycle takes back what Scratch lent.
func (rt *Runtime) Recycle(b []byte) {
	if pool := &rt.scratch; cap(b) > 0 && pool.bytes+cap(b) <= scratchKept {
		class := bits.Len(uint(cap(b) - 1))
		pool.bySize[class] = append(pool.bySize[class], b)
		pool.bytes += cap(b)
	}
}
