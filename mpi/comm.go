package mpi

import (
	"math"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/internal/base/collective"
	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/core/ranks"
	"github.com/ompi-go/ompi-go/internal/ft"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Special ranks and tags. None is near zero, so that a neighbour's rank that was
// computed without a guard, such as Rank()-1, is an error.
const (
	AnySource = -1001  // a receive takes a message from any rank
	AnyTag    = -1002  // a receive takes a message with any tag
	ProcNull  = -1003  // a peer with which every exchange succeeds at once, and moves nothing
	Undefined = -32766 // no rank, index or color
)

// MaxTag is the largest tag. The smallest is 0.
const MaxTag = math.MaxInt32

// A communicator owns contextsPerComm contexts from its own up. The first is for
// point-to-point messages. As many again, above those, belong to its shadow communicator.
const (
	contextsPerComm = contextStep / 2
	contextStep     = core.ContextStep
)

// Comm is a communicator: a group of ranks, and a space for their messages that
// no other communicator's can enter.
type Comm struct {
	session *Session
	context uint64
	rank    int
	peers   ranks.List // those whom point-to-point calls name: members, or the remote group
	errorState

	members  ranks.List // the local group
	inter    bool
	ties     []*ft.Tie // to the other jobs in either group
	topology *topology // nil if it has none; never changed

	callers  *callers
	stack    *collective.Comm           // nil until the first collective
	lists    atomic.Pointer[blockLists] // spare, for the next v or w form
	team     *threadTeam                // nil unless it comes from Threads
	buffered *bsendPool                 // nil unless a C program has asked for it

	partitionTags tagRanges

	windowOf      uint64        // for a window's own communicator, the baseContext of the one that it was made from
	fileName      string        // for a file's own
	pointers      *pointerTable // the shared pointers of the files that are opened on it; nil before the first
	spareFileComm *Comm         // that of the last file that was closed, or nil

	name       string
	info       Info // replaced, never changed
	attrs      attributes
	shadowComm *Comm // from its first use on

	acknowledged int // how many of the session's lost processes AckFailed has seen
}

// newComm returns an intracommunicator. It needs the lock.
func (s *Session) newComm(name string, context uint64, rank int, members ranks.List) *Comm {
	c := &Comm{session: s, context: context, rank: rank, peers: members, members: members, name: name, callers: new(callers)}
	c.ties = s.instance.Failures.Tie(members)
	c.setErr(c.revocation())
	s.comms.add(c)
	return c
}

// setRemote makes a new c an intercommunicator. It needs the lock.
func (c *Comm) setRemote(remote ranks.List) {
	c.inter, c.peers, c.ties = true, remote, append(c.ties, c.session.instance.Failures.Tie(remote)...)
}

var errNilComm = mpierr.New(ErrComm, "the communicator is nil")

// Rank returns the caller's rank in c, or Undefined if c is nil.
func (c *Comm) Rank() int {
	if c == nil {
		return Undefined
	}
	return c.rank
}

// Size returns the number of ranks in c, or 0 if c is nil. On an
// intercommunicator it counts the local group.
func (c *Comm) Size() int {
	if c == nil {
		return 0
	}
	return c.members.Len()
}

// Session returns the session that c belongs to, or nil if c is nil.
func (c *Comm) Session() *Session {
	if c == nil {
		return nil
	}
	return c.session
}

// IsInter reports whether c is an intercommunicator.
func (c *Comm) IsInter() bool { return c != nil && c.inter }

// RemoteSize returns the number of ranks in the remote group of an
// intercommunicator, and 0 for any other c.
func (c *Comm) RemoteSize() int {
	if !c.IsInter() {
		return 0
	}
	return c.peers.Len()
}

// Name returns the name that this rank has given c. World is "world" and Self is
// "self"; others start with none.
func (c *Comm) Name() string {
	if c == nil {
		return ""
	}
	c.session.engine.Lock()
	defer c.session.engine.Unlock()
	return c.name
}

// SetName names c on this rank, for reports.
func (c *Comm) SetName(name string) error {
	return c.report("SetName", c.locally(func() { c.name = name }))
}

// Free ends c's use on this rank. Operations that are under way still complete.
// It never waits for another rank, takes a nil c and may be called again, so it
// is safe to defer. It first deletes c's attributes; if that fails, c stays usable.
func (c *Comm) Free() error {
	if c == nil {
		return nil
	}
	s := c.session
	if c == s.world || c == s.self {
		return c.report("Free", errPredefined)
	}
	if err := c.attrs.clear(); err != nil {
		return c.report("Free", err)
	}
	s.engine.Lock()
	defer s.engine.Unlock()
	c.retire()
	return nil
}

var (
	errFreed      = mpierr.New(ErrComm, "the communicator has been freed")
	errPredefined = mpierr.New(ErrComm, "World and Self last until Finalize")
)

// retire lets go of all that c holds. It needs the lock.
func (c *Comm) retire() {
	if c.err() == errFreed { //nolint:errorlint // only this function stores it
		return
	}
	c.setErr(errFreed)
	c.freeCollectives()
	c.session.instance.Failures.Forget(c.context, c.rankInBoth())
	c.session.instance.Failures.Untie(c.ties)
	c.team.forget(c)
	c.pointers.release()
	if c.spareFileComm != nil {
		c.spareFileComm.retire()
	}
	if c.shadowComm != nil {
		c.shadowComm.retire()
	}
}

// update calls change under the lock, unless c cannot be used.
func (c *Comm) update(change func()) error {
	if c == nil {
		return errNilComm
	}
	c.session.engine.Lock()
	defer c.session.engine.Unlock()
	if err := c.unusable(); err != nil {
		return err
	}
	change()
	return nil
}

// usable is unusable for callers that do not hold the lock. It takes a nil c.
func (c *Comm) usable() error { return c.update(func() {}) }

// open reports whether unusable would return nil. It needs no lock.
func (c *Comm) open() bool { return c.ok() && c.session.ok() }

// unusable returns why c cannot be used, or nil. It needs the lock.
func (c *Comm) unusable() error {
	if err := c.session.err(); err != nil {
		return err
	}
	return c.err()
}
