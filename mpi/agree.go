package mpi

import (
	"cmp"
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
func (c *Comm) Agree(flag int) (agreed int, _ error) {
	err := c.agree(func() ft.Value { return c.proposal(flag) }, func(v *ft.Value) error { return c.takeFlag(v, &agreed) })
	return agreed, c.report("Agree", err)
}

// Iagree starts an Agree, whose result replaces *flag. Ranks start
// their agreements and shrinks in the same order, and those end in that order.
func (c *Comm) Iagree(flag *int) Request {
	if flag == nil {
		return c.finished("Iagree", mpierr.New(ErrArg, "the flag is nil"))
	}
	return c.iagree("Iagree", func() ft.Value { return c.proposal(*flag) }, func(v *ft.Value) error { return c.takeFlag(v, flag) })
}

// flagIndexes returns the index of the local group's flag in an ft.Value, and that of the flag that it wants.
func (c *Comm) flagIndexes() (mine, wanted int) {
	switch {
	case c.remoteFirst():
		return 1, 0
	case c.inter:
		return 0, 1
	}
	return 0, 0
}

func (c *Comm) proposal(flag int) ft.Value {
	own := ft.Value{Flags: [2]uint64{math.MaxUint64, math.MaxUint64}}
	for _, proc := range c.session.instance.Lost()[:c.acknowledged] {
		if c.members.Rank(proc) >= 0 || c.peers.Rank(proc) >= 0 { // the others may never have met the rest
			own.Acknowledged = append(own.Acknowledged, proc)
		}
	}
	mine, _ := c.flagIndexes()
	own.Flags[mine] = uint64(flag)
	return own
}

func (c *Comm) takeFlag(agreed *ft.Value, flag *int) error {
	_, wanted := c.flagIndexes()
	*flag = int(agreed.Flags[wanted])
	instance := c.session.instance
	for _, proc := range instance.Lost() { // the first to die first
		if slices.Contains(agreed.Failed, proc) && !slices.Contains(agreed.Acknowledged, proc) {
			return instance.Router.Lost(proc)
		}
	}
	return nil
}

// agree calls propose, and take with the decision, both under the lock.
func (c *Comm) agree(propose func() ft.Value, take func(*ft.Value) error) error {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	var err error
	ended := c.locally(func() {
		var agreed *ft.Value
		if agreed, err = c.session.instance.Failures.Agree(c.agreers(), propose()); err == nil {
			err = take(agreed)
		}
	})
	return cmp.Or(ended, err)
}

// iagree starts an agree.
func (c *Comm) iagree(call string, propose func() ft.Value, take func(*ft.Value) error) (request Request) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	ended := c.locally(func() {
		var o *operation
		o, request = c.session.begin(call)
		c.session.instance.Failures.StartAgree(c.agreers(), propose(), func(agreed *ft.Value, err error) {
			if !request.pending() { // Finalize has ended it first
				return
			}
			if err == nil {
				err = take(agreed)
			}
			o.finish(emptyStatus, err)
		})
	})
	if ended != nil {
		return c.finished(call, ended)
	}
	return request
}

func (c *Comm) agreers() ft.Group {
	rank, members := c.bothGroups()
	return ft.Group{Context: c.context, Rank: rank, Members: members, Err: c.aborted}
}

// aborted returns an error if some rank of c will make no more agreements: it is
// a goroutine whose body has failed, or calls have overlapped.
func (c *Comm) aborted() error {
	if c.team != nil && c.team.cause != nil {
		return c.team.cause
	}
	return c.session.instance.Failures.Overlapped(c.baseContext())
}

// Shrink returns a communicator of the ranks of c that live, in the same order,
// with no topology and no attributes. All of those call it, and all get the same
// ranks, though c has been revoked or ranks die during the call. One that dies
// late in the call may still be a member, and then the next operation says so.
func (c *Comm) Shrink() (made *Comm, _ error) {
	err := c.agree(c.proposeContext, func(agreed *ft.Value) error {
		made = c.unready()
		return c.shrinkInto(made, agreed)
	})
	if err != nil {
		return nil, c.report("Shrink", err)
	}
	return made, nil
}

// Ishrink starts a Shrink. The communicator can be used, and has its ranks, once
// the request is complete. It is nil if the call could not start.
func (c *Comm) Ishrink() (made *Comm, request Request) {
	request = c.iagree("Ishrink", func() ft.Value {
		made = c.unready()
		return c.proposeContext()
	}, func(agreed *ft.Value) error { return c.shrinkInto(made, agreed) })
	return made, request
}

func (c *Comm) proposeContext() ft.Value { return ft.Value{Context: c.session.instance.Contexts.New()} }

// unready returns a child of c that has yet to get its context and its ranks. It needs the lock.
func (c *Comm) unready() *Comm {
	made := c.child(c.session.instance.Contexts.New(), 0, ranks.OfMembers([]ranks.Member{c.identity()}))
	made.setErr(errNotReady)
	return made
}

func (c *Comm) shrinkInto(made *Comm, agreed *ft.Value) error {
	instance := c.session.instance
	if c.revocation() != nil {
		instance.DiscardUnwanted() // some may have come from ranks that died before they withdrew them
	}
	living := func(l ranks.List) []ranks.Member {
		return slices.DeleteFunc(l.Members(), func(m ranks.Member) bool { return slices.Contains(agreed.Failed, m.Proc) })
	}
	members, peers := living(c.members), living(c.peers)
	if len(peers) == 0 {
		made.retire()
		return mpierr.New(ErrProcFailed, "no rank of the remote group is left: %w", instance.Router.Lost(c.peers.Proc(0)))
	}
	if made.err() != errNotReady { //nolint:errorlint // it has been freed, or its Threads have been aborted
		return nil
	}
	made.context, made.rank, made.members = agreed.Context, slices.Index(members, c.identity()), ranks.OfMembers(members)
	made.peers, made.ties = made.members, append(made.ties, instance.Failures.Tie(made.members)...)
	if c.inter {
		made.setRemote(ranks.OfMembers(peers))
	}
	if made.setErr(made.revocation()); c.team != nil && c.team.cause != nil {
		made.setErr(c.team.cause)
	}
	return nil
}
