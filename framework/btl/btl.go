// Package btl is the contract of the byte transfer layer: a BTL moves frames to
// a peer, reliably and in order, and knows nothing of what they mean.
//
// A BTL's life goes like this. Open takes the device and publishes an address.
// When all ranks have published, AddProcs is called once with this process
// alone, or with the whole job if the BTL asked for that; no rank sends before
// every rank has returned from that call. After it, AddProcs is called for a
// peer on first use (or at start, after [Host.RequestEarlyRoutes]), and only if
// no BTL of higher priority reaches that peer.
// Frames go out through the peer's [Endpoint], and come in through
// [Host.Deliver], perhaps from a peer that was never added. DelProcs drops a
// peer that has failed, and Close drops the rest.
//
// A BTL makes progress as a progress.Source that it adds to the host's engine.
// It calls Deliver, Place and Ready only from its Poll, from a function it has
// posted to the engine, or from DelProcs; and it must expect Send, Lend, AddProcs
// and the methods of remote memory to be called from inside them. One that has goroutines of its own
// needs no Source: they hand their work to the engine's Post, as examples/plugins/unix shows.
//
// A BTL implements [Component] and [Endpoint], and calls its [Host]. [Lender],
// [Inlet], [Sentinel] and [Monitor] are optional, and so is remote memory:
// [Registrar], [Offerer], [Remote] and [Atomics]. Package btltest checks the result.
//
// [Router], [Link], [RemoteLink], [Transfer] and [Handler] are the other side, for the
// PML and osc components that use transports. A BTL needs none of them.
package btl

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
)

// Framework makes the factories of BTL components.
var Framework = framework.Framework[Component]{
	Name:             "btl",
	Help:             "Transports that may be used",
	PrioritySynonyms: []string{"exclusivity"},
}

// Component is a transport.
type Component interface {
	// Open readies the transport, or declines with framework.Decline.
	Open(host *Host) error

	// AddProcs returns a Route for each of the peers, in their order. It should
	// be cheap: connections and buffers can wait for the first frame.
	AddProcs(peers []int) []Route

	// DelProcs forgets peers, which need not have been added. It may first
	// deliver what has arrived from them. By its return it has returned their
	// loans, and writes no more to memory that Place gave for them.
	DelProcs(peers []int)

	// Close first gets the frames that it has accepted to their peers, as far
	// as they are alive, and within a bounded time. It calls its host no more.
	framework.Component
}

// Route is the way to a peer, or the reason why the BTL has none.
type Route struct {
	Endpoint Endpoint
	Err      error // if not nil, the BTL with the next priority is asked
	_        struct{}
}

// Endpoint sends frames to one peer.
type Endpoint interface {
	// Limits is asked once.
	Limits() Limits

	// Send takes a frame with a payload of at most Limits.Frame bytes. It keeps
	// neither h nor the payload: it packs them into its own buffers. It never
	// blocks: if it has no room it takes nothing and returns false, and later
	// calls [Host.Ready], or [Host.Lost].
	Send(h *Header, payload datatype.Data) bool
}

// Lender is an Endpoint with a zero-copy send, for large payloads.
type Lender interface {
	// Lend is Send for a payload of at most Limits.Loan bytes, which the BTL may
	// go on reading until it returns the loan. It may do that at once.
	Lend(h *Header, payload []byte, loan Loan) bool
}

// Inlet is an Endpoint from which a receiver can take the peer's frames
// directly, when it waits for nothing else. They skip [Host.Deliver], so the BTL
// counts them with [Host.Count].
type Inlet interface {
	// Peek returns the next frame from the peer in place, or nil. It may spin
	// for a few microseconds if the engine Spins.
	Peek() (*Header, []byte)

	// Pop drops the frame that Peek has just returned.
	Pop()
}

// Sentinel is an Endpoint with a failure detector of its own: its BTL may notice a death
// with nothing to send. Over any other, the instance sends a heartbeat to the peer that it
// watches twice a second, and relies on such a send to end in [Host.Lost].
type Sentinel interface {
	// Watches reports whether, from the first frame on, the peer's death leads
	// to [Host.Lost] by itself.
	Watches() bool
}

// Monitor is an Endpoint that knows of an outage before it gives the peer up. A
// report on a job that hangs then names the link, even if the peer cannot be asked.
type Monitor interface {
	// Silent reports whether the peer has owed an answer for about a second or more.
	Silent() bool
}

// Loan is a payload in a BTL's hands, and its return is the completion of a zero-copy
// send. A BTL that wraps another may implement it.
type Loan interface {
	// Return gives it back, exactly once: sent, or with the reason why not.
	Return(err error)
}

// Limits are an endpoint's sizes, in bytes of payload.
type Limits struct {
	Eager int // the most that is worth sending before the peer has asked for it; at most Frame
	Frame int // the most that Send takes; at least MinFrame
	Loan  int // the most that Lend takes
	_     struct{}
}

// MinFrame is the payload that every endpoint must be able to take.
const MinFrame = 256
