package mpi

import (
	"cmp"
	"fmt"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/diagnose"
	"github.com/ompi-go/ompi-go/mpierr"
)

// PsendInit returns a persistent send of buf in equal partitions. After each Start,
// a partition leaves when Pready names it, and the request is complete when all have left.
//
// It matches only a PrecvInit, with as many bytes but any number of partitions: the
// first such send with a destination and a tag matches the first such receive, and so on.
// It knows no hints.
func (c *Comm) PsendInit(buf Buffer, partitions, dest, tag int, _ Info) (*Persistent, error) {
	common, err := c.newPartitioned("Psend", buf, partitions, dest, tag)
	if err != nil {
		return nil, c.report("PsendInit", err)
	}
	p := &partitionedSend{partitioned: common, ready: make([]bool, partitions)}
	if err := cmp.Or(c.update(p.sendHeader), p.refusal); err != nil {
		return nil, c.report("PsendInit", err)
	}
	return &Persistent{comm: c, start: p.start, send: p}, nil
}

// Pready says that some partitions of a started PsendInit are ready, and sends them.
// They must not change until the request is complete. Each is named once after each
// Start, in any order and by any goroutine. It never waits. If one of them is wrong, none is sent.
func (p *Persistent) Pready(partitions ...int) error {
	return p.pready("Pready", len(partitions), func(i int) int { return partitions[i] })
}

// PreadyRange is Pready for the partitions from first to last, both included.
func (p *Persistent) PreadyRange(first, last int) error {
	const call = "PreadyRange"
	if first > last {
		return p.communicator().report(call, mpierr.New(ErrArg, "the first partition, %d, comes after the last, %d", first, last))
	}
	count := int(min(uint(last-first), maxPartitions)) + 1 // any more are out of range too
	return p.pready(call, count, func(i int) int { return first + i })
}

func (p *Persistent) pready(call string, count int, nth func(int) int) error {
	if r := p.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	if p == nil || p.send == nil {
		return p.communicator().report(call, mpierr.New(ErrRequest, "the request does not come from PsendInit"))
	}
	engine := p.comm.session.engine
	engine.Lock()
	defer engine.Unlock()
	return p.comm.report(call, p.send.release(count, nth))
}

type partitionedSend struct {
	partitioned
	refusal error // why it could not be made
	ready   []bool
	unready int

	// sentinel is a receive that is posted while partitions are not ready, and that only a
	// death or a revocation ends. Without it, a round with no message under way would not hear of those.
	sentinel Request
}

func (p *partitionedSend) sendHeader() {
	if p.peer == ProcNull {
		return
	}
	p.header = partitionHeader{Partitions: p.partitions, Bytes: p.data.Len(), Element: int(p.element)}
	if p.header.FirstTag, p.refusal = p.comm.partitionTags.take(p.partitions); p.refusal != nil {
		return
	}
	p.transfer(true, headerContext, p.tag, Ptr(&p.header).data(), func(err error) {
		p.hasHeader, p.headerErr = true, err
		p.advance(err)
	})
}

func (p *partitionedSend) start() Request {
	engine := p.comm.session.engine
	engine.Lock()
	defer engine.Unlock()
	clear(p.ready)
	if p.unready = p.partitions; !p.begin(p) {
		return p.round
	}
	if p.unready > 0 && !p.sentinel.pending() {
		p.sentinel = p.transfer(false, sentinelContext, 0, datatype.Data{}, p.advance)
	}
	p.advance(nil)
	return p.round
}

func (p *partitionedSend) advance(err error) {
	p.err = cmp.Or(p.err, err)
	p.endIf(p.unready == 0 && p.hasHeader)
}

func (p *partitionedSend) release(count int, nth func(int) int) error {
	if p.op == nil {
		return mpierr.New(ErrRequest, "the send has not been started")
	}
	if err := p.mark(count, nth); err != nil || p.peer == ProcNull {
		return err
	}
	p.err = cmp.Or(p.err, p.interrupted())
	for i := 0; i < count && p.err == nil; i++ {
		p.send(nth(i))
	}
	if p.unready -= count; p.unready == 0 && p.sentinel.pending() {
		p.comm.session.pml.Cancel(&p.sentinel.op.Request, nil)
	}
	p.advance(nil)
	return p.err
}

// mark marks all the partitions as ready, or none.
func (p *partitionedSend) mark(count int, nth func(int) int) error {
	for i := range count {
		err := p.checkIndex(nth(i))
		if err == nil && p.ready[nth(i)] {
			err = mpierr.New(ErrRequest, "partition %d has been ready since the last Start", nth(i))
		}
		if err != nil {
			for earlier := range i {
				p.ready[nth(earlier)] = false
			}
			return err
		}
		p.ready[nth(i)] = true
	}
	return nil
}

func (p *partitionedSend) send(partition int) {
	s, tag, data := p.comm.session, p.header.FirstTag+partition, p.partition(partition)
	s.outgoing = p.envelope(true, partitionContext, tag)
	if !s.pml.TrySend(&s.outgoing, p.comm.peers.Proc(p.peer), data) {
		p.inFlight++
		p.transfer(true, partitionContext, tag, data, p.sent)
	}
}

func (p *partitionedSend) sent(err error) {
	p.inFlight--
	p.advance(err)
}

// free takes a nil p.
func (p *partitionedSend) free() {
	if p != nil && p.peer != ProcNull && p.partitions > 0 {
		engine := p.comm.session.engine
		engine.Lock()
		defer engine.Unlock()
		delete(p.comm.partitionTags.taken, p.header.FirstTag)
	}
}

func (p *partitionedSend) describe(to *diagnose.Request) {
	call := p.call
	if p.unready > 0 {
		call += fmt.Sprintf(" (%d of %d partitions not ready)", p.unready, p.partitions)
	}
	p.describeAs(call, true, to)
}

// tagRanges hands out ranges of tags in rotation, so that one is used again as late as can be.
type tagRanges struct {
	next    int
	wrapped bool
	taken   map[int]int // lengths, by the first tag
}

func (t *tagRanges) take(n int) (first int, _ error) {
	if n == 0 {
		return 0, nil
	}
	for laps := 0; laps < 2; {
		if t.next+n-1 > MaxTag {
			t.next, t.wrapped = 0, true
			laps++
		}
		if first = t.next; !t.skipTaken(n) {
			if t.taken == nil {
				t.taken = map[int]int{}
			}
			t.taken[first], t.next = n, first+n
			return first, nil
		}
	}
	return 0, mpierr.New(ErrNoMem, "the communicator's partitioned sends leave no room for %d more partitions; free those that are not needed", n)
}

// skipTaken moves next past a range that is in the way of n tags, if there is one.
func (t *tagRanges) skipTaken(n int) bool {
	if !t.wrapped {
		return false
	}
	for first, length := range t.taken {
		if first < t.next+n && t.next < first+length {
			t.next = first + length
			return true
		}
	}
	return false
}
