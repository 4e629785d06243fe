package profile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/progress"
)

// ownContext is among those below the first communicator's.
const ownContext = pml.OwnContext + 1

const (
	clockTag = iota
	batchTag
)

// link carries the recorders' own messages.
type link struct {
	pml    pml.Module
	engine *progress.Engine
	rank   int
	broken chan struct{} // closed when no request need complete any more

	// The instance's lock guards these.
	hungUp bool
	probe  *pml.Request // rank 0's, for the next batch
}

var errHungUp = errors.New("the record has ended")

func (l *link) request(peer int, tag int32, sending bool, data []byte) *pml.Request {
	r := &pml.Request{Sending: sending, Peer: peer, Data: datatype.Bytes(data)}
	r.Context, r.Source, r.Dest, r.Tag = ownContext, int32(peer), int32(l.rank), tag
	if sending {
		r.Source, r.Dest = r.Dest, r.Source
	}
	return r
}

func (l *link) start(r *pml.Request) {
	if r.Sending {
		l.pml.Send(r)
	} else {
		l.pml.Recv(r)
	}
}

type event struct{ progress.Event }

func (e *event) Complete(*pml.Request) { e.Fire() }

// run needs the lock.
func (l *link) run(r *pml.Request) error {
	done := new(event)
	r.Owner = done
	l.start(r)
	l.engine.Wait(&done.Event)
	return r.Err
}

type channel chan struct{}

func (c channel) Complete(*pml.Request) { close(c) }

// await is run without the lock. It leaves progress to others, so it takes no CPU and is in no report on a hang.
func (l *link) await(r *pml.Request) error {
	done := make(channel)
	r.Owner = done
	l.engine.Lock()
	refused := l.hungUp && r.Mode != pml.Matched
	if !refused {
		if l.start(r); r.Mode == pml.MatchedProbe {
			l.probe = r
		}
	}
	l.engine.Unlock()
	if refused {
		return errHungUp
	}
	select {
	case <-done:
		return r.Err
	case <-l.broken:
		return errHungUp
	}
}

// receiveBatch returns no bytes for one whose sender has failed.
func (l *link) receiveBatch() (_ []byte, open bool) {
	probe := l.request(pml.Any, batchTag, false, nil)
	probe.Mode = pml.MatchedProbe
	if l.await(probe) != nil {
		return nil, false
	}
	encoded := make([]byte, probe.Status.Bytes)
	r := l.request(probe.Status.Peer, batchTag, false, encoded)
	r.Mode, r.Message = pml.Matched, probe.Message
	if l.await(r) != nil {
		return nil, true
	}
	return encoded, true
}

// hangUp lets only the batch that has been matched arrive.
func (l *link) hangUp() {
	l.engine.Lock()
	defer l.engine.Unlock()
	if l.hungUp = true; l.probe != nil {
		select {
		case <-l.probe.Owner.(channel):
		default:
			l.pml.Cancel(l.probe, errHungUp)
		}
		l.probe = nil
	}
}

// clockRounds is how often rank 0 asks a host for the time. The quickest answer counts.
const clockRounds = 16

// alignClocks has rank 0 compare its clock with that of each other host's first rank.
func (r *Recorder) alignClocks() error {
	ahead := map[int]time.Duration{r.host.Topology.Host(0): 0}
	for rank := range r.host.Size {
		host := r.host.Topology.Host(rank)
		if _, known := ahead[host]; !known {
			var err error
			if ahead[host], err = r.compareClocks(rank); err != nil {
				return fmt.Errorf("comparing the clocks of rank 0 and rank %d: %w", rank, err)
			}
		}
		if r.collector != nil {
			r.collector.ranks[rank].ahead = ahead[host]
		}
	}
	return nil
}

// compareClocks returns, on rank 0, how far a rank's clock is ahead.
func (r *Recorder) compareClocks(rank int) (ahead time.Duration, err error) {
	l, answer, quickest := &r.link, make([]byte, 8), time.Duration(1<<63-1)
	for round := 0; round < clockRounds && err == nil; round++ {
		switch r.host.Rank {
		case rank:
			if err = l.run(l.request(0, clockTag, false, nil)); err == nil {
				binary.LittleEndian.PutUint64(answer, uint64(r.now()))
				err = l.run(l.request(0, clockTag, true, answer))
			}
		case 0:
			asked := r.now()
			if err = l.run(l.request(rank, clockTag, true, nil)); err == nil {
				err = l.run(l.request(rank, clockTag, false, answer))
			}
			if took := r.now() - asked; took < quickest {
				quickest, ahead = took, instant(binary.LittleEndian.Uint64(answer))-(asked+took/2)
			}
		}
	}
	return ahead, err
}
