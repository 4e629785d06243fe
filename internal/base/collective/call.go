package collective

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/op"
)

// Run does a blocking call. It gives up the lock while it waits.
func (c *Comm) Run(a *Args) (err error) {
	c.running++
	if c.blocked {
		c.awaitTurn()
	}
	c.blocked, a.Blocking = true, true
	if c.entered++; c.rt.Recorder != nil {
		c.record(a).Enter(c.entered)
	}
	if err = c.Err(); err == nil && c.checks() {
		err = c.checkBlocking(a)
	}
	var p *plan
	if err == nil {
		p, err = c.firstPlan(a)
	}
	for p != nil && p.General != nil {
		p, err = c.runGeneral(p, a)
	}
	if p != nil {
		if err = c.finish(p, a); err != nil && a.Op == coll.Allreduce {
			c.failedAllreduces++
		}
	}
	if c.history != nil {
		c.history.Leave()
	}
	if c.blocked = false; c.queued > 0 {
		c.rt.engine.Nudge()
	}
	c.leave()
	return err
}

// FailedAllreduces implements coll.Comm.
func (c *Comm) FailedAllreduces() int { return c.failedAllreduces }

// awaitTurn puts one goroutine's blocking call after another's, since a direct
// algorithm can serve only one at a time.
func (c *Comm) awaitTurn() {
	c.queued++
	for c.blocked {
		c.rt.engine.WaitUntil((*unblocked)(c))
	}
	c.queued--
}

// unblocked is the progress.Condition that no blocking call is under way.
type unblocked Comm

func (c *unblocked) Holds() bool { return !c.blocked }

// finish runs a blocking call from plan p on.
func (c *Comm) finish(p *plan, a *Args) error {
	p, err := c.runDirect(p, a)
	if p == nil {
		return err
	}
	return c.begin(p, a, nil).await()
}

// runDirect runs p, and the plans below it for as long as they do the work themselves and
// hand the call back. It returns the one whose schedule must be run, or else the call's outcome.
func (c *Comm) runDirect(p *plan, a *Args) (_ *plan, err error) {
	for p != nil {
		switch {
		case p.General != nil && a.Blocking:
			p, err = c.runGeneral(p, a)
		case p.General != nil:
			p, err = c.handedBack(p, a)
		case p.Direct != nil:
			p, err = c.runOwn(p, a)
		default:
			return p, nil
		}
	}
	return nil, err
}

// runOwn runs the Direct of p, and returns the next plan or the call's outcome.
func (c *Comm) runOwn(p *plan, a *Args) (*plan, error) {
	a.Join()
	attr := p.call.Attr
	if a.Fault != nil {
		attr = attr.WithFailed()
	}
	attr, err := p.Direct.Run(attr, a.Send, a.Recv, a.Kernel.Unlocking((*operatorLock)(c.rt)))
	if err != nil && declined(err) {
		return c.planBelow(p)
	}
	*p.calls++
	switch {
	case a.Fault != nil:
		return nil, a.Fault
	case err == nil && attr.Failed():
		return nil, failedElsewhere(coll.NoRank)
	}
	return nil, err
}

// All implements coll.Comm. A vote is not among the numbered calls, since only a
// subgroup takes part; blocking calls take turns, so votes cannot overtake each other.
func (c *Comm) All(g coll.Group, yes bool) (bool, error) {
	vote := []byte{0}
	if yes {
		vote[0] = 1
	}
	kernel, err := op.BAnd.Bind(datatype.Byte)
	if err != nil {
		return false, err
	}
	a := &Args{Args: coll.Args{Op: coll.Allreduce, InPlace: true, Bytes: 1}, Commutative: true, Grain: 1}
	call, group := c.callOf(a), c.Subgroup(g)
	call.Attr, call.Rank, call.Size, call.Ranks = call.Attr.WithGroup(g), group.Rank, group.Size, group.Ranks
	p, err := c.choose(call, 0, nil)
	if err == nil {
		p, err = c.runDirect(p, a)
	}
	if err != nil {
		return false, err
	}
	r := c.rt.newRun(c, kernel, &tags{context: c.spec.Context + voteContexts})
	r.push(p, datatype.Data{}, datatype.Bytes(vote))
	err = r.await()
	return err == nil && vote[0] == 1, err
}

// Owner hears of the end of a nonblocking operation.
type Owner interface {
	// CollectiveDone is called once, perhaps before the operation's start has returned.
	CollectiveDone(err error)
}

// Start starts a nonblocking operation. It may keep the counts and Blocks of a.
func (c *Comm) Start(a *Args, owner Owner) { c.start(a, nil, owner) }

func (c *Comm) start(a *Args, series *tags, owner Owner) {
	var seq uint32
	if series == nil {
		c.entered++
		seq = c.entered
	}
	if c.checks() && c.Err() == nil {
		a.Join()
		c.startChecked(a, series, seq, owner)
	} else {
		c.launch(a, series, seq, owner)
	}
}

func (c *Comm) launch(a *Args, series *tags, seq uint32, owner Owner) {
	var p *plan
	err := c.Err()
	if err == nil {
		p, err = c.firstPlan(a)
	}
	// A General takes its calls in one order on all ranks, and under the lock.
	if series == nil && (a.Operator == nil || a.Operator.Predefined()) {
		for p != nil && p.General != nil {
			p, err = c.startGeneral(p, a, seq, owner)
		}
	}
	if p != nil {
		p, err = c.runDirect(p, a)
	}
	if err != nil {
		owner.CollectiveDone(err)
	}
	if p == nil {
		return
	}
	r := c.begin(p, a, series)
	r.owner, r.seq = owner, seq
	c.running++
	r.Run()
}
