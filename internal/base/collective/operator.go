package collective

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/coll"
)

// A user's operator may take long, or wait for a lock of the application's whose
// holder wants the instance's. So its function always runs outside that lock.

// operatorLock is the instance's lock as a kernel gives it up.
type operatorLock Runtime

func (l *operatorLock) Unlock() {
	l.operators++
	l.engine.Unlock()
}

func (l *operatorLock) Lock() {
	l.engine.Lock()
	(*Runtime)(l).operatorReturned()
}

func (rt *Runtime) operatorReturned() {
	if rt.operators--; rt.closed != nil {
		rt.engine.Nudge()
	}
}

// operatorsReturned is what Close waits for, since the operands may lie in a component's memory.
type operatorsReturned Runtime

func (c *operatorsReturned) Holds() bool { return c.operators == 0 }

// userStep is a run while it reduces by a user's operator. It is a progress.Task.
type userStep run

// operands are those of a reduction step.
type operands struct{ dst, left, right datatype.Data }

// reduce takes a reduction step, and reports whether the run may go on at once with the next.
func (r *run) reduce(act *activation, step *coll.Step) (goOn bool) {
	if r.err != nil {
		return true // a user's function must not see what is left in the buffers
	}
	o := operands{act.data(&step.Dst), act.data(&step.Src), act.data(&step.Right)}
	if !r.kernel.CallsUser() {
		r.apply(o)
		return true
	}
	rt := r.comm.rt
	r.operands, r.reducing, r.midRound = o, true, true
	rt.operators++
	// A nonblocking run is being advanced by a poll, which must keep the lock.
	switch {
	case r.owner == nil:
		(*userStep)(r).Run()
	case r.kernel.Pinned():
		rt.engine.Errand((*userStep)(r))
	default:
		rt.engine.Go((*userStep)(r))
	}
	return false
}

func (s *userStep) Run() {
	r := (*run)(s)
	defer func() { // even if the function ends its goroutine, as a failing test's does
		r.operands, r.reducing = operands{}, false
		r.comm.rt.operatorReturned()
		r.wake()
	}()
	if r.comm.Err() == nil {
		r.apply(r.operands)
	}
}

func (r *run) apply(o operands) {
	if err := r.kernel.Apply(o.dst, o.left, o.right); err != nil {
		r.fail(err)
	}
}
