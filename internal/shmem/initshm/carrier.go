package initshm

import "github.com/ompi-go/ompi-go/framework/node"

// Carrier makes files and takes them, and the doorbell, to the other
// processes of a node. It is called with the instance's lock held.
type Carrier interface {
	// Usable returns why there can be no shared memory here, or nil.
	Usable() error

	// InHeap reports whether its files lie in Go's heap.
	InHeap() bool

	// Listen makes this process reachable by those that know the node's name.
	Listen(nodeName string, rank int, inbox Inbox) error

	// Create makes a file.
	Create(size int) (File, error)

	// Send gives each of the peers the offer. The caller still has to close its own file.
	Send(o Offer, peers []int)

	// Ring wakes a peer.
	Ring(peer int)

	// Watch sees to it that each side hears when the other is gone.
	Watch(peer int)

	// Close ends the carrier. Its peers hear that this process is gone.
	Close()
}

// Inbox takes what a Carrier brings, on any goroutine.
type Inbox interface {
	// Offered takes over the offer's file.
	Offered(from int, o Offer)
	Rung()
	Gone(peer int, cause error)
}

// maxName is the length of the longest name in an Offer.
const maxName = 256

// Offer is a file for other processes, or the reason why there is none.
type Offer struct {
	Name   string
	Parted bool // it is mapped a part at a time
	File   File
	Err    error
}

// File is zeroed shared memory, before it is mapped.
type File interface {
	Size() int

	// Map returns a view of a part that starts on a page. Two parts are the same, or apart.
	Map(offset, size int) (node.Segment, error)

	// Close leaves the views as they are.
	Close()
}
