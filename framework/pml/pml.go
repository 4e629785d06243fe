// Package pml is the contract of the point-to-point messaging layer: a PML
// matches messages to receives, in MPI's order, and moves them over the BTLs.
//
// A job has one PML. Every component that the list allows is opened, and the
// one of highest priority that does not decline makes the [Module]. All ranks
// must arrive at the same one, or the job does not start.
//
// A PML knows nothing of communicators. Its caller names the peer's process and
// gives each message an [Envelope], whose context keeps communicators apart; a
// message for a communicator that does not exist here yet simply waits.
//
// A component that only watches or changes messages need not match them: it
// embeds the next one's Module, as components/pml/monitoring does.
package pml

import (
	"iter"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
)

// Framework makes the factories of PML components.
var Framework = framework.Framework[Component]{Name: "pml", Help: "Point-to-point layers that may be used"}

// Host is a PML's view of its instance.
type Host struct {
	framework.Host
	Router *btl.Router // sends frames, and hands over those of btl.KindPML
	_      struct{}
}

// Component is a point-to-point layer.
type Component interface {
	// Open readies the component, or declines with framework.Decline. It must
	// not claim frames yet: another component may be chosen.
	Open(host *Host) error

	// Module is called on the component that is chosen. One that wraps another
	// calls next for the module of the next component in line.
	Module(next func() (Module, error)) (Module, error)

	framework.Component
}

// Module is the PML at work. It never waits: a request completes by a call of
// its Owner, perhaps before the call that started it has returned.
type Module interface {
	// TrySend sends a message in standard mode if it can be done with at once,
	// and otherwise does nothing and returns false. It keeps neither the envelope nor the data.
	TrySend(envelope *Envelope, peer int, data datatype.Data) bool

	// TryRecv receives a message from a named peer if it can be done with at
	// once, or after a short spin. It sets the envelope's Tag and Flags, and
	// returns the size. Otherwise it does nothing and returns false.
	TryRecv(envelope *Envelope, peer int, data datatype.Data) (bytes int, ok bool)

	// Send starts r, whose Mode is Standard or Synchronous.
	Send(r *Request)

	// Recv starts r, whose Mode is Standard, Probe, MatchedProbe or Matched.
	Recv(r *Request)

	// Cancel ends a pending r with the given error, if it has not been matched:
	// at once for a receive, and after asking the peer for a send. Otherwise r
	// completes as it would have.
	Cancel(r *Request, cause error)

	// Pending yields the requests that have not completed. The caller must not
	// start or cancel any while it iterates.
	Pending() iter.Seq[*Request]

	// Unmatched yields the messages that have arrived and wait for a receive.
	Unmatched() iter.Seq[Status]
}

// OwnContext is the context for messages between the PML components of a job.
const OwnContext = 256

// Discarder is a Component that can drop the messages of revoked communicators,
// which would otherwise keep their memory and their senders' credit.
type Discarder interface {
	// Discard drops the messages that no posted receive takes, and for whose context
	// unwanted is true: those that wait, and those that come later. It is called
	// again whenever that holds for more contexts. A send that waits for its
	// receive must not succeed by this; its own rank cancels it.
	Discard(unwanted func(context uint64) bool)
}

// Finisher is a Component with messages of its own to exchange when the rank finalizes.
type Finisher interface {
	// Finish is called when this rank finalizes in good order, while messages
	// still move. It may wait for the Finish of other ranks.
	Finish() error
}
