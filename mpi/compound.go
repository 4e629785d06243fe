package mpi

import (
	"cmp"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/pml"
)

// Requests that stand for something other than one message or one collective.

// NewRequest returns a request for work of the caller's own, so that calls such
// as WaitAny can wait for it along with messages. It is MPI's generalized request.
// Any goroutine may complete it, with an error or nil; only the first call counts.
func (s *Session) NewRequest() (request Request, complete func(error)) {
	const call = "NewRequest"
	if s == nil {
		return (*Comm)(nil).finished(call, errNilSession), func(error) {}
	}
	s.engine.Lock()
	defer s.engine.Unlock()
	o, request := s.begin(call)
	if err := s.err(); err != nil {
		o.finish(emptyStatus, err)
	}
	return request, func(err error) {
		s.engine.Lock()
		defer s.engine.Unlock()
		if request.pending() {
			o.finish(emptyStatus, err)
		}
	}
}

// Isendrecv starts a Sendrecv. Its request has the status of the receive, and cannot be canceled.
// Both buffers must be left alone until it is complete.
func (c *Comm) Isendrecv(send Buffer, dest, sendTag int, recv Buffer, source, recvTag int) Request {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(send.bytes()))
	}
	if err := cmp.Or(c.checkSend(send, dest, sendTag), c.checkRecv(recv, source, recvTag)); err != nil {
		return c.finished("Isendrecv", err)
	}
	return c.isendrecv(send.data(), send.typ, dest, sendTag, recv, source, recvTag, "Isendrecv")
}

// IsendrecvReplace starts a SendrecvReplace.
func (c *Comm) IsendrecvReplace(buf Buffer, dest, sendTag, source, recvTag int) Request {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(buf.bytes()))
	}
	if err := cmp.Or(c.checkSend(buf, dest, sendTag), c.checkRecv(buf, source, recvTag)); err != nil {
		return c.finished("IsendrecvReplace", err)
	}
	return c.isendrecv(snapshot(buf.data()), buf.typ, dest, sendTag, buf, source, recvTag, "IsendrecvReplace")
}

func (c *Comm) isendrecv(send datatype.Data, t *datatype.Type, dest, sendTag int, recv Buffer, source, recvTag int, call string) Request {
	s := c.session
	s.engine.Lock()
	defer s.engine.Unlock()
	o, receiving := s.begin("Sendrecv")
	c.startRecv(o, recv, source, recvTag, pml.Standard)
	var sending Request
	if dest != ProcNull {
		o, sending = s.begin("Sendrecv")
		c.startSend(o, send, t, dest, sendTag, pml.Standard)
	}
	sending.after(func(err error) {
		if err == nil {
			return
		}
		// The message that this rank waits for may never be sent either. The PML is not to be called from its own callback.
		s.engine.Post(func() {
			if receiving.pending() {
				s.pml.Cancel(&receiving.op.Request, err)
			}
		})
	})
	return s.join(call, []Request{sending, receiving}, func() (Status, error) {
		_, sendErr := sending.outcome()
		status, err := receiving.outcome()
		return status, cmp.Or(sendErr, err)
	})
}

// join returns a request that ends with outcome, once all parts are complete. It needs the lock.
func (s *Session) join(call string, parts []Request, outcome func() (Status, error)) Request {
	o, request := s.begin(call)
	left := len(parts) + 1 // so that it also ends if there are none
	partDone := func(error) {
		if left--; left == 0 && request.pending() { // Finalize may have ended it first
			o.finish(outcome())
		}
	}
	for _, part := range parts {
		part.after(partDone)
	}
	partDone(nil)
	return request
}

// after has f called with r's error before anybody can see that r is complete.
// It needs the lock, and so does f.
func (r Request) after(f func(error)) {
	if !r.pending() {
		var result result
		if r.slab != nil {
			result = r.slab.load(r.ticket)
		}
		_, err := result.get()
		f(err)
		return
	}
	earlier := r.op.then
	r.op.then = func(result *result) {
		if earlier != nil {
			earlier(result)
		}
		_, err := result.get()
		f(err)
	}
}
