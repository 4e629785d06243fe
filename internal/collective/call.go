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

	// Fault is what was wrong with this rank's arguments. It then plays its part
	// with no data, so that the others get an error and the next call works.
	Fault error
}

// Run does a blocking operation. It gives up the lock while it waits.
func (c *Comm) Run(a *Args) error {
	c.running++
	if c.blocked {
		c.awaitTurn()
	}
	c.blocked, a.blocking = true, true
	err := c.block(a)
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

func (c *Comm) block(a *Args) error {
	if err := c.Err(); err != nil {
		return err
	}
	p, err := c.plan(a)
	if err != nil {
		return err
	}
	if p.Direct != nil {
		if p, err = c.runDirect(p, a.Fault, a.Send, a.Recv, a.Kernel); p == nil {
			return err
		}
	}
	*p.calls++
	r := c.rt.newRun(c, a, nil)
	r.push(p, a.Send, a.Recv)
	return r.await()
}

// runDirect runs p, and the plans below it for as long as they hand the call back.
// It returns the one whose schedule must be run, or else the call's outcome.
func (c *Comm) runDirect(p *plan, failure error, send, recv datatype.Data, kernel op.Kernel) (*plan, error) {
	for p.Direct != nil {
		attr := p.call.Attr
		if failure != nil {
			attr = attr.WithFailed()
		}
		attr, err := p.Direct.Run(attr, send, recv, kernel)
		if err != nil && declined(err) {
			if len(p.Schedule.Steps) > 0 {
				return p, nil
			}
			if p, err = c.planBelow(p); err != nil {
				return nil, err
			}
			continue
		}
		*p.calls++
		switch {
		case failure != nil:
			return nil, failure
		case err == nil && attr.Failed():
			return nil, failedElsewhere(coll.NoRank)
		default:
			return nil, err
		}
	}
	return p, nil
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
	a := &Args{Shape: Shape{Op: coll.Allreduce, InPlace: true, Commutative: true, Bytes: 1, Grain: 1}, Kernel: kernel}
	call, group := c.callOf(a), c.Subgroup(g)
	call.Attr, call.Rank, call.Size, call.Ranks = call.Attr.WithGroup(g), group.Rank, group.Size, group.Ranks
	p, err := c.choose(call, 0, nil)
	if err != nil {
		return false, err
	}
	r := c.rt.newRun(c, a, &tags{context: c.spec.Context + voteContexts})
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

// Series numbers the starts of a persistent operation. Ranks make their
// persistent operations in the same order, but may start them in any.
type Series struct {
	comm *Comm
	tags tags
}

// NewSeries returns the Series of the communicator's next persistent operation.
func (c *Comm) NewSeries() *Series {
	c.persistents++
	return &Series{comm: c, tags: tags{context: c.spec.Context + persistentContexts, call: c.persistents}}
}

// Start starts the operation, whose previous start must be complete.
func (s *Series) Start(a *Args, owner Owner) { s.comm.start(a, &s.tags, owner) }

func (c *Comm) start(a *Args, series *tags, owner Owner) {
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
	r := c.rt.newRun(c, a, series)
	r.owner = owner
	r.push(p, a.Send, a.Recv)
	c.running++
	r.Run()
}
