package mpi

import (
	"math"

	"github.com/ompi-go/ompi-go/internal/ranks"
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
// point-to-point messages.
const (
	contextsPerComm = 256
	worldContext    = 1 * contextsPerComm
	selfContext     = 2 * contextsPerComm
)

// Comm is a communicator: a group of ranks, and a space for their messages that
// no other communicator's can enter.
type Comm struct {
	session *Session
	context uint64
	rank    int
	peers   ranks.List // those whom point-to-point calls name
	err     error      // why it cannot be used any more
	name    string
}

// newComm needs the lock.
func (s *Session) newComm(name string, context uint64, rank int, members ranks.List) *Comm {
	return &Comm{session: s, context: context, rank: rank, peers: members, name: name}
}

var errNilComm = mpierr.New(ErrComm, "the communicator is nil")

// Rank returns the caller's rank in c, or Undefined if c is nil.
func (c *Comm) Rank() int {
	if c == nil {
		return Undefined
	}
	return c.rank
}

// Size returns the number of ranks in c, or 0 if c is nil.
func (c *Comm) Size() int {
	if c == nil {
		return 0
	}
	return c.peers.Len()
}

// Session returns the session that c belongs to, or nil if c is nil.
func (c *Comm) Session() *Session {
	if c == nil {
		return nil
	}
	return c.session
}

// unusable returns why c cannot be used, or nil. It needs the lock.
func (c *Comm) unusable() error {
	if c.session.err != nil {
		return c.session.err
	}
	return c.err
}
