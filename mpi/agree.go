package mpi

import (
	"math"
	"slices"

	"github.com/ompi-go/ompi-go/internal/core/ranks"
	"github.com/ompi-go/ompi-go/internal/ft"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Agree returns the bitwise AND of the ranks' flags. All living ranks of c call
// it, and all get the same result, though c has been revoked or ranks die during
// the call. On an intercommunicator it is the AND of the remote group's flags.
//
// If it meets a death that not every rank had acknowledged with AckFailed, all
// get ErrProcFailed together with the result, and Failed then lists the dead.
func (c *Comm) Agree(flag int) (int, error) {
	flag, err := c.agreeOnFlag(flag)
	return flag, c.report("Agree", err)
}

func (c *Comm) agreeOnFlag(flag int) (int, error) {
	if c == nil {
		return 0, errNilComm
	}
	s := c.session
	s.engine.Lock()
	defer s.engine.Unlock()
	mine, wanted := 0, 0
	if c.remoteFirst() {
		mine = 1
	} else if c.inter {
		wanted = 1
	}
	own := ft.Value{Flags: [2]uint64{math.MaxUint64, math.MaxUint64}, Acknowledged: slices.Clone(s.instance.Lost()[:c.acknowledged])}
	own.Flags[mine] = uint64(flag)
	agreed, err := c.agree(own)
	if err != nil {
		return 0, err
	}
	for _, proc := range s.instance.Lost() { // the first to die first
		if err == nil && slices.Contains(agreed.Failed, proc) && !slices.Contains(agreed.Acknowledged, proc) {
			err = s.instance.Router.Lost(proc)
		}
	}
	return int(agreed.Flags[wanted]), err
}

// agree needs the lock, and gives it up while it waits.
func (c *Comm) agree(own ft.Value) (*ft.Value, error) {
	if err := c.ended(); err != nil {
		return nil, err
	}
	rank, members := c.bothGroups()
	return c.session.instance.Failures.Agree(ft.Group{Context: c.context, Rank: rank, Members: members, Err: c.aborted}, own)
}

// aborted returns an error if some rank of c will make no more agreements: it is
// a goroutine whose body has failed, or calls have overlapped.
func (c *Comm) aborted() error {
	if c.team != nil && c.team.cause != nil {
		return c.team.cause
	}
	return c.session.instance.Failures.Overlapped(c.family())
}

// Shrink returns a communicator of the ranks of c that live, in the same order,
// with no topology and no attributes. All of those call it, and all get the same
// ranks, though c has been revoked or ranks die during the call. One that dies
// late in the call may still be a member, and then the next operation says so.
func (c *Comm) Shrink() (*Comm, error) {
	made, err := c.shrink()
	return made, c.report("Shrink", err)
}

func (c *Comm) shrink() (*Comm, error) {
	if c == nil {
		return nil, errNilComm
	}
	s := c.session
	s.engine.Lock()
	defer s.engine.Unlock()
	agreed, err := c.agree(ft.Value{Context: s.instance.Contexts.New()})
	if err != nil {
		return nil, err
	}
	if c.revocation() != nil {
		s.instance.DiscardUnwanted() // some may have come from ranks that died before they withdrew them
	}
	living := func(l ranks.List) []ranks.Member {
		return slices.DeleteFunc(l.Members(), func(m ranks.Member) bool { return slices.Contains(agreed.Failed, m.Proc) })
	}
	members, peers := living(c.members), living(c.peers)
	if len(peers) == 0 {
		return nil, mpierr.New(ErrProcFailed, "no rank of the remote group is left: %w", s.instance.Router.Lost(c.peers.Proc(0)))
	}
	made := c.child(agreed.Context, slices.Index(members, c.identity()), ranks.OfMembers(members))
	if c.inter {
		made.inter, made.peers = true, ranks.OfMembers(peers)
	}
	return made, nil
}
