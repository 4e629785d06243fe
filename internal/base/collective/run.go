package collective

import (
	"cmp"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/op"
)

// spareRuns bounds the runs that are kept for reuse.
const spareRuns = 64

// run executes the schedule of one call, and those of its sub-calls. The
// caller's goroutine advances a blocking run, and the progress engine any other.
type run struct {
	comm        *Comm
	kernel      op.Kernel
	activations []activation // the call, and the sub-calls that are under way
	tags        *tags
	blocks      *blockSpaces // for the first activation

	err     error  // the first failure; from then on the run only plays its part
	culprit uint16 // the flags that tell others of it
	aborted bool   // the communicator has failed: no more steps are taken

	// Messages belong to the innermost activation, which waits for them before it ends.
	transfers []*transfer  // the first started of them are in use
	outgoing  pml.Envelope // of the message being sent
	started   int
	pending   int
	irregular []*transfer // complete, and in need of a look

	operands operands
	reducing bool // a user's operator has them
	midRound bool // the steps after that reduction are next, whatever messages are pending

	seq       uint32 // the sequence number of a nonblocking call, among those entered
	owner     Owner  // nil if the call blocks
	event     progress.Event
	scheduled bool // it is being advanced, or will be
	ownTags   tags
	index     int // among the runtime's active runs
}

// activation is a run's activation record for one schedule: its spaces, and the next step.
type activation struct {
	plan   *plan
	spaces [coll.TempSpace + 1]datatype.Data
	blocks *blockSpaces // nil unless some space is known only by them
	temp   []byte

	context   uint64
	tag       int32
	exhausted []int32 // the ranks that have sent their last message too early

	next               int // the index of a step
	loopStart, loopEnd int
	turn, turnsLeft    int
}

func (act *activation) data(r *coll.Range) datatype.Data {
	if act.blocks != nil && len(act.blocks[r.Space].blocks) > 0 {
		return act.blocks[r.Space].slice(r)
	}
	from := r.Offset + act.turn*r.Stride
	return act.spaces[r.Space].Slice(from, from+r.Len)
}

// newRun returns a run with the tags of a series, or else with the communicator's next.
func (rt *Runtime) newRun(c *Comm, kernel op.Kernel, series *tags) *run {
	var r *run
	if last := len(rt.spareRuns) - 1; last >= 0 {
		r, rt.spareRuns = rt.spareRuns[last], rt.spareRuns[:last]
	} else {
		r = &run{blocks: new(blockSpaces)}
	}
	r.comm, r.kernel, r.tags, r.index = c, kernel.Unlocking((*operatorLock)(rt)), series, len(rt.active)
	rt.active = append(rt.active, r)
	if series == nil {
		r.ownTags = tags{context: c.spec.Context + callContexts, call: c.nextCall()}
		r.tags = &r.ownTags
	}
	return r
}

// retire ends r, which must not be touched again, and returns its outcome.
func (r *run) retire() error {
	rt, err := r.comm.rt, r.err
	last := len(rt.active) - 1
	rt.active[r.index], rt.active[last].index = rt.active[last], r.index
	rt.active[last], rt.active = nil, rt.active[:last]
	if !r.aborted && len(rt.spareRuns) < spareRuns {
		r.comm, r.owner, r.tags, r.err, r.culprit, r.scheduled = nil, nil, nil, nil, 0, false
		rt.spareRuns = append(rt.spareRuns, r)
	}
	return err
}

// await advances a blocking run to its end.
func (r *run) await() error {
	for !r.advance() {
		r.event.Reset()
		r.comm.rt.engine.Wait(&r.event)
	}
	return r.retire()
}

// Run advances a nonblocking run. It implements progress.Task.
func (r *run) Run() {
	r.scheduled = true
	if !r.advance() {
		r.scheduled = false
		return
	}
	c, owner := r.comm, r.owner
	err := r.retire()
	c.leave()
	owner.CollectiveDone(err)
}

// wake has r advanced soon.
func (r *run) wake() {
	switch {
	case r.owner == nil:
		r.event.Fire()
	case !r.scheduled:
		r.scheduled = true
		r.comm.rt.engine.Defer(r)
	}
}

