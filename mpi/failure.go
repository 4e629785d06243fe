package mpi

import (
	"cmp"
	"slices"

	"github.com/ompi-go/ompi-go/framework/pml"
)

// failWildcardReceives fails the receives from any source that a dead process might
// have been meant to serve. The PML has failed those that name it.
func (s *Session) failWildcardReceives(proc int, err error) {
	for _, o := range s.operations.active() {
		if o.comm != nil && o.Peer == pml.Any && o.comm.peers.Rank(proc) >= 0 {
			s.pml.Cancel(&o.Request, err)
		}
	}
}

// failedPeer returns the error of a process of c whose failure has not been acknowledged, or nil.
func (c *Comm) failedPeer() error {
	for _, proc := range c.session.instance.Lost()[c.acknowledged:] {
		if c.peers.Rank(proc) >= 0 {
			return c.session.instance.Router.Lost(proc)
		}
	}
	return nil
}

// failedMember returns the error for a group of which another rank has lost a member.
func (s *Session) failedMember(group Group) error {
	s.engine.Lock()
	defer s.engine.Unlock()
	return s.instance.Failures.Blame(group.members)
}

// Failed returns the ranks of c that this rank knows to have died, in ascending
// order. On an intercommunicator they are those of the remote group.
func (c *Comm) Failed() []int {
	if c == nil {
		return nil
	}
	c.session.engine.Lock()
	defer c.session.engine.Unlock()
	return c.failedRanks()
}

// AckFailed acknowledges the deaths that Failed would return, and returns the
// same. They no longer make Agree, or a receive or probe with AnySource, fail on
// c. It involves no other rank.
func (c *Comm) AckFailed() (failed []int, _ error) {
	var ended error
	err := c.locally(func() {
		if ended = c.session.instance.Failures.Err(); ended == nil {
			c.acknowledged, failed = len(c.session.instance.Lost()), c.failedRanks()
		}
	})
	return failed, c.report("AckFailed", cmp.Or(err, ended))
}

func (c *Comm) failedRanks() (failed []int) {
	if c.session.instance.Lost() == nil {
		return nil
	}
	for rank := range c.peers.Len() {
		if slices.Contains(c.session.instance.Lost(), c.peers.Proc(rank)) {
			failed = append(failed, rank)
		}
	}
	return failed
}
