package collective

import (
	"errors"
	"slices"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/progress"
	checks "github.com/ompi-go/ompi-go/internal/check"
	"github.com/ompi-go/ompi-go/mpierr"
)

// With mpi_check_collectives, a call begins with a check, which is the same
// whatever the arguments and so cannot itself be mismatched. Every rank sends its
// arguments to the coordinator, who answers with a result. After a bad one no rank runs
// the operation, so all get an error and the next call works.

// The contexts of a check. A rank's number may occur in both groups of an intercommunicator.
const (
	nearArgsContext = voteContexts - 3 + iota
	farArgsContext
	resultContext
)

// IsCheck reports whether one of a communicator's contexts, counted from its first, carries checks.
func IsCheck(context uint64) bool { return context >= nearArgsContext && context <= resultContext }

const (
	// persistentTag sets the checks of a series apart from those of numbered calls.
	persistentTag = 1 << 30

	// A result is empty, or else a class and a text.
	maxResult = 1280
)

// check is one rank's part in a check.
type check struct {
	comm  *Comm
	tag   int32
	seq   uint32 // the call's sequence number; 0 in a series
	owner Owner  // nil if the call blocks
	then  func(err error)
	event progress.Event

	own         checkedArgs
	coordinates bool
	receives    []checkReceive // what it receives: the result, or the arguments of all the others
	pending     int
	err         error
	over        bool
}

type checkReceive struct {
	pml.Request
	text    []byte
	pending bool
	check   *check
}

// CheckCalls turns the checks on. All ranks must call it, or none.
func (rt *Runtime) CheckCalls(checker *checks.Checker) { rt.checker = checker }

func (c *Comm) checks() bool { return c.rt.checker != nil && c.Size()+c.RemoteSize() > 1 }

// checkBlocking gives up the lock while it waits.
func (c *Comm) checkBlocking(a *Args) error {
	k := &check{comm: c, seq: c.entered, own: c.checkedArgsOf(a, true)}
	k.then = func(error) { k.event.Fire() }
	k.start(int32(c.entered % persistentTag))
	c.rt.engine.Wait(&k.event)
	c.calls = k.seq - 1 // after a mismatch the ranks would have counted differently
	return k.err
}

// startChecked starts a nonblocking operation as soon as it has passed its check.
func (c *Comm) startChecked(a *Args, series *tags, seq uint32, owner Owner) {
	held, k := *a, &check{comm: c, seq: seq, owner: owner, own: c.checkedArgsOf(a, series == nil)}
	var tag int32
	if series == nil {
		series = &tags{context: c.spec.Context + callContexts, call: seq}
		tag = int32(seq % persistentTag)
	} else {
		tag = int32(series.call%persistentTag) | persistentTag
	}
	c.running++
	k.then = func(err error) {
		if err != nil {
			owner.CollectiveDone(c.explain(owner, err))
		} else {
			c.launch(&held, series, seq, owner)
		}
		c.leave()
	}
	k.start(tag)
}

// coordinatorIsNear reports whether the coordinator, rank 0 of a group, is in this rank's own.
func (c *Comm) coordinatorIsNear() bool {
	near, far := c.spec.Members.Member(0), c.peers.Member(0)
	return c.rt.procs.Before(near.Proc, far.Proc) || near.Proc == far.Proc && near.Thread <= far.Thread
}

func (k *check) start(tag int32) {
	c := k.comm
	k.tag, k.coordinates = tag, c.Rank() == 0 && c.coordinatorIsNear()
	c.rt.checks = append(c.rt.checks, k)
	if k.coordinates {
		k.receives = make([]checkReceive, c.Size()+c.RemoteSize()-1)
		k.pending = len(k.receives)
		for i := range k.receives {
			context, rank, proc := c.participant(i + 1)
			k.receive(&k.receives[i], context, rank, proc, c.argsSize(k.own.Op))
		}
		return
	}
	context, coordinator := uint64(nearArgsContext), c.spec.Members.Proc(0)
	if !c.coordinatorIsNear() {
		context, coordinator = farArgsContext, c.peers.Proc(0)
	}
	k.receives, k.pending = make([]checkReceive, 1), 1
	k.send(context, 0, coordinator, k.own.encode())
	k.receive(&k.receives[0], resultContext, 0, coordinator, maxResult)
}

