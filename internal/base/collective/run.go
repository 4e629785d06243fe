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
	comm   *Comm
	kernel op.Kernel
	frames []frame // the call, and the sub-calls that are under way
	tags   *tags
	blocks *blockSpaces // for the first frame

	err     error  // the first failure; from then on the run only plays its part
	culprit uint16 // the flags that tell others of it
	aborted bool   // the communicator has failed: no more steps are taken

	// Messages belong to the innermost frame, which waits for them before it ends.
	transfers []*transfer  // the first started of them are in use
	outgoing  pml.Envelope // of the message being sent
	started   int
	pending   int
	irregular []*transfer // complete, and in need of a look

	operands operands
	reducing bool // a user's operator has them
	midRound bool // the steps after that reduction are next, whatever messages are pending

	turn      uint32 // of a nonblocking call, among those entered
	owner     Owner  // nil if the call blocks
	event     progress.Event
	scheduled bool // it is being advanced, or will be
	ownTags   tags
	index     int // among the runtime's active runs
}

// frame is the place of a run in one schedule.
type frame struct {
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

func (f *frame) data(r *coll.Range) datatype.Data {
	if f.blocks != nil && len(f.blocks[r.Space].blocks) > 0 {
		return f.blocks[r.Space].slice(r)
	}
	from := r.Offset + f.turn*r.Stride
	return f.spaces[r.Space].Slice(from, from+r.Len)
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
			r.takeSteps(&r.frames[len(r.frames)-1])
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
		if len(r.frames) == 0 {
			return true
		}
		r.takeSteps(&r.frames[len(r.frames)-1])
	}
	return false
}

// complete reports whether nothing is left to do but to return.
func (r *run) complete() bool {
	idle := r.pending == 0 && len(r.irregular) == 0 && !r.aborted && !r.midRound
	return idle && (len(r.frames) == 0 || len(r.frames) == 1 && r.frames[0].over())
}

func (f *frame) over() bool { return f.next == len(f.plan.Schedule.Steps) && f.turnsLeft == 0 }

// takeSteps goes on in f up to a step that waits.
func (r *run) takeSteps(f *frame) {
	for steps := f.plan.Schedule.Steps; ; f.next++ {
		if f.next == f.loopEnd {
			f.endTurn()
		}
		quiet := r.started == 0
		if f.next == len(steps) {
			if quiet {
				r.pop(f)
			}
			return
		}
		switch step := &steps[f.next]; step.Kind {
		case coll.StepSend:
			r.send(f, step)
		case coll.StepRecv:
			r.receive(f, step)
		case coll.StepCopy:
			datatype.Copy(f.data(&step.Dst), f.data(&step.Src))
		case coll.StepReduce:
			if !r.reduce(f, step) {
				f.next++
				return
			}
		case coll.StepLoop:
			f.loopStart, f.loopEnd, f.turnsLeft = f.next+1, f.next+1+step.Body, step.Turns-1
		case coll.StepWait:
			if !quiet {
				f.next++
				return
			}
		case coll.StepSub:
			if quiet {
				f.next++
				r.call(f, f.next-1)
			}
			return
		}
	}
}

func (f *frame) endTurn() {
	if f.turnsLeft > 0 {
		f.next, f.turn, f.turnsLeft = f.loopStart, f.turn+1, f.turnsLeft-1
	} else {
		f.turn = 0
	}
}

// call starts the sub-call at a step of f.
func (r *run) call(f *frame, step int) {
	sub := f.plan.Schedule.Steps[step].Sub
	send, recv := f.data(&sub.Send), f.data(&sub.Recv)
	p, err := r.comm.planSub(f.plan, step)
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
	r.frames = append(r.frames, frame{plan: p})
	f := &r.frames[len(r.frames)-1]
	if p.Schedule.Temp > 0 && r.err == nil { // the sizes of a call that has failed may be absurd
		f.temp = r.comm.rt.Scratch(p.Schedule.Temp)
	}
	f.spaces = [...]datatype.Data{send, recv, datatype.Bytes(f.temp)}
	f.context, f.tag = r.tags.next(p.call.Attr.Group())
}

func (r *run) pop(f *frame) {
	r.comm.rt.Recycle(f.temp)
	if f.blocks != nil {
		f.blocks.forget()
	}
	*f = frame{}
	r.frames = r.frames[:len(r.frames)-1]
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
