package active

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/osc"
)

// target is what an origin keeps for a rank that it sends requests to.
//
// Requests are numbered from 1. One is retired, in order, when it is both sent
// and confirmed.
type target struct {
	module     *Module
	rank       int
	link       *btl.Link
	err        error // why it cannot be used any more
	unreported error // what the next flush has to report

	first, last                *request // not yet retired
	awaited                    *request // the first that waits for an answer
	issued, confirmed, retired uint64
	asked                      uint64 // the last request that has an answer
	answers                    uint32
	unsent, fetching           int
	owed, unasked              int // credit in use, and the part of it that no answer is due for

	accesses    int  // since the last flush
	flushesEach bool // that one followed a single access

	// While a BTL writes a frame straight into a result, that buffer cannot be
	// handed back. If its request is given up meanwhile, abandoned is told afterwards.
	landing   bool
	abandoned osc.Completion

	types     [slots]*datatype.Type
	described int

	lockState lockState
	denial    error
	posted    bool
}

type lockState uint8

const (
	unlocked lockState = iota
	requested
	held
)

// request is an access, or one piece of it, or a flush or an unlock.
type request struct {
	btl.Transfer
	target *target
	next   *request
	number uint64
	cost   int
	sent   bool

	result   datatype.Data // where the answer goes
	received int
	done     osc.Completion
	quiet    bool // the last piece will tell done of the same failure
	small    [2 * osc.MaxComparand]byte
}

func (m *Module) target(rank int) *target {
	t := m.targets.Get(rank)
	if t == nil {
		link := m.link(rank)
		t = &target{module: m, rank: rank, link: link, err: link.Err(), types: [slots]*datatype.Type{byteSlot: datatype.Byte}}
		m.targets.Set(rank, t)
		m.used = append(m.used, t)
	}
	return t
}

func (t *target) request(h btl.Header, cost int) *request {
	r := t.module.requests.get()
	r.Header, r.Owner, r.target, r.cost = t.module.stamp(h), r, t, cost
	return r
}

func (r *request) hasAnswer() bool {
	return r.Header.Op >= frameGet && r.Header.Op <= frameUnlock || r.Header.Flags&andFlush != 0
}

// issueAccess saves a program that flushes each access the flush's own frame. A wrong guess costs one answer.
func (r *request) issueAccess() {
	t := r.target
	if t.flushesEach && t.accesses == 1 && r.done == nil && !r.hasAnswer() && r.Data.Len() <= t.link.Limits().Frame {
		r.Header.Flags |= andFlush
		r.cost += overhead
	}
	r.issue()
}

func (r *request) issue() {
	t := r.target
	t.issued++
	t.unsent++
	t.owed += r.cost
	t.unasked += r.cost
	r.number = t.issued
	if t.first == nil {
		t.first = r
	} else {
		t.last.next = r
	}
	t.last = r
	if r.hasAnswer() {
		t.asked, t.unasked, t.awaited = r.number, 0, cmp.Or(t.awaited, r)
	}
	if r.result.Len() > 0 {
		t.fetching++
	}
	t.link.Stream(&r.Transfer)
	if t.unasked > t.module.credit/4 {
		t.askAfterAll() // so that credit comes back before it runs out
	}
}

// askAfterAll sees to it that every request so far will be confirmed.
func (t *target) askAfterAll() {
	if t.asked != t.issued && t.err == nil {
		t.request(btl.Header{Op: frameFlush}, overhead).issue()
	}
}

func (t *target) flush() {
	if t.accesses > 0 {
		t.flushesEach, t.accesses = t.accesses == 1, 0
	}
	t.askAfterAll()
}

func (t *target) usesBuffers() bool { return t.unsent+t.fetching > 0 }

// settle waits for the requests that an answer will confirm, and returns the unreported error.
func (t *target) settle(local bool) error {
	if goal := t.asked; t.retired < goal && t.err == nil && (!local || t.usesBuffers()) {
		if err := t.await(goal); err != nil {
			return err
		}
		if t.confirmed < goal {
			t.unreported = cmp.Or(t.unreported, t.err)
		}
	}
	unreported := t.unreported
	t.unreported = nil
	return unreported
}

// quickSpins outlasts a round trip inside a node, and the peer's own requests meanwhile.
const quickSpins = 4

// await waits until so many requests are retired, or the target has failed.
func (t *target) await(goal uint64) error {
	m := t.module
	for range quickSpins {
		if m.host.Progress.Spin(); t.retired >= goal || t.err != nil {
			return m.window.Err()
		}
	}
	began := time.Now()
	err := m.window.Await(t.rank, func() (bool, error) { return t.retired >= goal || t.err != nil, nil })
	m.waited += time.Since(began)
	return err
}

