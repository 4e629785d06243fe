package cmpi

import (
	"cmp"
	"errors"
	"sync"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

type requestObject struct {
	mpi.Request // zero while a persistent one is not started
	handle      handle
	persistent  *mpi.Persistent
	general     *generalized
	on          *object     // held
	operands    operatorUse // held

	inUse     bool
	nextSpare *requestObject
}

// requestTable keeps spent requests in their places and hands them out again, so
// that a message allocates nothing.
type requestTable struct {
	table[requestObject]
	spareMu sync.Mutex
	spare   *requestObject
}

func (t *requestTable) take() *requestObject {
	t.spareMu.Lock()
	r := t.spare
	if r != nil {
		t.spare = r.nextSpare
	}
	t.spareMu.Unlock()
	if r == nil {
		r = new(requestObject)
		r.handle = t.add(r)
	}
	r.inUse = true
	return r
}

func (l *Library) recycle(r *requestObject) {
	var spent spareRequests
	l.spend(r, &spent)
	l.requests.keep(spent)
}

func (t *requestTable) keep(spent spareRequests) {
	if spent.first != nil {
		t.spareMu.Lock()
		spent.last.nextSpare, t.spare = t.spare, spent.first
		t.spareMu.Unlock()
	}
}

// spareRequests is a list of spent requests that goes back under one lock.
type spareRequests struct {
	first, last *requestObject
}

// spend lets go of all that r holds, and adds it to s.
func (l *Library) spend(r *requestObject, s *spareRequests) {
	if r.handle == doneRequest {
		return
	}
	_ = r.on.drop() // the call that freed it has run all that can fail
	if r.operands.op != nil {
		l.endUse(r.operands)
		r.operands = operatorUse{}
	}
	r.Request, r.persistent, r.general, r.on, r.inUse, r.nextSpare = mpi.Request{}, nil, nil, nil, false, s.first
	if s.first = r; s.last == nil {
		s.last = r
	}
}

func (r *requestObject) active() bool { return r != nil && r.Request != mpi.Request{} }

func (c *call) request(w Word) *requestObject {
	if r := c.requests.find(handle(w)); r != nil && r.inUse {
		return r
	}
	c.fail(c.requests.unknown(handle(w)))
	return nil
}

// requestOrNull returns nil for MPI_REQUEST_NULL.
func (c *call) requestOrNull(h handle) *requestObject {
	if h == MPI_REQUEST_NULL {
		return nil
	}
	return c.request(Word(h))
}

func (c *call) addRequest(w Word) *requestObject {
	r := c.requests.take()
	r.on, r.operands, c.operands = c.on, c.operands, operatorUse{}
	r.on.hold()
	c.putHandle(w, r.handle)
	return r
}

// putRequest fails the call itself for bad arguments, as C expects, but not for what befell the operation.
func (c *call) putRequest(w Word, r mpi.Request) {
	if r == raw.Succeeded() {
		c.putHandle(w, doneRequest)
		return
	}
	err := raw.Refusal(r)
	if err != nil && !errors.Is(err, mpi.ErrTruncate) && !errors.Is(err, mpi.ErrProcFailed) && !errors.Is(err, mpi.ErrRevoked) {
		c.fail(err)
		c.putHandle(w, MPI_REQUEST_NULL)
		return
	}
	c.addRequest(w).Request = r
}

func (c *call) putPersistent(w Word, p *mpi.Persistent) { c.addRequest(w).persistent = p }

func (l *Library) freeRequest(r *requestObject) error {
	if r.general != nil {
		return l.letGo(r)
	}
	if r.operands.op != nil && !r.done() {
		r.operands = operatorUse{} // for good: nobody will learn when the operator is through
	}
	defer l.recycle(r)
	return r.persistent.Free()
}

func (c *call) cancel(w Word) error {
	r := c.request(c.handleAt(w))
	if c.err != nil {
		return c.err
	}
	if g := r.general; g != nil {
		return g.askToCancel(c.host)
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
	if s.fill(result, canceled); canceled {
		err = nil
	} else if err != nil {
		c.on = r.on
		c.keepForHandler(c.on)
	}
	if r.general != nil && err == nil {
		err = r.general.report(c.host, s)
	}
	switch {
	case h == nil:
	case r.general != nil:
		*h = MPI_REQUEST_NULL
		err = cmp.Or(c.letGo(r), err)
	case r.persistent != nil:
		r.Request = mpi.Request{}
	default:
		*h = MPI_REQUEST_NULL
		c.recycle(r)
	}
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