// participant finds a rank by its index among those of the coordinator's group and then of the other.
func (c *Comm) participant(i int) (context uint64, rank, proc int) {
	if i < c.Size() {
		return nearArgsContext, i, c.spec.Members.Proc(i)
	}
	return farArgsContext, i - c.Size(), c.peers.Proc(i - c.Size())
}

func (k *check) receive(in *checkReceive, context uint64, rank, proc, size int) {
	c := k.comm
	in.check, in.pending, in.text = k, true, make([]byte, size)
	in.Envelope = pml.Envelope{Context: c.spec.Context + context, Source: int32(rank), Dest: int32(c.Rank()), Tag: k.tag}
	in.Peer, in.Data, in.Owner = proc, datatype.Bytes(in.text), in
	c.rt.pml.Recv(&in.Request)
}

// send does not wait. A peer's failure shows in the communicator.
func (k *check) send(context uint64, rank, proc int, text []byte) {
	c := k.comm
	envelope := pml.Envelope{Context: c.spec.Context + context, Source: int32(c.Rank()), Dest: int32(rank), Tag: k.tag}
	if data := datatype.Bytes(text); !c.rt.pml.TrySend(&envelope, proc, data) {
		c.rt.pml.Send(&pml.Request{Envelope: envelope, Sending: true, Peer: proc, Data: data, Owner: noOwner{}})
	}
}

// noOwner is the pml.Owner of a request that nobody waits for.
type noOwner struct{}

func (noOwner) Complete(*pml.Request) {}

// Complete implements pml.Owner. Arguments that are too long are those of another
// operation, as their first part shows.
func (in *checkReceive) Complete(r *pml.Request) {
	k := in.check
	in.pending = false
	k.pending--
	if r.Err == nil || errors.Is(r.Err, mpierr.Truncate) {
		in.text = in.text[:r.Status.Bytes]
	} else if k.err == nil {
		k.err = r.Err
	}
	if k.pending == 0 || k.err != nil {
		k.comm.rt.engine.Defer(k)
	}
}

// Run ends a check that has all its messages, or whose communicator has failed. It implements progress.Task.
func (k *check) Run() {
	if k.over {
		return
	}
	k.over = true
	c, rt := k.comm, k.comm.rt
	rt.checks = slices.DeleteFunc(rt.checks, func(other *check) bool { return other == k })
	switch {
	case k.pending > 0 || k.err != nil || rt.closed != nil:
		k.abort()
	case k.coordinates:
		result := k.compare()
		if k.err = errorOf(result); mpierr.ClassOf(k.err) == mpierr.NotSame {
			k.err = rt.checker.Mistake(k.own.call, k.err)
		}
		for i := range k.receives {
			_, rank, proc := c.participant(i + 1)
			k.send(resultContext, rank, proc, result)
		}
	default:
		k.err = errorOf(k.receives[0].text)
	}
	k.then(k.err)
}

func (k *check) abort() {
	if err := k.comm.Err(); err != nil {
		k.err = err
	}
	for i := range k.receives {
		if in := &k.receives[i]; in.pending && k.comm.rt.closed == nil {
			k.comm.rt.pml.Cancel(&in.Request, k.err)
		}
	}
}

func (k *check) compare() (result []byte) {
	all := make([]checkedArgs, 1, len(k.receives)+1)
	all[0] = k.own
	for i := range k.receives {
		all = append(all, decodeArgs(k.receives[i].text))
	}
	class, text := disagreement(all, k.comm.Size())
	if text == "" {
		return nil
	}
	return append([]byte{byte(class)}, text[:min(len(text), maxResult-1)]...)
}

func errorOf(result []byte) error {
	switch {
	case len(result) == 0:
		return nil
	case mpierr.Class(result[0]) == mpierr.Other:
		return mpierr.New(mpierr.Other, "%s; %w", result[1:], ErrElsewhere)
	}
	return mpierr.New(mpierr.Class(result[0]), "%w", Disagreement(result[1:]))
}

// Disagreement is the cause of a call that has failed its check. It names the calls' lines.
type Disagreement string

func (d Disagreement) Error() string { return string(d) }
