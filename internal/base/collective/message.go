package collective

import (
	"errors"
	"slices"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Collectives take all but the first 64 of a communicator's 256 contexts: three
// for each subgroup.
const (
	voteContexts       = 64
	callContexts       = voteContexts + coll.MaxGroups
	persistentContexts = callContexts + coll.MaxGroups
)

// A tag holds the number of the call, and in its low bits that of the schedule
// among those which the call has run on the subgroup.
const (
	scheduleBits = 4
	tagMask      = 1<<31 - 1
)

// tags keeps the messages of each schedule of a call apart from all others.
type tags struct {
	context   uint64
	call      uint32
	schedules [coll.MaxGroups]uint8
}

func (t *tags) next(g coll.Group) (context uint64, tag int32) {
	t.schedules[g]++
	return t.context + uint64(g), int32((t.call<<scheduleBits | uint32(t.schedules[g])%(1<<scheduleBits)) & tagMask)
}

// The flags of a message. With flagLast, ranks that cut their data into
// different numbers of messages find that out, and neither waits for ever.
const (
	flagLast   = 1 << iota // the schedule sends no more to this peer
	flagFailed             // the call has failed, and the message is empty

	// The other bits hold one more than the rank where it failed, if they can.
	culpritShift = 2
	maxCulprit   = 1<<(16-culpritShift) - 2
)

// transfer is a send or a receive of a run.
type transfer struct {
	pml.Request
	run     *run
	pending bool
	final   bool // the last that the schedule receives from this peer
}

// fail records a failure of this rank's own.
func (r *run) fail(err error) {
	if r.err != nil {
		return
	}
	r.err, r.culprit = r.comm.explain(r.owner, err), flagFailed
	if !errors.Is(err, ErrElsewhere) && r.comm.Rank() <= maxCulprit {
		r.culprit |= uint16(r.comm.Rank()+1) << culpritShift
	}
}

// ErrElsewhere is the cause of an error that another rank has passed on.
var ErrElsewhere = errors.New("its own error tells why")

// OnFailure has f called with a run's error before other ranks hear of it. Its result takes the error's place.
func (rt *Runtime) OnFailure(f func(owner Owner, err error) error) { rt.onFailure = f }

func (c *Comm) explain(owner Owner, err error) error {
	if c.rt.onFailure == nil || c.Size()+c.RemoteSize() == 1 {
		return err
	}
	return c.rt.onFailure(owner, err)
}

func failedElsewhere(rank int) error {
	if rank == coll.NoRank {
		return mpierr.New(mpierr.Other, "the collective failed on another rank; %w", ErrElsewhere)
	}
	return mpierr.New(mpierr.Other, "the collective failed on rank %d; %w", rank, ErrElsewhere)
}

// peer returns the rank that a step of act names, and its process.
func (r *run) peer(act *activation, step *coll.Step) (rank int32, proc int) {
	member := step.Peer
	if list := act.plan.call.Ranks; list != nil {
		member = list[member]
	}
	return int32(member), r.comm.peers.Proc(member)
}

func (act *activation) atFinalMessage() bool { return act.plan.final[act.next] && act.turnsLeft == 0 }

func (r *run) send(act *activation, step *coll.Step) {
	rank, proc := r.peer(act, step)
	envelope := &r.outgoing
	*envelope = pml.Envelope{Context: act.context, Source: int32(r.comm.Rank()), Dest: rank, Tag: act.tag, Flags: r.culprit}
	if act.atFinalMessage() {
		envelope.Flags |= flagLast
	}
	var data datatype.Data
	if r.err == nil {
		data = act.data(&step.Src)
	}
	if messages := r.comm.rt.pml; !messages.TrySend(envelope, proc, data) {
		messages.Send(&r.newTransfer(*envelope, proc, data, true).Request)
	}
}

func (r *run) receive(act *activation, step *coll.Step) {
	rank, proc := r.peer(act, step)
	if slices.Contains(act.exhausted, rank) {
		return
	}
	t := r.newTransfer(pml.Envelope{Context: act.context, Source: rank, Dest: int32(r.comm.Rank()), Tag: act.tag}, proc, act.data(&step.Dst), false)
	t.final = act.atFinalMessage()
	r.comm.rt.pml.Recv(&t.Request)
}

func (r *run) newTransfer(envelope pml.Envelope, proc int, data datatype.Data, sending bool) *transfer {
	if r.started == len(r.transfers) {
		t := &transfer{run: r}
		t.Owner = t
		r.transfers = append(r.transfers, t)
	}
	t := r.transfers[r.started]
	r.started++
	r.pending++
	t.Envelope, t.Sending, t.Peer, t.Data = envelope, sending, proc, data
	t.pending, t.final = true, false
	return t
}

// forgetTransfers makes the transfers, which are all complete, free for reuse.
func (r *run) forgetTransfers() {
	for _, t := range r.transfers[:r.started] {
		t.Data = datatype.Data{}
	}
	r.started = 0
}

// Complete implements pml.Owner.
func (t *transfer) Complete(*pml.Request) {
	r := t.run
	t.pending = false
	r.pending--
	if !t.regular() && !r.aborted {
		r.irregular = append(r.irregular, t)
	} else if r.pending > 0 {
		return
	}
	r.wake()
}

func (t *transfer) regular() bool {
	if t.Err != nil || t.Sending {
		return t.Err == nil
	}
	var expected uint16
	if t.final {
		expected = flagLast
	}
	return t.Status.Flags == expected && t.Status.Bytes == t.Data.Len()
}

// review deals with the oldest transfer that did not end as planned.
func (r *run) review() {
	t := r.irregular[0]
	r.irregular = slices.Delete(r.irregular, 0, 1)
	truncated := errors.Is(t.Err, mpierr.Truncate)
	if t.Sending || t.Err != nil && !truncated {
		r.fail(t.Err)
		return
	}
	flags := t.Status.Flags
	last := flags&flagLast != 0
	switch {
	case r.err != nil:
	case flags&flagFailed != 0:
		r.err, r.culprit = failedElsewhere(int(flags>>culpritShift)-1), flags&^flagLast
	case truncated || t.final && !last && t.Status.Bytes == t.Data.Len():
		r.fail(r.mismatch(mpierr.Truncate, t.Source, "more"))
	default:
		r.fail(r.mismatch(mpierr.Count, t.Source, "less"))
	}

	switch {
	case t.final && !last:
		t.Data, t.pending = datatype.Data{}, true
		r.pending++
		r.comm.rt.pml.Recv(&t.Request) // and again, until the last one comes
	case last && !t.final:
		r.giveUpOn(t.Source)
	}
}

func (r *run) mismatch(class mpierr.Class, source int32, amount string) error {
	call := &r.activations[0].plan.call
	return mpierr.New(class, "rank %d sent %s than rank %d expects, which gave %d bytes to send and %d to receive; "+
		"the ranks must agree on the counts", source, amount, call.Rank, call.Input().Len, call.Output().Len)
}

// giveUpOn ends the receives from a rank that will send no more.
func (r *run) giveUpOn(rank int32) {
	act := &r.activations[len(r.activations)-1]
	act.exhausted = append(act.exhausted, rank)
	for _, t := range r.transfers[:r.started] {
		if t.pending && !t.Sending && t.Source == rank {
			r.comm.rt.pml.Cancel(&t.Request, mpierr.Canceled)
		}
	}
}
