// Package owner is the part of package btl that only a session may use, and that
// is therefore not exported there. Package routing is the way to call it.
//
// Package btl imports this one, so its types appear here as type parameters.
package owner

import (
	"iter"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/registry"
)

// Open makes a router, and opens the BTLs of a stack in it.
type Open[Component framework.Component, Router any] func(*registry.Stack[Component], framework.Host, Addresses) (*Router, Controls, error)

// Lent is the Open of package btl, which sets it once as it is initialized.
var Lent any

// Addresses holds what the BTLs of each process have published, by their names.
type Addresses interface {
	Publish(own map[string][]byte) error
	Lookup(peer int) (map[string][]byte, error)
}

// Controls steer a router's life, and inspect it. They need the session's lock.
type Controls interface {
	// AddFirstProcs makes the first call of each BTL's AddProcs. Every rank must
	// have opened its router before, and none may send until all have returned.
	AddFirstProcs()

	// EnableRecovery says that the job means to outlive a rank, so that what a PML
	// has sent must outlive its sender. All ranks call it or none, before AddFirstProcs.
	EnableRecovery()

	// Screen has Lose only tell f, which must send nothing before it returns. A
	// peer is then given up in the poll after a call of drop, whose error is that
	// of the operations that need the peer.
	Screen(f func(peer int, cause error)) (drop func(peer int, err error))

	// Choice returns the name of the BTL that serves a peer, if any, and the
	// reasons why those of higher priority do not, each as "name: reason".
	Choice(peer int) (name string, refusals []string)

	// Watches reports whether a peer's endpoint is a Sentinel that watches.
	Watches(peer int) bool

	// Traffic yields the name and the counters of each open BTL.
	Traffic() iter.Seq2[string, Traffic]

	// Flows returns the state of the traffic with each peer, but for that of durable BTLs.
	Flows() []Flow

	// Abandon says that this process will close without having finalized.
	Abandon()

	// Close closes the BTLs. Transfers that are still queued never end.
	Close() error
}

// Flow is one end's view of the traffic with a peer. Frames are on their way for
// as long as Sent is greater than Arrived is at the other end.
type Flow struct {
	Peer          int
	BTL           string // that sends to the peer, if any
	Sent, Arrived uint64
	Silent        bool // in the judgement of the BTL
}

// Traffic counts the frames that one BTL has carried, and their payload.
type Traffic struct {
	FramesSent, BytesSent         uint64
	FramesReceived, BytesReceived uint64
	Queued                        int // transfers that wait for room now
}
