package initshm

import (
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/internal/overlay"
)

// Carrier makes segments and takes them, and the doorbell, to the other
// processes of a node. It is called with the session's lock held.
type Carrier interface {
	// Usable returns why there can be no shared memory here, or nil.
	Usable() error

	// Listen makes this process reachable by those that know the node's name.
	Listen(nodeName string, rank int, inbox Inbox) error

	// Offer makes a segment and sends it to the peers, or else the reason why it could not.
	Offer(name string, size int, peers []int) (node.Segment, error)

	// Ring wakes a peer.
	Ring(peer int)

	// Watch sees to it that each side hears when the other is gone.
	Watch(peer int)

	// Close ends the carrier. Its peers hear that this process is gone.
	Close()
}

// Inbox takes what a Carrier brings, on any goroutine.
type Inbox interface {
	Offered(from int, name string, s node.Segment, err error)
	Rung()
	Gone(peer int, cause error)
}

// Heap is a segment for ranks that share an address space.
type Heap []byte

// NewHeap returns a zeroed Heap.
func NewHeap(size int) Heap { return overlay.Aligned(size) }

// Bytes returns the memory.
func (h Heap) Bytes() []byte { return h }

// Release leaves the memory to the garbage collector.
func (Heap) Release() {}

// Retire leaves the memory to the garbage collector.
func (Heap) Retire() {}
