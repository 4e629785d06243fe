package collective

import (
	"github.com/ompi-go/ompi-go/framework/overlay"
	"github.com/ompi-go/ompi-go/framework/sizeclass"
)

const (
	// scratchKept bounds the bytes that are kept for reuse.
	scratchKept = 128 << 20

	smallestScratch = 256
)

// Scratch lends n aligned bytes with no defined contents.
func (rt *Runtime) Scratch(n int) []byte {
	if n > scratchKept {
		return overlay.Aligned(n)
	}
	size := max(n, smallestScratch)
	if b, ok := rt.scratch.Get(size); ok {
		return b[:n]
	}
	return overlay.Aligned(sizeclass.Round(size))[:n]
}

// Recycle takes back what Scratch lent.
func (rt *Runtime) Recycle(b []byte) {
	if cap(b) > 0 {
		rt.scratch.Put(b, cap(b))
	}
}
