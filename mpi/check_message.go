package mpi

import (
	"cmp"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/internal/check"
	"github.com/ompi-go/ompi-go/mpierr"
)

// checkedPML stands between a session and its PML while a check wants to see the
// program's messages. So without a check, sends and receives pay nothing for them.
type checkedPML struct {
	pml.Module
	checker *check.Checker
}

// TrySend leaves the program's messages to Send, which has an operation for them.
func (p *checkedPML) TrySend(e *pml.Envelope, peer int, data datatype.Data) bool {
	return e.Context%contextStep != 0 && p.Module.TrySend(e, peer, data)
}

func (p *checkedPML) TryRecv(e *pml.Envelope, peer int, data datatype.Data) (bytes int, ok bool) {
	if e.Context%contextStep == 0 {
		return 0, false
	}
	return p.Module.TryRecv(e, peer, data)
}

// programsOperation returns the operation of r, or nil if the message is the library's own.
func programsOperation(r *pml.Request) *operation {
	if o, ok := r.Owner.(*operation); ok && r.Context%contextStep == 0 && o.comm.fileName == "" {
		return o
	}
	return nil
}

func (p *checkedPML) Send(r *pml.Request) {
	o, k := programsOperation(r), p.checker
	if o == nil {
		p.Module.Send(r)
		return
	}
	c := o.session.newCheckedCall(k.Here())
	if o.call != "Bsend" { // which sends a copy
		if err := k.Claim(&c.read, r.Data, check.Reads, c.site); err != nil {
			c.release()
			o.finish(emptyStatus, err)
			return
		}
		if o.slab != nil {
			k.Seal(&c.read)
		}
		if k.Buffering && r.Mode == pml.Standard {
			r.Mode, c.unbuffered = pml.Synchronous, true
		}
	}
	if k.Types {
		r.Flags = k.Label(r.Peer, o.typ, c.site)
	}
	if c.watch(o); r.Mode == pml.Standard && p.Module.TrySend(&r.Envelope, r.Peer, r.Data) {
		r.Err = nil
		c.Complete(r)
		return
	}
	p.Module.Send(r)
}

func (p *checkedPML) Recv(r *pml.Request) {
	o, k := programsOperation(r), p.checker
	if o == nil || r.Mode == pml.Probe || r.Mode == pml.MatchedProbe {
		p.Module.Recv(r)
		return
	}
	c := o.session.newCheckedCall(k.Here())
	if c.refusal = k.Claim(&c.written, r.Data, check.Writes, c.site); c.refusal != nil {
		if r.Data = (datatype.Data{}); r.Mode != pml.Matched { // a claimed message must still be consumed
			o.finish(emptyStatus, c.refusal)
			c.release()
			return
		}
	}
	if size := r.Data.Len(); k.Buffers && o.slab != nil && size > 0 && size <= check.MaxStage {
		k.Seal(&c.written)
		c.buffer, c.stage = r.Data, k.Stage(size)
		r.Data = datatype.Bytes(c.stage)
	}
	c.watch(o)
	p.Module.Recv(r)
}

// watch puts c between the PML and the operation.
func (c *checkedCall) watch(o *operation) { c.op, o.checked, o.Owner = o, c, c }

// Complete implements pml.Owner.
func (c *checkedCall) Complete(r *pml.Request) {
	o, k := c.op, c.session.checker
	o.Owner = o
	status, err := emptyStatus, r.Err
	switch {
	case c.refusal != nil:
		err = c.refusal
	case r.Sending:
	case err == nil || mpierr.ClassOf(err) == ErrTruncate:
		if status = statusOf(&r.Status); k.Types {
			err = k.Received(&r.Status, o.typ, c.site, err)
		} else {
			err = cmp.Or(checkElement(status, r.Status.Flags, o.element), err)
		}
		if c.stage != nil {
			err = cmp.Or(err, k.Verify(&c.written))
			c.buffer.Unpack(c.stage[:r.Status.Bytes])
		}
	}
	o.finish(status, o.endCheck(err))
}
