package mpi

import (
	"cmp"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/callsite"
	"github.com/ompi-go/ompi-go/internal/check"
)

// ErrDeadlock is what [errors.Is] finds in the error of a call that could never
// have returned, under mpi_check. Its class is ErrOther.
var ErrDeadlock = check.ErrDeadlock

// checkedCall is what the checks keep of an operation. All that this file does needs the lock.
//
// A Go program has its buffers back when the operation is complete. A C program has
// them when it has been told so, as the standard says, and until then they stay with the result.
type checkedCall struct {
	session       *Session
	site          *callsite.Site
	read, written check.Claim
	nextSpare     *checkedCall

	// Of a message.
	op         *operation
	refusal    error
	unbuffered bool          // a standard send that has been made synchronous
	stage      []byte        // where the PML puts what is meant for buffer
	buffer     datatype.Data // the program's own
}

func (s *Session) newCheckedCall(site *callsite.Site) *checkedCall {
	c := s.spareChecks
	if c == nil {
		c = &checkedCall{session: s}
	}
	s.spareChecks, c.site = c.nextSpare, site
	return c
}

// claim is for a call that is no message. It returns nil after an error.
func (s *Session) claim(site *callsite.Site, read, written datatype.Data) (*checkedCall, error) {
	c, k := s.newCheckedCall(site), s.checker
	err := k.Claim(&c.read, read, check.Reads, site)
	if err == nil {
		err = k.Claim(&c.written, written, check.Writes, site)
	}
	if err != nil {
		c.release()
		return nil, err
	}
	return c, nil
}

// attach gives c, which may be nil, to a nonblocking operation that must end with endCheck.
func (c *checkedCall) attach(o *operation) {
	if o.checked = c; c != nil {
		c.session.checker.Seal(&c.read)
	}
}

func (c *checkedCall) disown() {
	c.session.checker.Release(&c.read)
	c.session.checker.Release(&c.written)
}

// release takes a nil c.
func (c *checkedCall) release() {
	if c == nil {
		return
	}
	s := c.session
	if c.disown(); c.stage != nil {
		s.checker.Unstage(c.stage)
	}
	c.op, c.refusal, c.unbuffered, c.stage, c.buffer = nil, nil, false, nil, datatype.Data{}
	c.nextSpare, s.spareChecks = s.spareChecks, c
}

// endCheck returns the error of a checked operation that is about to finish with err.
func (o *operation) endCheck(err error) error {
	c, k := o.checked, o.session.checker
	if o.checked = nil; err == nil {
		err = k.Verify(&c.read)
	}
	if err != nil || !o.session.foreign || o.slab == nil || o.then != nil || !c.read.Held() && !c.written.Held() {
		c.release()
		return err
	}
	if c.stage != nil {
		k.Seal(&c.written)
	}
	o.slab.cell(o.ticket).checked = c
	return nil
}

// collect is for a program that is being told of the end of a request.
func (r Request) collect() {
	cell := r.slab.cell(r.ticket)
	c, s := cell.checked, cell.checked.session
	if err := cmp.Or(s.checker.Verify(&c.read), s.checker.Verify(&c.written)); err != nil {
		cell.result, cell.used = r.slab.load(r.ticket), true
		cell.fail(s.report(c.site.Call, err))
	}
	cell.checked = nil
	c.release()
}

// Disown is for a request that the program has freed. It may learn by other
// means that the buffers are its own again, so the checks let go of them.
func (Foreign) Disown(r Request) {
	if r.op == nil || r.op.session.checker == nil {
		return
	}
	r.op.session.engine.Lock()
	defer r.op.session.engine.Unlock()
	if r.pending() && r.op.checked != nil {
		r.op.checked.disown()
	} else if r.slab.cells != nil {
		cell := r.slab.cell(r.ticket)
		cell.checked.release()
		cell.checked = nil
	}
}
