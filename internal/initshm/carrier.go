package initshm

import "github.com/ompi-go/ompi-go/framework/node"

// Carrier makes files and takes them, and the doorbell, to the other
// processes of a node. It is called with the session's lock held.
type Carrier interface {
	// Usable returns why there can be no shared memory here, or nil.
	Usable() error

	// Listen makes this process reachable by those that know the node's name.
	Listen(nodeName string, rank int, inbox Inbox) error

	// Offer makes a file and sends it to the peers, or else the reason why it could not.
	Offer(name string, size int, peers []int) (File, error)

	// Ring wakes a peer.
	Ring(peer int)

	// Watch sees to it that each side hears when the other is gone.
	Watch(peer int)

	// Close ends the carrier. Its peers hear that this process is gone.
	Close()
}

// Inbox takes what a Carrier brings, on any goroutine.
type Inbox interface {
	Offered(from int, name string, f File, err error)
	Rung()
	Gone(peer int, cause error)
}

// File is zeroed shared memory, before it is mapped.
type File interface {
	Size() int

	// Map returns a view of a part that starts on a page. Two parts are the same, or apart.
	Map(offset, size int) (node.Segment, error)

	// Close leaves the views as they are.
	Close()
}
