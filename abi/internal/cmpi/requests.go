package cmpi

import (
	"cmp"
	"errors"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

type requestObject struct {
	*requestFacts
	mpi.Request // of a persistent one, the latest
	persistent  *mpi.Persistent
	again       *shortCall // what a queued start of it does
	general     *generalized
	on          *object     // held
	operands    operatorUse // held
	nextSpare   *requestObject
}

func (r *requestObject) active() bool { return r != nil && r.state >= pending }

// begin gives r an operation that has just been started.
func (r *requestObject) begin(started mpi.Request) {
	if r.Request, r.state = started, pending; raw.Immediate(started) {
		r.settle(started.Wait())
	}
}

// settle notes that r is complete. C may finish it unless that takes an error or a callback.
func (r *requestObject) settle(result mpi.Status, err error) {
	if err != nil || r.general != nil || r.operands.op != nil {
		r.state = over
		return
	}
	r.source, r.tag, r.bytes, r.state = int32(toC(result.Source)), int32(toC(result.Tag)), result.Bytes, succeeded
}

func (c *call) request(w Word) *requestObject {
	if r := c.requests.find(handle(w)); r != nil && r.state != unused {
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
	r.on, r.operands, c.operands, c.scratch = c.on, c.operands, operatorUse{}, nil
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
	if raw.Immediate(r) {
		if _, err := r.Wait(); err != nil && !errors.Is(err, mpi.ErrTruncate) && !errors.Is(err, mpi.ErrProcFailed) && !errors.Is(err, mpi.ErrRevoked) {
			c.fail(err)
			c.putHandle(w, MPI_REQUEST_NULL)
			return
		}
	}
	c.addRequest(w).begin(r)
}

func (c *call) putPersistent(w Word, p *mpi.Persistent) { c.putQueueable(w, queueable{Persistent: p}) }

// queueable is a persistent request, whose starts C may queue if the message is short.
type queueable struct {
	*mpi.Persistent
	message *shortCall
}

func recvInit(comm *commObject, data mpi.Buffer, source, tag int) (queueable, error) {
	p, err := comm.RecvInit(data, source, tag)
	return queueable{p, &shortCall{false, comm.Comm, data, source, tag}}, err
}

func sendInit(comm *commObject, data mpi.Buffer, dest, tag int) (queueable, error) {
	p, err := comm.SendInit(data, dest, tag)
	return queueable{p, &shortCall{true, comm.Comm, data, dest, tag}}, err
}

func (c *call) putQueueable(w Word, p queueable) {
	r := c.addRequest(w)
	r.persistent, r.role, r.state = p.Persistent, persistent, idle
	if m := p.message; m != nil && p.Persistent != nil && raw.Bytes(m.data) <= shortBytes {
		if r.again, r.role = m, shortReceive; m.sending {
			r.role = shortSend
		}
	}
}

func (l *Library) freeRequest(r *requestObject) error {
	if r.general != nil {
		return l.letGo(r)
	}
	if r.operands.op != nil && !r.done() {
		r.operands = operatorUse{} // for good: nobody will learn when the operator is through
	}
	raw.Disown(r.Request)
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
		r.begin(r.persistent.Start())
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
		r.state = idle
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

// done is also true of a request that is not active.
func (r *requestObject) done() bool {
	if r == nil || r.state != pending {
		return true
	}
	result, done, err := r.Test()
	if done {
		r.settle(result, err)
	}
	return done
}
