// Package osc is the contract of one-sided communication: an osc component
// carries the accesses and the synchronization of a window.
//
// A window's life goes like this. Its ranks exchange the sizes of their parts.
// If a component offers [Hooks], they give the ranks of each node their memory
// and one table of those sizes. Then the components are asked in falling
// priority, and the first that does not decline makes the [Module]. No rank
// uses the window before every rank has its module. Free closes the module
// after a barrier, and then the hooks' [Node].
//
// The host checks arguments, epochs and ranges before it calls a module. The
// [Window] does what all modules need: it finds the memory that this process
// can reach, accumulates into it under one rule of atomicity, and waits.
//
// A component that only watches or changes accesses makes another one's module
// and embeds it. It is not [Direct] unless it says so, and so sees every access.
package osc

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/op"
)

// Framework makes the factories of osc components.
var Framework = framework.Framework[Component]{Name: "osc", Help: "One-sided components that may be used"}

// Host is an osc component's view of its instance.
type Host struct {
	framework.Host

	// Router has the links to peers. A frame of the kind btl.KindOSC goes to
	// the window with its Context, whose module must be a btl.Handler or wrap one
	// that has called [Window.Register]. Otherwise the frame ends the job.
	Router *btl.Router

	_ struct{}
}

// Component serves windows.
type Component interface {
	// Open readies the component, or declines with framework.Decline. The same
	// components must open on all ranks.
	Open(host *Host) error

	// Module returns the module for w, or declines. All ranks of w call it
	// together and must decide alike. It may wait.
	Module(w Window) (Module, error)

	framework.Component
}

// All stands for every rank of a window.
const All = -1

// Module is one window at work. Its methods may wait, by [Window.Await], and
// other goroutines may call it meanwhile. Ranks are those of the window.
type Module interface {
	// Put, Get and Accumulate start an access, which is never empty. Unless
	// they fail or done is nil, they call done once, perhaps before they
	// return. The data of a Put may be shorter than its target. The buffers are
	// the module's until it calls done or a flush of the access returns.
	Put(origin datatype.Data, at Target, done Completion) error
	Get(result datatype.Data, at Target, done Completion) error
	Accumulate(u Update, at Target, done Completion) error

	// Flush completes the accesses to a rank or to All, and returns the first
	// error among them that has not been reported. If local is set it need only
	// be done with their buffers.
	Flush(rank int, local bool) error

	// Fence flushes All and waits for all ranks, even if the flush fails. If
	// more is set, accesses from any rank may follow.
	Fence(more bool) error

	// Lock locks a rank or All. The locks of ranks that the window maps are
	// held on return; others may be taken on first access.
	Lock(rank int, kind LockKind) error

	// Unlock flushes and undoes a Lock, even if the flush fails.
	Unlock(rank int) error

	// These carry PSCW (post, start, complete, wait). Each pair of origin and target has a
	// flag. The target's Post raises it, and the origin's Complete, after a flush, lowers
	// it. Posted and Completed tell the other side, and none of the four waits.
	Post(origin int)
	Posted(target int) bool
	Complete(target int)
	Completed(origin int) bool

	// Close releases the module, whose window has an Err by then. It waits for nobody.
	Close()
}

// Direct is a Module whose accesses to the ranks that the window maps are no more
// than the window's own Put, Get and Accumulate. The host may then make them
// itself, and leave out the flushes of such a rank.
type Direct interface {
	Direct()
}

// Mourner is a Module that handles failures, since its accesses depend on other ranks.
type Mourner interface {
	// Lost is called after a process's transfers have failed. The process need
	// not belong to the window.
	Lost(proc int, err error)

	// Fail is called once, when the window gets its Err. It tells the Completion
	// of each access that is under way, without waiting for the target.
	Fail(err error)
}

// Arbiter is a Module that can tell the report of a hang who keeps whom from a lock.
type Arbiter interface {
	// Conflicts returns those that this rank knows of. Each should be known to one rank.
	Conflicts() []Conflict
}

// Conflict says that the rank Waiter cannot have the lock of Target before Ahead
// has released it. Ahead may itself be waiting for it still.
type Conflict struct {
	_                     struct{}
	Target, Waiter, Ahead int
}

// OpClosed is the Op of a frame whose sender has no window with that frame's
// Context. It answers any other frame for such a window, with that frame's
// Source and Dest, so that nobody waits for a rank that has given up.
// Its Aux names the process that the sender has lost last: its rank plus one, or 0 if
// there is none or the two are in different jobs.
const OpClosed = 255

// Completion hears that an access is done with its buffers.
type Completion interface {
	// Done must not call the module.
	Done(err error)
}

// Target is the far end of an access: Count items of Type, with displacement 0
// at byte Offset of a rank's part. In a dynamic window Offset is an address.
type Target struct {
	_                   struct{}
	Rank, Offset, Count int
	Type                *datatype.Type
}

// Run returns where the data of a target starts in its rank's part, and whether it is all one run of bytes.
func (at *Target) Run() (offset int, contiguous bool) {
	first, contiguous := at.Type.Run(at.Count)
	return at.Offset + first, contiguous
}

// MaxPiece is the most bytes that are accumulated in one go, so that a long
// accumulation lets others in between.
const MaxPiece = 64 << 10

// Piece returns the most bytes, up to limit and MaxPiece, that make whole
// elements of a target's predefined type.
func (at *Target) Piece(limit int) int {
	base, _, _ := at.Type.SinglePredefined()
	limit = min(limit, MaxPiece)
	return limit - limit%base.Size()
}

// MaxComparand is the size of the widest integer that an Update may compare.
const MaxComparand = 16

// Update is an accumulation. Its data are of its target's one predefined type,
// and those that are not empty are equally long, and no longer than the target.
type Update struct {
	_       struct{}
	Op      *op.Op        // predefined, and defined on the type
	Origin  datatype.Data // empty for op.NoOp
	Result  datatype.Data // if not empty, gets what the target held before
	Compare datatype.Data // if not empty, one integer that the target must equal to be replaced
}

// Len returns how many packed bytes of the target u concerns.
func (u *Update) Len() int { return max(u.Origin.Len(), u.Result.Len()) }

// Slice returns the update of the packed bytes from offset from up to offset to.
func (u *Update) Slice(from, to int) Update {
	return Update{Op: u.Op, Origin: u.Origin.Slice(from, to), Result: u.Result.Slice(from, to), Compare: u.Compare}
}

// LockKind says whom a lock keeps out.
type LockKind uint8

// The kinds of lock. Conflicting ones are granted in the order of asking.
const (
	Shared    LockKind = iota + 1
	Exclusive          // conflicts with Shared and with itself
	Unchecked          // conflicts with none: the application has asserted MPI_MODE_NOCHECK
)
