package mpi

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/internal/base/collective"
)

// habits are the calls that an iterative program makes at every step. On one
// node, checking their arguments again would take as long as the operation, so a
// communicator remembers its Barrier and its latest few kinds of Allreduce.
type habits struct {
	barrier    collective.Planned
	hasBarrier bool

	reductions []habit
	oldest     int
}

const maxHabits = 4

type habit struct {
	reduction
	planned collective.Planned
}

// reduction is all that the checks and the plan of an Allreduce depend on, if
// its two buffers are alike.
type reduction struct {
	op      *Op
	typ     *datatype.Type
	count   int
	inPlace bool
}

func (h *habits) remember(a *arguments, planned *collective.Planned) {
	switch {
	case a.Op == coll.Barrier:
		h.barrier, h.hasBarrier = *planned, true
	case a.habit.typ == nil || a.Fault != nil:
	case len(h.reductions) < maxHabits:
		h.reductions = append(h.reductions, habit{a.habit, *planned})
	default:
		h.reductions[h.oldest], h.oldest = habit{a.habit, *planned}, (h.oldest+1)%maxHabits
	}
}

// barrier needs the lock.
func (c *Comm) barrier() error {
	if c.stack != nil && c.stack.hasBarrier && c.unusable() == nil {
		return c.stack.barrier.Run(datatype.Data{}, datatype.Data{})
	}
	return c.runLocked(new(arguments).barrier(c))
}

// allreduce needs the lock.
func (c *Comm) allreduce(send, recv *Buffer, op *Op) error {
	var kind reduction
	if send.inPlace() || send.typ == recv.typ && send.count == recv.count {
		kind = reduction{op, recv.typ, recv.count, send.inPlace()}
	}
	if c.stack != nil && c.unusable() == nil {
		for i := range c.stack.reductions {
			if h := &c.stack.reductions[i]; h.reduction == kind {
				if in, out := send.data(), recv.data(); !overlap(in, out) {
					return h.planned.Run(in, out)
				}
			}
		}
	}
	return c.allreduceAnew(send, recv, op, kind)
}

func (c *Comm) allreduceAnew(send, recv *Buffer, op *Op, kind reduction) error {
	a := arguments{habit: kind}
	return c.runLocked(a.allreduce(c, *send, *recv, op))
}
