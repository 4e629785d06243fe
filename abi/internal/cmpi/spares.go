package cmpi

import (
	"sync"

	"github.com/ompi-go/ompi-go/mpi"
)

// requestTable keeps spent requests in their places and hands them out again, so
// that a message allocates nothing.
type requestTable struct {
	table[requestObject]
	facts   []requestFacts
	spareMu sync.Mutex // taken before the instance's lock
	spare   *requestObject
}

// take returns a request whose state is still unused.
func (t *requestTable) take() *requestObject {
	t.spareMu.Lock()
	r := t.takeLocked()
	t.spareMu.Unlock()
	return r
}

func (t *requestTable) takeLocked() *requestObject {
	r := t.spare
	if r == nil {
		return t.grow()
	}
	t.spare = r.nextSpare
	return r
}

func (t *requestTable) grow() *requestObject {
	r := &requestObject{requestFacts: new(requestFacts)} // a stray handle may find it at once
	h := t.add(r)
	r.requestFacts = entryOf(t.facts, h)
	r.handle = h
	return r
}

// spareRequests is a list of spent requests that goes back under one lock.
type spareRequests struct {
	first, last *requestObject
}

func (t *requestTable) keep(spent spareRequests) {
	if spent.first != nil {
		t.spareMu.Lock()
		spent.last.nextSpare, t.spare = t.spare, spent.first
		t.spareMu.Unlock()
	}
}

// spend adds r to s, once it holds nothing.
func (l *Library) spend(r *requestObject, s *spareRequests) {
	if r.role == shared {
		return
	}
	l.strip(r)
	if r.nextSpare, s.first = s.first, r; s.last == nil {
		s.last = r
	}
}

// strip lets go of all that r holds.
func (l *Library) strip(r *requestObject) {
	_ = r.on.drop() // the call that freed it has run all that can fail
	if r.operands.op != nil {
		l.endUse(r.operands)
		r.operands = operatorUse{}
	}
	r.Request, r.persistent, r.again, r.general, r.on = mpi.Request{}, nil, nil, nil, nil
	r.state, r.role = unused, once
}

func (l *Library) recycle(r *requestObject) {
	var spent spareRequests
	l.spend(r, &spent)
	l.requests.keep(spent)
}
