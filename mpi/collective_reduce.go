package mpi

import (
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/mpierr"
	"github.com/ompi-go/ompi-go/op"
)

// The arguments of the reductions.

// operator binds o to the type of the input, and checks that the output's is like it.
func (a *arguments) operator(o *Op, input, output Buffer) {
	if input.typ == nil {
		input = output
	}
	var err error
	switch {
	case o == nil:
		err = mpierr.New(ErrOp, "the operator is nil")
	case o == op.Replace || o == op.NoOp:
		err = mpierr.New(ErrOp, "%v is only for one-sided operations", o)
	case input.typ != nil:
		a.Kernel, err = o.Bind(input.typ)
		if err == nil && output.typ != input.typ && output.data().Len() > 0 && input.data().Len() > 0 {
			err = a.likeInput(o, input, output)
		}
	}
	if err != nil {
		a.fault(err)
	}
	a.Grain, a.Commutative = a.Kernel.Grain(), o.Commutative()
	a.Operator, a.Type = o, input.typ
}

func (a *arguments) likeInput(o *Op, input, output Buffer) error {
	if kernel, err := o.Bind(output.typ); err != nil || o.Predefined() && kernel != a.Kernel {
		return mpierr.New(ErrType, "%v cannot reduce data of %v into data of %v", o, input.typ, output.typ)
	}
	return nil
}

func (a *arguments) sameLength() {
	if a.Send.Len() != a.Recv.Len() {
		a.fault(mpierr.New(ErrCount, "the send buffer has %d bytes and the receive buffer %d; a reduction needs them equal",
			a.Send.Len(), a.Recv.Len()))
	}
}

// reduceHere is for a rank that both contributes and gets a whole result.
func (a *arguments) reduceHere(c *Comm, send, recv Buffer, o *Op) {
	a.recvBlock(recv)
	if !a.takeInPlace(c, send) {
		if a.Send = a.data(send); send.typ != nil {
			a.Bytes = a.Send.Len()
		}
		a.alike(c, send, recv)
		a.sameLength()
		a.apart()
	}
	a.operator(o, send, recv)
}

func (a *arguments) reduce(c *Comm, send, recv Buffer, o *Op, root int) *arguments {
	switch a.beginRooted(c, coll.Reduce, root) {
	case bystander:
		a.Grain = 1
	case leaf:
		a.sendBlock(send)
		a.operator(o, send, send)
	case localRoot:
		a.reduceHere(c, send, recv, o)
	case remoteRoot:
		a.recvBlock(recv)
		a.operator(o, recv, recv)
	}
	return a
}

func (a *arguments) allreduce(c *Comm, send, recv Buffer, o *Op) *arguments {
	if a.begin(c, coll.Allreduce) {
		a.reduceHere(c, send, recv, o)
	}
	return a
}

func (a *arguments) scan(c *Comm, send, recv Buffer, o *Op) *arguments {
	if a.beginScan(c, coll.Scan) {
		a.reduceHere(c, send, recv, o)
	}
	return a
}

func (a *arguments) exscan(c *Comm, send, recv Buffer, o *Op) *arguments {
	if !a.beginScan(c, coll.Exscan) {
		return a
	}
	if c.rank == 0 && !send.inPlace() { // it gets no result, so recv can be anything
		a.sendBlock(send)
		a.operator(o, send, send)
	} else {
		a.reduceHere(c, send, recv, o)
	}
	return a
}

func (a *arguments) beginScan(c *Comm, kind coll.Op) bool {
	if a.begin(c, kind) && c.inter {
		a.refusal = mpierr.New(ErrComm, "a scan is not defined on an intercommunicator")
	}
	return a.refusal == nil
}

func (a *arguments) reduceScatter(c *Comm, send, recv Buffer, counts []int, o *Op) *arguments {
	if !a.begin(c, coll.ReduceScatter) {
		return a
	}
	if a.takeInPlace(c, send) {
		a.Recv, a.RecvCounts = a.blocks(recvSide, recv, counts, nil, c.Size())
	} else {
		a.Send, a.RecvCounts = a.blocks(sendSide, send, counts, nil, c.Size())
		a.keepOwnResult(c, send, recv, a.RecvCounts[c.rank])
	}
	a.keepCounts(counts, send, recv)
	a.operator(o, send, recv)
	return a
}

func (a *arguments) reduceScatterBlock(c *Comm, send, recv Buffer, o *Op) *arguments {
	if !a.begin(c, coll.ReduceScatterBlock) {
		return a
	}
	if a.takeInPlace(c, send) {
		a.Recv, a.Bytes = a.data(recv), a.block(recv, c.Size())
	} else {
		a.Send, a.Bytes = a.data(send), a.blockLike(send, c.Size(), recv)
		a.keepOwnResult(c, send, recv, a.Bytes)
	}
	a.operator(o, send, recv)
	return a
}

func (a *arguments) keepOwnResult(c *Comm, send, recv Buffer, size int) {
	a.Recv = a.data(recv)
	a.alike(c, send, recv)
	a.fits(size, a.Recv.Len(), "this rank's block of the result takes")
	a.apart()
}
