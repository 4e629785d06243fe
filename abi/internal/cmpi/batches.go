package cmpi

import (
	"slices"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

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

// finishMany finishes n requests but the first few, which are done; the k-th is at index(k).
// Only if one has failed are the error fields of the statuses set, and then all of them.
func (c *call) finishMany(b batch, done, n int, index func(k int) int, statuses Word) error {
	var first error
	for k := done; k < n; k++ {
		s := statusAt(statuses, k)
		err := c.finishAt(b, index(k), s)
		if err != nil && first == nil {
			first = mpierr.New(mpi.ErrInStatus, "request %d: %s", index(k), err.Error()) // a callback's code must not show through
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
	done := 0
	if !b.keep {
		if done = c.finishPlain(b.handles, statuses); done == len(b.handles) {
			return nil
		}
	}
	return c.finishMany(b, done, len(b.handles), func(k int) int { return k }, statuses)
}

// finishPlain is finishMany up to the first request that is null, persistent or
// generalized, or has failed. It returns how many it has finished.
func (c *call) finishPlain(handles []handle, statuses Word) (done int) {
	var spent spareRequests
	for ; done < len(handles); done++ {
		r := c.requests.find(handles[done])
		if r == nil || !r.inUse || r.persistent != nil || r.general != nil {
			break
		}
		result, err := r.Wait()
		if err != nil {
			break
		}
		statusAt(statuses, done).fill(result, false)
		handles[done] = MPI_REQUEST_NULL
		c.spend(r, &spent)
	}
	c.requests.keep(spent)
	return done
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
	return len(done), c.finishMany(b, 0, len(done), func(k int) int { return done[k] }, statuses)
}
