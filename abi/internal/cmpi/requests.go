package cmpi

import (
	"errors"
	"slices"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

type requestObject struct {
	mpi.Request // zero while a persistent one is not started
	handle      handle
	persistent  *mpi.Persistent
	on          *object
}

func (r *requestObject) active() bool { return r != nil && r.Request != mpi.Request{} }

func (c *call) request(w Word) *requestObject { return lookup(c, &c.requests, w) }

// requestOrNull returns nil for MPI_REQUEST_NULL.
func (c *call) requestOrNull(h handle) *requestObject {
	if h == MPI_REQUEST_NULL {
		return nil
	}
	return c.request(Word(h))
}

func (c *call) addRequest(w Word, r *requestObject) {
	r.on = c.on
	r.handle = c.requests.add(r)
	c.putHandle(w, r.handle)
}

// putRequest fails the call itself for bad arguments, as C expects, but not for what befell the operation.
func (c *call) putRequest(w Word, r mpi.Request) {
	err := raw.Refusal(r)
	if err != nil && !errors.Is(err, mpi.ErrTruncate) && !errors.Is(err, mpi.ErrProcFailed) && !errors.Is(err, mpi.ErrRevoked) {
		c.fail(err)
		c.putHandle(w, MPI_REQUEST_NULL)
		return
	}
	c.addRequest(w, &requestObject{Request: r})
}

func (c *call) putPersistent(w Word, p *mpi.Persistent) {
	c.addRequest(w, &requestObject{persistent: p})
}

func (l *Library) freeRequest(r *requestObject) error {
	return errors.Join(r.persistent.Free(), l.requests.release(r.handle))
}

func (c *call) cancel(w Word) error {
	r := c.request(c.handleAt(w))
	if c.err != nil {
		return c.err
	}
	c.on = r.on
	return r.Cancel()
}

func (c *call) startAll(n int, w Word) error {
	if !c.readable(w, n) {
		return c.err
	}
	for _, h := range array[handle](w, n) {
		r := c.request(Word(h))
		if r == nil {
			break
		}
		if c.on = r.on; r.persistent == nil || r.active() {
			return mpierr.New(mpi.ErrRequest, "only a persistent request that is not active can be started")
		}
		r.Request = r.persistent.Start()
	}
	return c.err
}

// finish waits for a request and reports its result. Unless h is nil, the request is then spent.
func (c *call) finish(r *requestObject, h *handle, s *status) error {
	if !r.active() {
		s.empty()
		return nil
	}
	result, err := r.Wait()
	canceled := err != nil && errors.Is(err, mpi.ErrCanceled)
	s.fill(result, canceled)
	switch {
	case h == nil:
	case r.persistent != nil:
		r.Request = mpi.Request{}
	default:
		*h = MPI_REQUEST_NULL
		c.fail(c.requests.release(r.handle))
	}
	if err == nil || canceled {
		return nil
	}
	c.on = r.on
	return err
}

func (c *call) wait(w, s Word) error {
	r := c.requestOrNull(handle(c.handleAt(w)))
	if c.err != nil {
		return c.err
	}
	return c.finish(r, at[handle](w), statusAt(s, 0))
}

func (c *call) test(w, s Word) (bool, error) {
	r := c.requestOrNull(handle(c.handleAt(w)))
	if c.err != nil || !r.done() {
		return false, c.err
	}
	return true, c.finish(r, at[handle](w), statusAt(s, 0))
}

func (c *call) peek(h handle, s Word) (bool, error) {
	r := c.requestOrNull(h)
	if c.err != nil || !r.done() {
		return false, c.err
	}
	return true, c.finish(r, nil, statusAt(s, 0))
}

func (r *requestObject) done() bool {
	if r == nil {
		return true
	}
	_, done, _ := r.Test()
	return done
}

// batch is an array of requests, all of them valid.
type batch struct {
	handles []handle
	keep    bool // they are only looked at
}

func (c *call) batch(w Word, n int) batch {
	if !c.readable(w, n) {
		return batch{}
	}
	b := batch{handles: array[handle](w, n)}
	for _, h := range b.handles {
		c.requestOrNull(h)
	}
	return b
}

func (b batch) kept() batch { return batch{b.handles, true} }

func (c *call) pending(b batch) []mpi.Request {
	return mapped(b.handles, func(h handle) mpi.Request {
		if r := c.requestOrNull(h); r != nil {
			return r.Request
		}
		return mpi.Request{}
	})
}

func (c *call) finishAt(b batch, i int, s *status) error {
	h := &b.handles[i]
	if b.keep {
		return c.finish(c.requestOrNull(*h), nil, s)
	}
	return c.finish(c.requestOrNull(*h), h, s)
}

// finishMany finishes n requests, of which the k-th is at index(k). Only if one
// has failed are the error fields of the statuses set, and then all of them.
func (c *call) finishMany(b batch, n int, index func(k int) int, statuses Word) error {
	var first error
	for k := range n {
		s := statusAt(statuses, k)
		err := c.finishAt(b, index(k), s)
		if err != nil && first == nil {
			first = mpierr.New(mpi.ErrInStatus, "request %d: %w", index(k), err)
			for earlier := 0; s != nil && earlier < k; earlier++ {
				statusAt(statuses, earlier).code = MPI_SUCCESS
			}
		}
		switch {
		case s == nil || first == nil:
		case err != nil:
			s.code = int32(c.code(err))
		default:
			s.code = MPI_SUCCESS
		}
	}
	return first
}

func (c *call) waitAll(b batch, statuses Word) error {
	return c.finishMany(b, len(b.handles), func(k int) int { return k }, statuses)
}

func (c *call) testAll(b batch, statuses Word) (bool, error) {
	if slices.ContainsFunc(b.handles, func(h handle) bool { return !c.requestOrNull(h).done() }) {
		return false, nil
	}
	return true, c.waitAll(b, statuses)
}

func (c *call) waitAny(b batch, s Word) (int, error) {
	i, _, _ := mpi.WaitAny(c.pending(b))
	return i, c.finishAny(b, i, s)
}

func (c *call) testAny(b batch, s Word) (int, bool, error) {
	i, _, done, _ := mpi.TestAny(c.pending(b))
	if !done {
		return mpi.Undefined, false, nil
	}
	return i, true, c.finishAny(b, i, s)
}

func (c *call) finishAny(b batch, i int, s Word) error {
	if i == mpi.Undefined {
		statusAt(s, 0).empty()
		return nil
	}
	return c.finishAt(b, i, statusAt(s, 0))
}

func (c *call) some(take func([]mpi.Request) ([]int, []mpi.Status, error), b batch, indices, statuses Word) (int, error) {
	if !slices.ContainsFunc(b.handles, func(h handle) bool { return c.requestOrNull(h).active() }) {
		return mpi.Undefined, nil
	}
	done, _, _ := take(c.pending(b))
	if c.putInts(indices, len(done), done); c.err != nil {
		return 0, c.err
	}
	return len(done), c.finishMany(b, len(done), func(k int) int { return done[k] }, statuses)
}
