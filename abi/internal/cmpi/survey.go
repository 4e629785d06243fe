package cmpi

import "github.com/ompi-go/ompi-go/mpi"

// The calls that want any or some of a batch. One pass settles all that are complete,
// so that C answers the next calls by itself.

// survey returns the index of the first request that is complete, or Undefined.
func (c *call) survey(b batch) (first int, anyActive bool) {
	first = mpi.Undefined
	pass := func() bool {
		for i, h := range b.handles {
			r := c.requestOrNull(h)
			if !r.active() {
				continue
			}
			if anyActive = true; r.state == pending {
				if raw.Pending(&r.Request) {
					continue
				}
				r.settle(raw.Outcome(&r.Request))
			}
			if first == mpi.Undefined {
				first = i
			}
		}
		return first != mpi.Undefined || !anyActive
	}
	if c.session.Load() == nil {
		pass()
	} else {
		c.foreign.Survey(pass)
	}
	return first, anyActive
}

// awaitAny returns the index of a request that is complete, or Undefined if none is active.
func (c *call) awaitAny(b batch) int {
	if first, anyActive := c.survey(b); first != mpi.Undefined || !anyActive || c.err != nil {
		return first
	}
	s := c.room()
	s.requests = s.requests[:0]
	for _, h := range b.handles {
		var request mpi.Request
		if r := c.requests.find(h); r.active() {
			request = r.Request
		}
		s.requests = append(s.requests, request)
	}
	i, result, err := mpi.WaitAny(s.requests)
	clear(s.requests)
	c.requests.find(b.handles[i]).settle(result, err)
	return i
}

func (c *call) waitAny(b batch, s Word) (int, error) { return c.finishAny(b, c.awaitAny(b), s) }

func (c *call) testAny(b batch, s Word) (int, bool, error) {
	i, anyActive := c.survey(b)
	if i == mpi.Undefined && anyActive {
		return i, false, c.err
	}
	i, err := c.finishAny(b, i, s)
	return i, c.err == nil, err
}

func (c *call) finishAny(b batch, i int, s Word) (int, error) {
	if c.err != nil {
		return mpi.Undefined, c.err
	}
	if i == mpi.Undefined {
		statusAt(s, 0).empty()
		return i, nil
	}
	return i, c.finishAt(b, i, statusAt(s, 0))
}

func (c *call) waitSome(b batch, indices, statuses Word) (int, error) {
	if c.awaitAny(b) == mpi.Undefined {
		return mpi.Undefined, c.err
	}
	return c.finishSome(b, indices, statuses)
}

func (c *call) testSome(b batch, indices, statuses Word) (int, error) {
	switch first, anyActive := c.survey(b); {
	case !anyActive:
		return mpi.Undefined, c.err
	case first == mpi.Undefined:
		return 0, c.err
	}
	return c.finishSome(b, indices, statuses)
}

// finishSome finishes those that are known to be complete.
func (c *call) finishSome(b batch, indices, statuses Word) (int, error) {
	if c.need(indices); c.err != nil {
		return 0, c.err
	}
	done := array[int32](indices, len(b.handles))[:0]
	for i, h := range b.handles {
		if r := c.requests.find(h); r != nil && r.state > pending {
			done = append(done, int32(i))
		}
	}
	return len(done), c.finishMany(b, 0, len(done), func(k int) int { return int(done[k]) }, statuses)
}
