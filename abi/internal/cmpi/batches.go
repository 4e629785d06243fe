package cmpi

import (
	"cmp"
	"slices"

	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// batch is an array of requests.
type batch struct {
	handles []handle
	keep    bool // they are only looked at
}

func (c *call) batch(w Word, n int) batch {
	if !c.readable(w, n) {
		return batch{}
	}
	return batch{handles: array[handle](w, n)}
}

func (b batch) kept() batch { return batch{b.handles, true} }

// check notes a fault unless all the handles are requests or null.
func (c *call) check(b batch) bool {
	for _, h := range b.handles {
		if h != doneRequest {
			c.requestOrNull(h)
		}
	}
	return c.err == nil
}

func (c *call) finishAt(b batch, i int, s *status) error {
	h := &b.handles[i]
	if b.keep {
		return c.finish(c.requestOrNull(*h), nil, s)
	}
	return c.finish(c.requestOrNull(*h), h, s)
}

// finishMany finishes n requests but the first few, which are done; the k-th is at index(k).
// It sets their statuses' error fields even if none has failed, since programs for MPICH and Open MPI read them.
func (c *call) finishMany(b batch, done, n int, index func(k int) int, statuses Word) error {
	var first error
	for k := done; k < n; k++ {
		s := statusAt(statuses, k)
		err := c.finishAt(b, index(k), s)
		if err != nil && first == nil {
			first = mpierr.New(mpi.ErrInStatus, "request %d: %s", index(k), err.Error()) // a callback's code must not show through
		}
		switch {
		case s == nil:
		case err != nil:
			s.code = int32(c.code(err))
		default:
			s.code = MPI_SUCCESS
		}
	}
	return first
}

func (c *call) testAll(b batch, statuses Word) (bool, error) {
	if !c.check(b) || slices.ContainsFunc(b.handles, func(h handle) bool { return !c.requestOrNull(h).done() }) {
		return false, c.err
	}
	return true, c.finishRest(b, c.finishPlain(b, statuses), statuses)
}

// finishRest finishes what finishPlain has left.
func (c *call) finishRest(b batch, done int, statuses Word) error {
	if c.err != nil || done == len(b.handles) {
		return c.err
	}
	err := c.finishMany(b, done, len(b.handles), func(k int) int { return k }, statuses)
	return cmp.Or(err, c.err) // a request that is in the array twice
}

// finishPlain is finishMany up to the first request that is generalized or has
// failed. It returns how many it has finished.
func (c *call) finishPlain(b batch, statuses Word) (done int) {
	if b.keep || !c.check(b) {
		return 0
	}
	c.awaitPlain(b)
	var spent spareRequests
	handles := b.handles
	for ; done < len(handles); done++ {
		r, s := c.requests.find(handles[done]), statusAt(statuses, done)
		if r == nil || r.state == idle {
			s.empty()
			continue
		}
		if r.state != succeeded {
			break
		}
		if s != nil {
			s.source, s.tag, s.code = r.source, r.tag, MPI_SUCCESS
			s.set(r.bytes, false)
		}
		if r.role >= persistent {
			r.state = idle
		} else {
			handles[done] = MPI_REQUEST_NULL
			c.spend(r, &spent)
		}
	}
	c.requests.keep(spent)
	return done
}

// awaitPlain settles the requests up to the first that is generalized, under one lock.
func (c *call) awaitPlain(b batch) {
	var engine *progress.Engine
	for _, h := range b.handles {
		r := c.requests.find(h)
		if r == nil || r.state != pending {
			continue
		}
		if r.general != nil {
			break
		}
		if engine == nil {
			engine = c.foreign.Engine()
			engine.Lock()
		}
		r.settle(raw.WaitLocked(&r.Request))
	}
	if engine != nil {
		engine.Unlock()
	}
}
