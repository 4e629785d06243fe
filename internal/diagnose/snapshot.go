package diagnose

import (
	"iter"

	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/internal/base/collective"
	"github.com/ompi-go/ompi-go/internal/base/onesided"
	"github.com/ompi-go/ompi-go/internal/callsite"
	"github.com/ompi-go/ompi-go/internal/core/ranks"
)

// Snapshot is what a rank has under way. It points into the live objects, so it
// is good only for as long as the instance's lock is held.
type Snapshot struct {
	// The instance sets these.
	Messages iter.Seq[pml.Status]       // those that have matched nothing
	Unwanted func(context uint64) bool  // its messages can never be received
	Number   func(context uint64) int64 // names a communicator in the same way on all its ranks
	Sites    callsite.Finder

	// Each of its sessions adds to these.
	Comms     []*Comm
	Requests  []*Request
	FileCalls []FileCall
	Probe     *Probe   // the last that found nothing, if nothing has moved since
	Unseen    []string // warnings of errors that nobody has asked for
	Open      bool     // some session has not been finalized

	// Interruptible says that the end of a context may end a wait.
	Interruptible bool
}

// Comm describes a communicator.
type Comm struct {
	Context        uint64
	Name           string
	Predefined     bool   // World or Self
	OfWindow       bool   // a window's own
	File           string // the name of the file whose own it is
	Members, Peers ranks.List
	First          int              // the rank, in its own job, of the first process of either
	Collectives    *collective.Comm // nil before the first
	Window         *onesided.Window // nil unless it is that of an open window

	// Fail ends its collectives and its window's waits, on this rank and for good.
	Fail func(error)
}

// Request describes an operation that has not finished.
type Request struct {
	*pml.Request
	Call  string
	Comm  *Comm // nil unless it is a send or a receive
	Owner collective.Owner

	Event    *progress.Event   // what a blocking call waits for; nil for any other
	Watchers []*progress.Event // what those wait for who wait for a nonblocking one
	DoneAt   []uintptr         // who asked for its Done channel, if anybody did

	Fail       func(error) // ends a plain send or receive that has not been matched; nil for any other
	Unbuffered bool        // a standard send that a check has made synchronous
}

// Probe describes a nonblocking probe.
type Probe struct {
	Comm *Comm
	pml.Envelope
}

// FileCall is a call on a file that is under way.
type FileCall struct {
	Call       string
	Comm       *Comm // the file's own
	Collective bool
}