// Sent implements btl.Sender.
func (r *request) Sent(_ *btl.Transfer, err error) {
	t := r.target
	r.sent = true
	t.unsent--
	if !r.hasAnswer() {
		r.finish(err)
	}
	if err != nil {
		t.fail(err)
	}
	t.retire()
}

func (r *request) finish(err error) {
	if done := r.done; done != nil {
		r.done = nil
		done.Done(err)
	}
}

func (t *target) retire() {
	for r := t.first; r != nil && r.sent && r.number <= t.confirmed; r = t.first {
		t.first, t.retired = r.next, r.number
		t.owed -= r.cost
		*r = request{}
		t.module.requests.put(r)
	}
}

// fail gives up the target, and the requests that wait for its answers.
func (t *target) fail(err error) {
	if t.err != nil {
		t.landed()
		return
	}
	if t.err = err; t.confirmed < t.issued {
		t.unreported = cmp.Or(t.unreported, err)
	}
	for r := t.awaited; r != nil; r = r.next {
		if r.hasAnswer() {
			r.finish(err)
		}
	}
	t.awaited = nil
	t.module.host.Progress.Nudge()
}

// abandon is fail for when the link may never end its transfers.
func (t *target) abandon(err error) {
	if t.landing && t.err == nil {
		t.abandoned, t.awaited.done = t.awaited.done, nil
	}
	t.fail(err)
	for r := t.first; r != nil; r = r.next {
		r.finish(err)
	}
}

// landed says that no frame is on its way into a result.
func (t *target) landed() {
	abandoned := t.abandoned
	if t.landing, t.abandoned = false, nil; abandoned != nil {
		abandoned.Done(t.err)
	}
}

func (t *target) lock(kind osc.LockKind) error {
	if t.err != nil || kind == osc.Unchecked && t.module.window.Maps(t.rank) {
		return t.err
	}
	if t.lockState == unlocked {
		t.lockState = requested
		if kind == osc.Unchecked {
			t.lockState = held
		}
		t.link.Stream(&t.module.message(btl.Header{Op: frameLock, Tag: int32(kind)}).Transfer)
	}
	return t.module.window.Await(t.rank, func() (bool, error) {
		if t.lockState == unlocked {
			return true, t.denial
		}
		return t.lockState == held, t.err
	})
}

func (t *target) unlock() {
	if t.lockState == held && t.err == nil {
		t.lockState = unlocked
		t.request(btl.Header{Op: frameUnlock}, overhead).issue()
	}
}

// receive handles a frame from the target.
func (t *target) receive(h *btl.Header, payload []byte) error {
	switch h.Op {
	case frameAnswer, frameFailure:
		return t.answered(h, payload)
	case frameRefusal:
		t.unreported = cmp.Or(t.unreported, errorOf(h, payload))
	case frameGrant, frameDenial:
		if t.lockState != requested {
			return errors.New("word of a lock that was not asked for")
		}
		if t.lockState, t.denial = held, nil; h.Op == frameDenial {
			t.lockState, t.denial = unlocked, errorOf(h, payload)
		}
	case framePost:
		t.posted = true
	default:
		return fmt.Errorf("the unknown operation %d", h.Op)
	}
	return nil
}

func (t *target) place(h *btl.Header, n int) []byte {
	if t.awaited == nil || h.ID != t.answers || h.Arg < uint64(t.awaited.received) {
		return nil
	}
	part, _ := piece(t.awaited.result, h, n)
	memory, _ := part.Contiguous()
	t.landing = len(memory) > 0
	return memory
}

func (t *target) answered(h *btl.Header, payload []byte) error {
	r := t.awaited
	if t.landed(); t.err != nil {
		return nil //nolint:nilerr // its request has been failed, which is no fault of the peer's
	}
	if r == nil || h.ID != t.answers {
		return errors.New("an answer that no request waits for")
	}
	var err error
	if h.Op == frameFailure {
		if err = errorOf(h, payload); r.done == nil && !r.quiet {
			t.unreported = cmp.Or(t.unreported, err)
		}
	} else {
		part, ok := piece(r.result, h, len(payload))
		if !ok || h.Arg != uint64(r.received) {
			return fmt.Errorf("%d bytes at offset %d of an answer of %d", len(payload), h.Arg, r.result.Len())
		}
		store(part, payload)
		if r.received += len(payload); r.received < r.result.Len() {
			return nil
		}
	}
	if r.result.Len() > 0 {
		t.fetching--
	}
	t.answers++
	t.confirmed = r.number
	for t.awaited = r.next; t.awaited != nil && !t.awaited.hasAnswer(); {
		t.awaited = t.awaited.next
	}
	r.finish(err)
	t.retire()
	return nil
}
