package mpi

import (
	"cmp"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/internal/diagnose"
	"github.com/ompi-go/ompi-go/mpierr"
)

// A partitioned send sends a header when it is made, with the caller's tag, and a
// partitioned receive posts a receive for one. So the PML pairs them in the order in
// which they were made. The header names a range of tags, one for each of the sender's
// partitions, which then travel as ordinary messages straight into the receive buffer.
//
// The instance's lock guards all of this.

const (
	headerContext    = diagnose.HeaderContext
	partitionContext = diagnose.PartitionContext
	sentinelContext  = partitionContext + 1 // in which nothing is ever sent
)

// maxPartitions leaves room for the tags of 128 such sends on one communicator.
const maxPartitions = 1 << 24

type partitionHeader struct {
	FirstTag, Partitions, Bytes int
	Element                     int
}

// partitioned is what the two sides have in common.
type partitioned struct {
	comm       *Comm
	call       string
	data       datatype.Data
	element    datatype.Element
	partitions int // the caller's own
	peer, tag  int

	header    partitionHeader
	hasHeader bool  // it has left, or has come
	headerErr error // which fails every round

	// A round lasts from a Start until its request is complete.
	round    Request
	op       *operation // that of round
	status   Status
	inFlight int   // messages
	err      error // the round's first
}

func (c *Comm) newPartitioned(call string, buf Buffer, partitions, peer, tag int) (partitioned, error) {
	if peer == AnySource {
		return partitioned{}, mpierr.New(ErrRank, "a partitioned message takes no AnySource")
	}
	if tag == AnyTag {
		return partitioned{}, mpierr.New(ErrTag, "a partitioned message takes no AnyTag")
	}
	switch err := c.checkSend(buf, peer, tag); {
	case err != nil:
		return partitioned{}, err
	case partitions < 0 || partitions > maxPartitions:
		return partitioned{}, mpierr.New(ErrArg, "a message has from 0 to %d partitions, not %d", maxPartitions, partitions)
	case buf.count > 0 && (partitions == 0 || buf.count%partitions != 0):
		return partitioned{}, mpierr.New(ErrCount, "%d items do not make %d equal partitions", buf.count, partitions)
	}
	return partitioned{
		comm: c, call: call, data: buf.data(), element: c.session.element(buf), partitions: partitions, peer: peer, tag: tag,
		status: emptyStatus,
	}, nil
}

func (p *partitioned) checkIndex(partition int) error {
	if partition < 0 || partition >= p.partitions {
		return mpierr.New(ErrArg, "there is no partition %d among %d", partition, p.partitions)
	}
	return nil
}

// begin starts a round, and reports whether there is anything to do in it.
func (p *partitioned) begin(details operationDetails) bool {
	p.op, p.round = p.comm.session.begin(p.call)
	p.op.describeBy(details)
	if p.err = cmp.Or(p.comm.unusable(), p.headerErr); p.err != nil || p.peer == ProcNull {
		p.op.finish(p.status, p.err)
		return false
	}
	return true
}

// endIf ends a round that has done its work or has failed, once the PML has let go of the buffer.
func (p *partitioned) endIf(done bool) {
	if (done || p.err != nil) && p.inFlight == 0 && p.round.pending() {
		p.op.finish(p.status, p.err)
	}
}

// interrupted returns why a round cannot go on. To free the communicator is no reason.
func (p *partitioned) interrupted() error {
	c := p.comm
	if err := c.unusable(); err != errFreed { //nolint:errorlint // only retire stores it
		return err
	}
	return cmp.Or(c.revocation(), c.aborted())
}

// partition returns the data of one of the sender's partitions.
func (p *partitioned) partition(i int) datatype.Data {
	size := p.header.Bytes / p.header.Partitions
	return p.data.Slice(i*size, (i+1)*size)
}

func (p *partitioned) envelope(sending bool, context uint64, tag int) pml.Envelope {
	e := pml.Envelope{Context: p.comm.context + context, Source: int32(p.peer), Dest: int32(p.comm.rank), Tag: int32(tag)}
	if sending {
		e.Source, e.Dest = e.Dest, e.Source
	}
	return e
}

// transfer starts one message, which a revocation or the session's end cancels like any other.
// The PML is not to be called from done.
func (p *partitioned) transfer(sending bool, context uint64, tag int, data datatype.Data, done func(error)) Request {
	s := p.comm.session
	o, request := s.begin(inner)
	o.comm, o.Sending, o.Mode, o.Data, o.element = p.comm, sending, pml.Standard, data, 0
	o.Envelope, o.Peer = p.envelope(sending, context, tag), p.comm.peers.Proc(p.peer)
	o.then = func(r *result) {
		r.look() // the round reports it
		_, err := r.get()
		done(err)
	}
	if sending {
		s.pml.Send(&o.Request)
	} else {
		s.pml.Recv(&o.Request)
	}
	return request
}

// isPartition tells a message of a partitioned operation, which reports describe as a whole.
func (o *operation) isPartition() bool {
	if o.comm == nil {
		return false
	}
	offset := o.Context - o.comm.context
	return headerContext <= offset && offset <= sentinelContext
}

func (p *partitioned) describeAs(call string, sending bool, to *diagnose.Request) {
	to.Call, to.Comm = call, p.comm.describe()
	to.Request = &pml.Request{Envelope: p.envelope(sending, 0, p.tag), Sending: sending, Data: p.data}
}