// advance takes steps until it must wait, and reports whether the run is over.
func (r *run) advance() bool {
	for !r.reducing {
		if err := r.comm.Err(); err != nil && !r.complete() {
			return r.abort(err)
		}
		if r.midRound {
			r.midRound = false
			r.takeSteps(&r.activations[len(r.activations)-1])
			continue
		}
		if len(r.irregular) > 0 {
			r.review()
			continue
		}
		if r.pending > 0 {
			return false
		}
		r.forgetTransfers()
		if len(r.activations) == 0 {
			return true
		}
		r.takeSteps(&r.activations[len(r.activations)-1])
	}
	return false
}

// complete reports whether nothing is left to do but to return.
func (r *run) complete() bool {
	idle := r.pending == 0 && len(r.irregular) == 0 && !r.aborted && !r.midRound
	return idle && (len(r.activations) == 0 || len(r.activations) == 1 && r.activations[0].over())
}

func (act *activation) over() bool {
	return act.next == len(act.plan.Schedule.Steps) && act.turnsLeft == 0
}

// takeSteps goes on in act up to a step that waits.
func (r *run) takeSteps(act *activation) {
	for steps := act.plan.Schedule.Steps; ; act.next++ {
		if act.next == act.loopEnd {
			act.endTurn()
		}
		quiet := r.started == 0
		if act.next == len(steps) {
			if quiet {
				r.pop(act)
			}
			return
		}
		switch step := &steps[act.next]; step.Kind {
		case coll.StepSend:
			r.send(act, step)
		case coll.StepRecv:
			r.receive(act, step)
		case coll.StepCopy:
			datatype.Copy(act.data(&step.Dst), act.data(&step.Src))
		case coll.StepReduce:
			if !r.reduce(act, step) {
				act.next++
				return
			}
		case coll.StepLoop:
			act.loopStart, act.loopEnd, act.turnsLeft = act.next+1, act.next+1+step.Body, step.Turns-1
		case coll.StepWait:
			if !quiet {
				act.next++
				return
			}
		case coll.StepSub:
			if quiet {
				act.next++
				r.call(act, act.next-1)
			}
			return
		}
	}
}

func (act *activation) endTurn() {
	if act.turnsLeft > 0 {
		act.next, act.turn, act.turnsLeft = act.loopStart, act.turn+1, act.turnsLeft-1
	} else {
		act.turn = 0
	}
}

// call starts the sub-call at a step of act.
func (r *run) call(act *activation, step int) {
	sub := act.plan.Schedule.Steps[step].Sub
	send, recv := act.data(&sub.Send), act.data(&sub.Recv)
	p, err := r.comm.planSub(act.plan, step)
	if err == nil && (p.Direct != nil || p.General != nil) {
		a := Args{Fault: r.err, Args: coll.Args{
			Op: sub.Op, InPlace: sub.InPlace, Blocking: p.call.Blocking, Root: sub.Root, Bytes: sub.Bytes,
			Send: send, Recv: recv, Kernel: r.kernel,
		}}
		if a.Blocking {
			a.Blocks = blocksOf(&p.call, send, recv)
		}
		p, err = r.comm.runDirect(p, &a)
	}
	if p != nil {
		r.push(p, send, recv)
	} else if err != nil {
		r.fail(err)
	}
}

func (r *run) push(p *plan, send, recv datatype.Data) {
	r.activations = append(r.activations, activation{plan: p})
	act := &r.activations[len(r.activations)-1]
	if p.Schedule.Temp > 0 && r.err == nil { // the sizes of a call that has failed may be absurd
		act.temp = r.comm.rt.Scratch(p.Schedule.Temp)
	}
	act.spaces = [...]datatype.Data{send, recv, datatype.Bytes(act.temp)}
	act.context, act.tag = r.tags.next(p.call.Attr.Group())
}

func (r *run) pop(act *activation) {
	r.comm.rt.Recycle(act.temp)
	if act.blocks != nil {
		act.blocks.forget()
	}
	*act = activation{}
	r.activations = r.activations[:len(r.activations)-1]
}

// abort gives the run up, and reports whether the PML is done with its buffers.
func (r *run) abort(cause error) bool {
	rt := r.comm.rt
	if !r.aborted {
		r.aborted, r.err = true, cmp.Or(r.comm.fault, cause)
		for _, t := range r.transfers[:r.started] {
			if t.pending && rt.closed == nil {
				rt.pml.Cancel(&t.Request, cause)
			}
		}
	}
	return r.pending == 0 || rt.closed != nil
}
