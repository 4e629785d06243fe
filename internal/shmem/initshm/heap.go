package initshm

import (
	"sync"

	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/overlay"
)

// heap is a segment for ranks that share an address space. The garbage collector releases it.
type heap []byte

func (h heap) Bytes() []byte { return h }
func (heap) Release()        {}
func (heap) Retire()         {}

// heapFile makes each part when the first rank maps it.
type heapFile struct {
	size  int
	mu    sync.Mutex
	parts map[int]heap // by offset
}

// NewHeapFile returns a File that all ranks of one address space can use.
func NewHeapFile(size int) File { return &heapFile{size: size, parts: map[int]heap{}} }

func (f *heapFile) Size() int { return f.size }
func (*heapFile) Close()      {}

func (f *heapFile) Map(offset, size int) (node.Segment, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.parts[offset] == nil {
		f.parts[offset] = overlay.Aligned(size)
	}
	return f.parts[offset], nil
}
