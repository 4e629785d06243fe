package mpi

import (
	"cmp"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/base/collective"
	"github.com/ompi-go/ompi-go/internal/callsite"
)

// Root is the root that the root itself names in a collective on an
// intercommunicator. The other ranks of its group name ProcNull, and those of
// the other group name its rank.
const Root = -1004

// Each collective has one method of arguments, which checks and translates them.
// Its blocking, nonblocking and persistent forms hand the result to run, start
// and persist.

// collectives returns c's stack, which the first collective makes. It needs the lock.
func (c *Comm) collectives() *collective.Comm {
	if c.stack == nil {
		c.makeStack()
	}
	return c.stack
}

func (c *Comm) makeStack() {
	spec := collective.Spec{Context: c.context, Rank: c.rank, Members: c.members, Info: c.info, Threads: c.members.HasThreads(), Revoke: c.revoke}
	if c.inter {
		spec.Remote = c.peers
	}
	c.stack = c.session.instance.Collectives.NewComm(spec)
}

// freeCollectives lets go of c's stack. Operations that are under way still complete. It needs the lock.
func (c *Comm) freeCollectives() {
	if c.stack != nil {
		c.stack.Free()
		c.stack = nil
	}
}

func (c *Comm) run(call string, a *arguments) error {
	if r := c.recorder(); r != nil {
		if entered := r.Enter(a.Moved()); entered.Counts() {
			return recorded{r, entered}.err(c.run(call, a))
		}
	}
	if a.refusal != nil {
		return c.report(call, c.blame(a.refusal))
	}
	if c.lockCollective(); c.session.checker != nil {
		a.checkBlocking()
	}
	return c.report(call, c.unlockCollective(c.runLocked(a)))
}

func (c *Comm) runLocked(a *arguments) error {
	if err := c.unusable(); err != nil {
		return err
	}
	if a.Fault != nil {
		a.Fault = c.blame(a.Fault)
		a.dropData()
	}
	err := c.collectives().Run(&a.Args)
	if a.lists != nil {
		a.returnLists()
	}
	if a.Fault != nil {
		return a.Fault
	}
	return err
}

func (c *Comm) start(call string, a *arguments) Request {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(a.Moved()))
	}
	if a.refusal != nil {
		return c.finished(call, c.blame(a.refusal))
	}
	s := c.session
	c.lockCollective()
	defer c.unlockCollective(nil) //nolint:errcheck // an overlap fails the request too
	if err := c.unusable(); err != nil {
		return c.finished(call, err)
	}
	var checked *checkedCall
	if s.checker != nil {
		checked = a.claim(a.declare())
	}
	if a.Fault != nil {
		a.Fault = c.blame(a.Fault)
		a.dropData()
		c.collectives().Start(&a.Args, noOwner{})
		return c.finished(call, a.Fault)
	}
	o, request := s.begin(call)
	s.instance.Sites.Note(&o.origin)
	if s.instance.Recorder != nil {
		o.recorded = c.collectives().RecordStart(&a.Args)
	}
	checked.attach(o)
	c.collectives().Start(&a.Args, o)
	return request
}

// persist makes a persistent collective. It knows no hints.
func (c *Comm) persist(call string, a *arguments, _ Info) (*Persistent, error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	var series *collective.Series
	var made callsite.Origin
	if a.Fault == nil {
		a.Join()
	}
	if a.refusal == nil && c.session.checker != nil {
		_ = c.update(func() { a.declare() }) // the next one has the error
	}
	fault := c.blame(cmp.Or(a.refusal, a.Fault))
	if err := cmp.Or(c.update(func() { series = c.collectives().NewSeries(fault) }), fault); err != nil {
		return nil, c.report(call, err)
	}
	s, args := c.session, *a
	s.instance.Sites.Note(&made)
	return &Persistent{comm: c, start: func() Request {
		s.engine.Lock()
		defer s.engine.Unlock()
		if err := c.unusable(); err != nil {
			return c.finished(call, err)
		}
		o, request := s.begin(call)
		o.origin = made
		if s.checker != nil {
			series.Start(args.checkStart(o), o)
		} else {
			series.Start(&args.Args, o)
		}
		return request
	}}, nil
}

// CollectiveDone implements collective.Owner.
func (o *operation) CollectiveDone(err error) {
	if o.recorded != nil {
		o.recorded.End()
		o.recorded = nil
	}
	if o.checked != nil {
		err = o.endCheck(err)
	}
	o.finish(emptyStatus, err)
}

// noOwner is the collective.Owner of the part that a rank plays after its call has failed.
type noOwner struct{}

func (noOwner) CollectiveDone(error) {}

func (a *arguments) dropData() {
	a.Send, a.Recv, a.Blocks, a.Joiner = datatype.Data{}, datatype.Data{}, nil, nil
}
