package collective

import (
	"errors"
	"slices"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/coll"
)

// generalCall is a call of a coll.General.
type generalCall struct {
	coll.Args
	comm  *Comm
	plan  *plan
	fault error
	seq   uint32 // the sequence number of a nonblocking call, among those entered
	owner Owner  // nil if the call blocks
	begun bool
}

// accept offers a call to the General of p.
func (g *generalCall) accept(p *plan, a *Args) error {
	g.Args, g.plan, g.fault = a.Args, p, a.Fault
	g.Failed = a.Fault != nil
	return p.General.Accept(&g.Args)
}

// forget lets go of the caller's buffers.
func (g *generalCall) forget() { g.Send, g.Recv, g.Blocks = datatype.Data{}, datatype.Data{}, nil }

// Holds implements progress.Condition. After a failure the General's memory may be gone.
func (g *generalCall) Holds() bool { return g.comm.Err() != nil || g.plan.General.Ready() }

// outcome returns the error of a call that has ended with err.
func (g *generalCall) outcome(err error) error {
	if g.fault != nil {
		return g.fault
	}
	upstream, ok := errors.AsType[coll.Upstream](err)
	switch {
	case !ok:
		return err
	case g.plan.call.Attr.Group() != coll.Whole: // that rank may only have passed the failure on
		return failedElsewhere(coll.NoRank)
	}
	return failedElsewhere(int(upstream))
}

// runGeneral does a blocking call by the General of p, and returns the next plan or the call's outcome.
func (c *Comm) runGeneral(p *plan, a *Args) (*plan, error) {
	g := &c.current
	err := g.accept(p, a)
	if err != nil {
		if g.forget(); declined(err) {
			return c.handedBack(p, a)
		}
		return nil, err
	}
	*p.calls++
	if g.Kernel.CallsUser() {
		g.Kernel = g.Kernel.Unlocking((*operatorLock)(c.rt))
	}
	if len(c.pending) > 0 {
		c.rt.engine.WaitUntil((*drained)(c))
		err = c.Err()
	}
	for ; err == nil; err = c.Err() {
		var over bool
		if over, err = p.General.Advance(&g.Args); over || err != nil {
			break
		}
		if c.rt.engine.WaitUntil(g); c.Err() != nil {
			p.General.Abandon()
		}
	}
	if g.forget(); err == nil && !g.Failed {
		return nil, nil
	}
	return nil, g.outcome(err)
}

// drained is the progress.Condition that no nonblocking call of a General is pending.
type drained Comm

func (c *drained) Holds() bool { return len(c.pending) == 0 }

// startGeneral starts a nonblocking call by the General of p, or else returns the next plan.
func (c *Comm) startGeneral(p *plan, a *Args, seq uint32, owner Owner) (*plan, error) {
	rt := c.rt
	g := rt.generals.newCall()
	if err := g.accept(p, a); err != nil {
		if rt.generals.retire(g); declined(err) {
			return c.handedBack(p, a)
		}
		return nil, err
	}
	*p.calls++
	g.comm, g.seq, g.owner = c, seq, owner
	c.running++
	c.pending = append(c.pending, g)
	if c.advancePending(); len(c.pending) > 0 {
		rt.generals.watch(c)
	}
	return nil, nil
}

// advancePending advances the nonblocking calls of Generals, and reports whether any has moved.
func (c *Comm) advancePending() (moved bool) {
	for len(c.pending) > 0 {
		g := c.pending[0]
		if g.begun && !g.Holds() {
			break
		}
		over, err := false, c.Err()
		if err == nil {
			over, err = g.plan.General.Advance(&g.Args)
		} else if g.begun {
			g.plan.General.Abandon()
		}
		moved, g.begun = true, true
		if !over && err == nil {
			break
		}
		if err != nil || g.Failed {
			err = c.explain(g.owner, g.outcome(err))
		}
		owner := g.owner
		c.pending = slices.Delete(c.pending, 0, 1)
		c.rt.generals.retire(g)
		c.leave()
		owner.CollectiveDone(err)
	}
	return moved
}

// generals polls the communicators that have pending calls. It is a progress.Source.
type generals struct {
	comms   []*Comm
	spare   []*generalCall
	watched bool
}

func (s *generals) newCall() *generalCall {
	last := len(s.spare) - 1
	if last < 0 {
		return new(generalCall)
	}
	g := s.spare[last]
	s.spare = s.spare[:last]
	return g
}

func (s *generals) retire(g *generalCall) {
	if len(s.spare) < spareRuns {
		*g = generalCall{}
		s.spare = append(s.spare, g)
	}
}

func (s *generals) watch(c *Comm) {
	if !c.polled {
		c.polled, s.comms = true, append(s.comms, c)
	}
	if !s.watched {
		s.watched = true
		c.rt.engine.Watch(s)
	}
	c.rt.engine.Nudge()
}

func (s *generals) Poll() (moved bool) {
	for i := 0; i < len(s.comms); i++ {
		c := s.comms[i]
		if moved = c.advancePending() || moved; len(c.pending) == 0 {
			c.polled, s.comms = false, slices.Delete(s.comms, i, i+1)
			i--
		}
	}
	return moved
}

// Arm has nothing to do: a General's peers ring the node's doorbell.
func (*generals) Arm() {}

// blocksOf cuts the spaces of a sub-call by its counts.
func blocksOf(call *coll.Call, send, recv datatype.Data) *coll.Blocks {
	cut := func(space datatype.Data, counts []int) []datatype.Data {
		blocks, from := make([]datatype.Data, len(counts)), 0
		for i, count := range counts {
			blocks[i], from = space.Slice(from, from+count), from+count
		}
		return blocks
	}
	switch {
	case call.SendCounts == nil && call.RecvCounts == nil:
		return nil
	case call.Op == coll.ReduceScatter && !call.InPlace:
		return &coll.Blocks{Send: cut(send, call.RecvCounts)}
	}
	return &coll.Blocks{Send: cut(send, call.SendCounts), Recv: cut(recv, call.RecvCounts)}
}
