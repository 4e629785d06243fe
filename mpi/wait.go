package mpi

import (
	"context"
	"errors"
	"slices"

	"github.com/ompi-go/ompi-go/mpierr"
)

// WaitAll waits for all the requests. If some failed, the error has the class of
// the first and wraps them all; each request still gives its own result.
func WaitAll(reqs ...Request) error {
	var s *Session // whose lock is held
	var errs []error
	for reqs = skipSucceeded(reqs); len(reqs) > 0; reqs = skipSucceeded(reqs[1:]) {
		r := &reqs[0]
		if r.op != nil && r.op.session != s {
			s.unlock()
			s = r.op.session
			s.engine.Lock()
		}
		if r.pending() {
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

// unlock takes a nil s.
func (s *Session) unlock() {
	if s != nil {
		s.engine.Unlock()
	}
}

// TestAll reports whether all the requests are complete, and if so what WaitAll would.
func TestAll(reqs ...Request) (bool, error) {
	for _, r := range reqs {
		if !r.complete() {
			return false, nil
		}
	}
	return true, WaitAll(reqs...)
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
	index, status = Undefined, emptyStatus
	if mixed := take(reqs, wait, func(i int, r Request) bool {
		index = i
		status, err = r.outcome()
		return false
	}); mixed != nil {
		return Undefined, emptyStatus, false, mpierr.In(call, mixed)
	}
	return index, status, index != Undefined || !slices.ContainsFunc(reqs, Request.active), err
}

func takeSome(call string, reqs []Request, wait bool) (indices []int, statuses []Status, _ error) {
	var errs []error
	if mixed := take(reqs, wait, func(i int, r Request) bool {
		status, err := r.outcome()
		indices, statuses = append(indices, i), append(statuses, status)
		if err != nil {
			errs = append(errs, err)
		}
		return true
	}); mixed != nil {
		return nil, nil, mpierr.In(call, mixed)
	}
	return indices, statuses, joined(call, errs)
}

func (r Request) active() bool { return r.slab != nil }
func (r Request) ready() bool  { return r.active() && !r.pending() }

// take waits or polls for a request to be complete. Then it zeroes the complete
// ones and hands them to yield, for as long as that returns true.
func take(reqs []Request, wait bool, yield func(int, Request) bool) error {
	var s *Session
	for _, r := range reqs {
		if r.op == nil {
			continue
		}
		if s != nil && s != r.op.session {
			return mpierr.New(ErrRequest, "the requests belong to different sessions")
		}
		s = r.op.session
	}
	if s != nil {
		s.engine.Lock()
		defer s.engine.Unlock()
		if anyReady := func() bool { return slices.ContainsFunc(reqs, Request.ready) }; !wait {
			s.test(anyReady)
		} else if !anyReady() {
			_ = s.waitAny(context.Background(), reqs...)
		}
	}
	for i, r := range reqs {
		if r.ready() {
			if reqs[i] = (Request{}); !yield(i, r) {
				break
			}
		}
	}
	return nil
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
