package rdma

import (
	"cmp"
	"fmt"
	"time"

	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/osc"
)

// A short access is quickest as a frame, but only while the target polls. So after
// a flush that was answered late, short accesses go by remote memory for about as
// long as that flush took. Either way then costs a small multiple of the better one.
// A target that has answered many in time has only been interrupted, and is let off once.
const (
	lateAnswer = 10 * time.Microsecond
	accessTime = time.Microsecond // of a short one by remote memory
	maxDetour  = 4096             // accesses
	trusted    = 16               // answers in time
)

// target is what an origin keeps for a rank that it accesses.
type target struct {
	window    osc.Window
	rank      int
	link      *btl.RemoteLink // nil if all goes by messages
	key       []byte          // nil until it has come
	shortSize int
	index     int // in the module's remote

	detour     int   // how many more short accesses go by remote memory
	prompt     int   // answers in time since the last late one
	framed     bool  // one has gone as a frame since the last flush
	unflushed  bool  // a put may not have arrived
	unreported error // what the next flush has to report

	// Accesses end in any order, and are retired in the order of starting.
	first, last      *access
	started, retired uint64
	spare            *access
}

// access is one that the BTL has been given.
type access struct {
	btl.Access
	target   *target
	next     *access
	done     osc.Completion
	starting bool
	ended    bool
	err      error
}

// prefersFrames reports whether an access of n bytes should go by messages.
func (t *target) prefersFrames(n int) bool {
	switch {
	case t.link == nil:
		return true
	case n >= t.shortSize:
		return false
	case t.detour > 0:
		t.detour--
		return false
	}
	t.framed = true
	return true
}

// answeredAfter notes how long a flush has waited for the target.
func (t *target) answeredAfter(wait time.Duration) {
	switch {
	case !t.framed:
	case wait < lateAnswer:
		t.prompt++
	case t.prompt >= trusted:
		t.prompt = 0
	default:
		t.prompt = 0
		t.detour = int(min(wait/accessTime, maxDetour))
	}
	t.framed = false
}

// start begins an access, unless it should go by messages. One that fails at once
// does too, and so do all after it: the memory may be such that the BTL cannot reach
// it, and otherwise it is the target that can say what is wrong.
func (t *target) start(op btl.AccessOp, data []byte, offset int, done osc.Completion) (taken bool) {
	if t.key == nil {
		return false
	}
	if t.issue(op, data, offset, done) != nil {
		t.key = nil
		return false
	}
	t.unflushed = t.unflushed || op == btl.AccessPut
	return true
}

// issue gives the BTL an access. If that fails at once, issue returns the error and tells nobody.
func (t *target) issue(op btl.AccessOp, data []byte, offset int, done osc.Completion) error {
	a := t.spare
	if a == nil {
		a = &access{target: t}
		a.Owner = a
	}
	t.spare, a.next = a.next, nil
	a.Op, a.Data, a.At.Key, a.At.Offset = op, data, t.key, offset
	a.starting, a.ended = true, false
	t.link.Start(&a.Access)
	if a.starting = false; a.ended {
		t.spare, a.next = a, t.spare
		if a.err == nil && done != nil {
			done.Done(nil)
		}
		return a.err
	}
	if t.first == nil {
		t.first = a
	} else {
		t.last.next = a
	}
	t.last, a.done = a, done
	t.started++
	return nil
}

// Accessed implements btl.Accessor.
func (a *access) Accessed(_ *btl.Access, err error) {
	if a.ended, a.err = true, err; a.starting {
		return
	}
	t, done := a.target, a.done
	if a.done = nil; done != nil {
		done.Done(t.explain(err))
	}
	if done == nil || a.Op == btl.AccessPut {
		t.unreported = cmp.Or(t.unreported, t.explain(err))
	}
	for oldest := t.first; oldest != nil && oldest.ended; oldest = t.first {
		t.first, oldest.next, t.spare = oldest.next, t.spare, oldest
		t.retired++
	}
}

func (t *target) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("an access to the memory of rank %d failed: %w", t.rank, err)
}

// flush sees to it that the puts so far will have arrived when wait returns, unless local is set.
func (t *target) flush(local bool) {
	if t.unflushed && !local {
		t.unflushed = false
		if err := t.issue(btl.AccessFlush, nil, 0, nil); err != nil {
			t.unreported = cmp.Or(t.unreported, t.explain(err))
		}
	}
}

// wait waits for the accesses so far, and returns the unreported error.
func (t *target) wait() error {
	if goal := t.started; t.retired < goal {
		if err := t.window.Await(t.rank, func() (bool, error) { return t.retired >= goal, nil }); err != nil {
			return err
		}
	}
	unreported := t.unreported
	t.unreported = nil
	return unreported
}
