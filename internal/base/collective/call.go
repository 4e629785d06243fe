package collective

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/op"
)

// Shape is the part of a call that plans are looked up by. Its fields are those of a coll.Call.
type Shape struct {
	Op          coll.Op
	InPlace     bool
	Commutative bool
	blocking    bool
	Root        int32
	Bytes       int
	RemoteBytes int
	Grain       int
}

// Neighbors are a rank's edges in a topology. They never change for a communicator.
// A negative rank is one that does not exist.
type Neighbors struct {
	Sources, Destinations []int
	Cartesian             bool
}

// Args is one rank's part in a call. The counts must not change afterwards.
type Args struct {
	Shape
	SendCounts, RecvCounts []int
	Neighbors              Neighbors

	Send, Recv datatype.Data
	Kernel     op.Kernel

	// Operator and Type are what Kernel was made of.
	Operator *op.Op
	Type     *datatype.Type

	// Fault is what was wrong with this rank's arguments. It then plays its part
	// with no data, so that the others get an error and the next call works.
	Fault error
}

// Planned is a blocking call with its plan. It can be run again and again, on
// any buffers of the same sizes, until the communicator is freed.
type Planned struct {
	comm   *Comm
	plan   *plan
	kernel op.Kernel
	fault  error
	terms  *terms // nil unless calls are checked
}

// Plan plans a blocking call. It takes all of a but the buffers.
func (c *Comm) Plan(a *Args) (Planned, error) {
	a.blocking = true
	p, err := c.plan(a)
	planned := Planned{comm: c, plan: p, kernel: a.Kernel.Unlocking((*operatorLock)(c.rt)), fault: a.Fault}
	if c.checks() {
		planned.terms = new(termsOf(a))
	}
	return planned, err
}

// Run does the operation. It gives up the lock while it waits, and does not look at b after that.
func (b *Planned) Run(send, recv datatype.Data) (err error) {
	c, p, kernel, fault, terms := b.comm, b.plan, b.kernel, b.fault, b.terms
	c.running++
	if c.blocked {
		c.awaitTurn()
	}
	c.blocked = true
	c.entered++
	if err = c.Err(); terms != nil && err == nil {
		err = c.checkBlocking(terms)
	}
	switch {
	case err != nil:
	case p.Direct == nil || fault != nil:
		err = c.finish(p, fault, send, recv, kernel)
	default:
		// This is runDirect's first turn, without the cost of another call.
		var attr coll.Attr
		if attr, err = p.Direct.Run(p.call.Attr, send, recv, kernel); err != nil || attr.Failed() {
			if p, err = c.afterDirect(p, nil, attr, err); p != nil {
				err = c.finish(p, nil, send, recv, kernel)
			}
		} else {
			*p.calls++
		}
	}
	if c.blocked = false; c.queued > 0 {
		c.rt.engine.Nudge()
	}
	c.leave()
	return err
}

// awaitTurn puts one goroutine's blocking call after another's, since a direct
// algorithm can serve only one at a time.
func (c *Comm) awaitTurn() {
	c.queued++
	for c.blocked {
		c.rt.engine.WaitUntil((*turn)(c))
	}
	c.queued--
}

type turn Comm

func (t *turn) Holds() bool { return !t.blocked }

// finish runs a blocking call from plan p on.
func (c *Comm) finish(p *plan, fault error, send, recv datatype.Data, kernel op.Kernel) error {
	p, err := c.runDirect(p, fault, send, recv, kernel)
	if p == nil {
		return err
	}
	*p.calls++
	r := c.rt.newRun(c, kernel, fault, nil)
	r.push(p, send, recv)
	return r.await()
}

// runDirect runs p, and the plans below it for as long as they are direct and hand
// the call back. It returns the one whose schedule must be run, or else the call's outcome.
func (c *Comm) runDirect(p *plan, fault error, send, recv datatype.Data, kernel op.Kernel) (_ *plan, err error) {
	for p != nil && p.Direct != nil {
		attr := p.call.Attr
		if fault != nil {
			attr = attr.WithFailed()
		}
		attr, err = p.Direct.Run(attr, send, recv, kernel)
		p, err = c.afterDirect(p, fault, attr, err)
	}
	return p, err
}

// afterDirect turns what a direct plan has returned into the next plan, or the call's outcome.
func (c *Comm) afterDirect(p *plan, fault error, attr coll.Attr, err error) (*plan, error) {
	if err != nil && declined(err) {
		return c.planBelow(p)
	}
	*p.calls++
	switch {
	case fault != nil:
		return nil, fault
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
	a := &Args{Shape: Shape{Op: coll.Allreduce, InPlace: true, Commutative: true, Bytes: 1, Grain: 1}}
	call, group := c.callOf(a), c.Subgroup(g)
	call.Attr, call.Rank, call.Size, call.Ranks = call.Attr.WithGroup(g), group.Rank, group.Size, group.Ranks
	p, err := c.choose(call, 0, nil)
	if err != nil {
		return false, err
	}
	r := c.rt.newRun(c, kernel, nil, &tags{context: c.spec.Context + voteContexts})
	r.push(p, datatype.Data{}, datatype.Bytes(vote))
	err = r.await()
	return err == nil && vote[0] == 1, err
}

// Owner hears of the end of a nonblocking operation.
type Owner interface {
	// CollectiveDone is called once, perhaps before the operation's start has returned.
	CollectiveDone(err error)
}

// Start starts a nonblocking operation.
func (c *Comm) Start(a *Args, owner Owner) { c.start(a, nil, owner) }

func (c *Comm) start(a *Args, series *tags, owner Owner) {
	var turn uint32
	if series == nil {
		c.entered++
		turn = c.entered
	}
	if c.checks() && c.Err() == nil {
		c.startChecked(a, series, turn, owner)
	} else {
		c.launch(a, series, turn, owner)
	}
}

func (c *Comm) launch(a *Args, series *tags, turn uint32, owner Owner) {
	if err := c.Err(); err != nil {
		owner.CollectiveDone(err)
		return
	}
	p, err := c.plan(a)
	if err != nil {
		owner.CollectiveDone(err)
		return
	}
	*p.calls++
	r := c.rt.newRun(c, a.Kernel, a.Fault, series)
	r.owner, r.turn = owner, turn
	r.push(p, a.Send, a.Recv)
	c.running++
	r.Run()
}
