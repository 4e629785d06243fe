package collective

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/internal/base/schedule"
	"github.com/ompi-go/ompi-go/mpierr"
)

// plan is a module's answer to a call, readied for running.
type plan struct {
	coll.Plan
	calls    *uint64 // the count of its Method
	shape    shape
	call     coll.Call
	module   int     // its index in the stack
	standing bool    // its General is offered all calls of the operation
	final    []bool  // for each step: no later one sends to its peer, or receives from it
	subs     []*plan // for each step that is a sub-call and has been reached
	below    *plan   // what a direct plan hands a call on to
}

func (c *Comm) callOf(a *Args) coll.Call {
	call := coll.Call{
		Op: a.Op, Commutative: a.Commutative, InPlace: a.InPlace, Blocking: a.Blocking,
		Rank: c.Rank(), Size: c.Size(), RemoteSize: c.RemoteSize(), Root: a.Root,
		Bytes: a.Bytes, RemoteBytes: a.RemoteBytes, Grain: a.Grain,
		SendCounts: slices.Clone(a.SendCounts), RecvCounts: slices.Clone(a.RecvCounts),
	}
	if n := &a.Neighbors; a.Op.Neighborhood() {
		call.Sources, call.Destinations, call.Cartesian = existing(n.Sources), existing(n.Destinations), n.Cartesian
	}
	if c.spec.Threads {
		call.Attr = call.Attr.WithThreads()
	}
	return call
}

// existing returns the neighbours, with NoRank for those that do not exist.
func existing(neighbors []int) []int {
	list := make([]int, len(neighbors))
	for i, rank := range neighbors {
		list[i] = max(rank, coll.NoRank)
	}
	return list
}

// planBelow returns what serves a call that the direct plan p has handed back:
// its own schedule, or else the first module below that takes it.
func (c *Comm) planBelow(p *plan) (_ *plan, err error) {
	switch {
	case p.below != nil:
	case len(p.Schedule.Steps) > 0:
		scheduled := *p
		scheduled.Direct, scheduled.General, p.below = nil, nil, &scheduled
	default:
		if p.below, err = c.choose(p.call, p.module+1, nil); err == nil && p.calls == &c.rt.subCalls {
			p.below.calls = p.calls
		}
	}
	return p.below, err
}

// planSub returns the plan for the sub-call at a step of p.
func (c *Comm) planSub(p *plan, step int) (*plan, error) {
	if p.subs == nil {
		p.subs = make([]*plan, len(p.Schedule.Steps))
	}
	if p.subs[step] == nil {
		sub := p.Schedule.Steps[step].Sub
		call, err := schedule.Sub(&p.call, sub, c.Subgroup(sub.Group))
		if err != nil {
			return nil, c.blame(p.module, p.call.Op, coll.LocalError{Err: err})
		}
		if p.subs[step], err = c.choose(call, 0, nil); err != nil {
			return nil, err
		}
		p.subs[step].calls = &c.rt.subCalls
		c.cache.weight += p.subs[step].weight() // it is kept for as long as p is
	}
	return p.subs[step], nil
}

// choose goes down the stack from the given module. It adds to refusals, unless that is nil.
func (c *Comm) choose(call coll.Call, first int, refusals *[]Refusal) (*plan, error) {
	p, err := c.ask(call, first, refusals)
	if err != nil {
		return nil, err
	}
	if p.Levels == coll.Flat && c.spansDomains(&call) {
		if split, err := c.ask(call, p.module+1, nil); err == nil && split.Levels == coll.Hierarchical {
			if refusals != nil {
				*refusals = append(*refusals, Refusal{c.modules[p.module].entry.Name, "the ranks lie in several NUMA domains"})
			}
			p = split
		}
	}
	entry := c.modules[p.module].entry
	if entry.Log.Enabled(context.Background(), slog.LevelDebug) {
		entry.Log.Debug("planned", "comm", c, "op", call.Op, "group", call.Attr.Group(), "bytes", call.Bytes, "algorithm", p.Algorithm)
	}
	p.calls = c.rt.counter(Method{call.Op, entry.Name, p.Algorithm})
	return p, nil
}

// ask returns the plan of the first module, from the given one on, that takes the call.
func (c *Comm) ask(call coll.Call, first int, refusals *[]Refusal) (*plan, error) {
	p := &plan{call: call}
	for p.module = first; p.module < len(c.modules); p.module++ {
		m := &c.modules[p.module]
		err := m.absent
		if err == nil {
			p.Plan, err = m.module.Plan(&p.call)
		}
		if err == nil {
			err = p.ready()
		}
		switch {
		case err == nil:
			return p, nil
		case !declined(err):
			return nil, c.blame(p.module, call.Op, err)
		case refusals != nil:
			*refusals = append(*refusals, Refusal{m.entry.Name, err.Error()})
		}
	}
	if refusals == nil {
		return c.ask(call, first, new([]Refusal)) // again, for the reasons
	}
	var asked []string
	for _, r := range *refusals {
		asked = append(asked, r.Component+": "+r.Reason)
	}
	return nil, mpierr.New(mpierr.UnsupportedOperation, "no coll component serves this %v (%s); see the coll parameter",
		call.Op, c.rt.stack.Explain(asked...))
}

// blame returns the error of a call that has no plan. If the other ranks may have
// theirs, they would wait for this one for ever, so the communicator ends.
func (c *Comm) blame(module int, op coll.Op, err error) error {
	entry := c.modules[module].entry
	err = fmt.Errorf("coll %s could not plan this %v: %w", entry.Name, op, err)
	if errors.As(err, new(coll.LocalError)) && c.spec.Revoke != nil {
		entry.Log.Error("revoking the communicator", "comm", c, "cause", err)
		c.fault = err
		c.spec.Revoke()
	}
	return err
}

// ready checks a module's answer, and finds the last message to and from each peer.
func (p *plan) ready() error {
	if p.Direct != nil && !p.call.Blocking {
		return framework.Decline("its algorithm %q serves only blocking calls", p.Algorithm)
	}
	if err := schedule.Validate(&p.Schedule, &p.call); err != nil || len(p.Schedule.Steps) == 0 {
		return err
	}
	type direction struct {
		kind coll.Kind
		peer int
	}
	steps, seen := p.Schedule.Steps, map[direction]bool{}
	p.final = make([]bool, len(steps))
	for i := len(steps) - 1; i >= 0; i-- {
		if d := (direction{steps[i].Kind, steps[i].Peer}); !seen[d] {
			seen[d], p.final[i] = true, true
		}
	}
	return nil
}
