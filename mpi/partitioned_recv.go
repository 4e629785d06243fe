package mpi

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ompi-go/ompi-go/internal/diagnose"
	"github.com/ompi-go/ompi-go/mpierr"
)

// PrecvInit returns a persistent receive of a PsendInit's message into buf, which has
// equal partitions of its own. It takes no wildcards, and knows no hints. A message
// that is longer than buf is ErrTruncate, and one that is shorter is ErrCount.
func (c *Comm) PrecvInit(buf Buffer, partitions, source, tag int, _ Info) (*Persistent, error) {
	common, err := c.newPartitioned("Precv", buf, partitions, source, tag)
	p := &partitionedRecv{partitioned: common}
	if err == nil {
		err = c.update(p.receiveHeader)
	}
	if err != nil {
		return nil, c.report("PrecvInit", err)
	}
	return &Persistent{comm: c, start: p.start, recv: p}, nil
}

// Parrived reports whether a partition of a started PrecvInit has arrived, so that
// it may be read while others are on their way. Any goroutine may ask. It is true if
// the receive has never been started, and gives the error of one that has failed.
func (p *Persistent) Parrived(partition int) (bool, error) {
	if r := p.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	const call = "Parrived"
	if p == nil || p.recv == nil {
		return false, p.communicator().report(call, mpierr.New(ErrRequest, "the request does not come from PrecvInit"))
	}
	r, s := p.recv, p.comm.session
	if err := r.checkIndex(partition); err != nil {
		return false, s.report(call, err)
	}
	s.engine.Lock()
	defer s.engine.Unlock()
	arrived := s.test(func() bool { return !r.round.pending() || r.err != nil || r.has(partition) })
	err := r.err
	if !r.round.pending() {
		_, err = r.round.outcome()
	}
	return arrived && err == nil, s.report(call, err)
}

type partitionedRecv struct {
	partitioned
	mismatch error  // of the two buffers; the messages are consumed all the same
	posted   bool   // the receives of this round have been
	arrived  []bool // by the sender's partitions
}

func (p *partitionedRecv) receiveHeader() {
	if p.peer == ProcNull {
		p.status = procNullStatus
		return
	}
	p.transfer(false, headerContext, p.tag, Ptr(&p.header).data(), func(err error) {
		if p.headerErr = err; err == nil {
			p.adoptHeader()
			p.comm.session.engine.Defer(p)
			return
		}
		p.err = err
		p.endIf(false)
	})
}

func (p *partitionedRecv) adoptHeader() {
	sent, room := p.header.Bytes, p.data.Len()
	p.hasHeader, p.arrived = true, make([]bool, p.header.Partitions)
	p.status = Status{Source: p.peer, Tag: p.tag, Bytes: min(sent, room)}
	if p.mismatch = checkElement(p.status, uint16(p.header.Element), p.element); p.mismatch == nil && sent != room {
		class := ErrCount
		if sent > room {
			class = ErrTruncate
		}
		p.mismatch = mpierr.New(class, "rank %d sends %d bytes in partitions with tag %d, but the receive buffer has %d", p.peer, sent, p.tag, room)
	}
}

func (p *partitionedRecv) start() Request {
	engine := p.comm.session.engine
	engine.Lock()
	defer engine.Unlock()
	if p.posted = false; p.begin(p) {
		p.Run()
	}
	return p.round
}

// Run posts the receives of a round, once there are both a round and a header. It implements progress.Task.
func (p *partitionedRecv) Run() {
	if p.posted || !p.hasHeader || !p.round.pending() {
		return
	}
	if p.err = p.interrupted(); p.err != nil {
		p.endIf(false)
		return
	}
	clear(p.arrived)
	p.posted, p.inFlight, p.err = true, len(p.arrived), p.mismatch
	for i := range p.arrived {
		p.transfer(false, partitionContext, p.header.FirstTag+i, p.partition(i), func(err error) {
			p.arrived[i], p.err = true, cmp.Or(p.err, err)
			p.inFlight--
			p.endIf(true)
		})
	}
	p.endIf(true)
}

// has reports whether all of the sender's partitions that touch one of the receiver's have arrived.
func (p *partitionedRecv) has(partition int) bool {
	if !p.posted {
		return false
	}
	theirs := len(p.arrived)
	from, to := partition*theirs/p.partitions, ((partition+1)*theirs+p.partitions-1)/p.partitions
	return !slices.Contains(p.arrived[from:to], false)
}

func (p *partitionedRecv) describe(to *diagnose.Request) {
	state := " (no PsendInit has matched it)"
	if p.posted {
		state = fmt.Sprintf(" (%d of the sender's %d partitions missing)", p.inFlight, len(p.arrived))
	}
	p.describeAs(p.call+state, false, to)
}
