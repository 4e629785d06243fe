package mpi

import (
	"context"
	"errors"

	"github.com/ompi-go/ompi-go/mpierr"
)

// WaitAll waits for all the requests. If some failed, the error has the class of
// the first and wraps them all; each request still gives its own result.
func WaitAll(reqs ...Request) error {
	reqs = skipSucceeded(reqs)
	if r := recorderOf(reqs); r != nil {
		if entered := r.Enter(0); entered.Counts() {
			return recorded{r, entered}.err(WaitAll(reqs...))
		}
	}
	var s *Session // whose lock is held
	var errs []error
	for ; len(reqs) > 0; reqs = skipSucceeded(reqs[1:]) {
		r := &reqs[0]
		if s = s.relock(r); r.pending() {
			s.wait(*r)
		}
		if r.slab != nil && r.slab.cells != nil {
			if _, err := r.outcome(); err != nil {
				errs = append(errs, err)
			}
		}
	}
	s.unlock()
	return joined("WaitAll", errs)
}

// skipSucceeded drops the leading requests that were done at once, as short sends are.
func skipSucceeded(reqs []Request) []Request {
	for len(reqs) > 0 && reqs[0].slab == &noSurprises {
		reqs = reqs[1:]
	}
	return reqs
}

// relock trades the lock of s, which may be nil, for that of r's session, if it has one.
func (s *Session) relock(r *Request) *Session {
	if r.op == nil || r.op.session == s {
		return s
	}
	return r.op.session.lockAfter(s)
}

func (s *Session) lockAfter(other *Session) *Session {
	other.unlock()
	s.engine.Lock()
	return s
}

// unlock takes a nil s.
func (s *Session) unlock() {
	if s != nil {
		s.engine.Unlock()
	}
}

// TestAll reports whether all the requests are complete, and if so what WaitAll would.
func TestAll(reqs ...Request) (bool, error) {
	if r := recorderOf(reqs); r != nil {
		defer r.Leave(r.Enter(0))
	}
	var s *Session // whose lock is held
	surprises := false
	for i := range reqs {
		r := &reqs[i]
		if s = s.relock(r); r.pending() && !s.test(func() bool { return !r.pending() }) {
			s.unlock()
			return false, nil
		}
		surprises = surprises || r.slab != nil && r.slab.cells != nil
	}
	if s.unlock(); surprises {
		return true, WaitAll(reqs...)
	}
	return true, nil
}

// WaitAny waits for one of the requests that are not zero. It returns its index
// and its result, and zeroes it in reqs. If all are zero the index is Undefined.
func WaitAny(reqs []Request) (int, Status, error) {
	i, status, _, err := takeAny("WaitAny", reqs, true)
	return i, status, err
}

// TestAny is WaitAny without the wait. It returns false if that would have to wait.
func TestAny(reqs []Request) (int, Status, bool, error) { return takeAny("TestAny", reqs, false) }

// WaitSome is WaitAny for all the requests that are complete by then. It returns
// no index if all are zero, and errors as WaitAll does.
func WaitSome(reqs []Request) ([]int, []Status, error) { return takeSome("WaitSome", reqs, true) }

// TestSome is WaitSome without the wait.
func TestSome(reqs []Request) ([]int, []Status, error) { return takeSome("TestSome", reqs, false) }

func takeAny(call string, reqs []Request, wait bool) (index int, status Status, done bool, err error) {
	if r := recorderOf(reqs); r != nil {
		defer r.Leave(r.Enter(0))
	}
	var search search
	defer search.end()
	if index = search.await(reqs, wait); index == Undefined {
		return Undefined, emptyStatus, !search.pending && !search.mixed, search.err(call)
	}
	status, err = reqs[index].outcome()
	reqs[index] = Request{}
	return index, status, true, err
}

func takeSome(call string, reqs []Request, wait bool) (indices []int, statuses []Status, _ error) {
	if r := recorderOf(reqs); r != nil {
		defer r.Leave(r.Enter(0))
	}
	var search search
	defer search.end()
	var errs []error
	for i := search.await(reqs, wait); i != Undefined; i = search.next(reqs, i+1) {
		status, err := reqs[i].outcome()
		indices, statuses, reqs[i] = append(indices, i), append(statuses, status), Request{}
		if err != nil {
			errs = append(errs, err)
		}
	}
	if indices == nil {
		return nil, nil, search.err(call)
	}
	return indices, statuses, joined(call, errs)
}

// search looks for complete requests. From the first that has a session on, it holds that one's lock.
type search struct {
	session *Session
	pending bool // it has passed a request that is not complete
	mixed   bool // it has stopped at one of another session
}

func (q *search) end() { q.session.unlock() }

func (q *search) err(call string) error {
	if q.mixed {
		return mpierr.In(call, mpierr.New(ErrRequest, "the requests belong to different sessions"))
	}
	return nil
}

// next returns the index of the first complete request that is not zero, or Undefined.
func (q *search) next(reqs []Request, from int) int {
	for i := from; i < len(reqs); i++ {
		r := &reqs[i]
		if r.slab == nil {
			continue
		}
		if r.op != nil && r.op.session != q.session {
			if q.mixed = q.session != nil; q.mixed {
				break
			}
			q.session = q.session.relock(r)
		}
		if !r.pending() {
			return i
		}
		q.pending = true
	}
	return Undefined
}

// await is next after a wait or a poll, if none is complete yet.
func (q *search) await(reqs []Request, wait bool) int {
	i := q.next(reqs, 0)
	if i != Undefined || !q.pending || q.mixed {
		return i
	}
	// The requests need another look only if some operation has ended.
	s := q.session
	ended := s.operations.ended
	found := func() bool {
		if ended != s.operations.ended {
			ended, i = s.operations.ended, q.next(reqs, 0)
		}
		return i != Undefined
	}
	if !wait {
		s.test(found)
		return i
	}
	for s.engine.Spin() && !found() {
	}
	if !found() {
		_ = s.waitAny(context.Background(), reqs...)
		found()
	}
	return i
}

func joined(call string, errs []error) error {
	switch len(errs) {
	case 0:
		return nil
	case 1:
		return errs[0]
	}
	return mpierr.In(call, errors.Join(errs...))
}
