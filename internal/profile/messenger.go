package profile

import (
	"errors"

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

// messenger carries the recorders' own messages.
type messenger struct {
	pml    pml.Module
	engine *progress.Engine
	rank   int
	broken chan struct{} // closed when no request need complete any more

	// The instance's lock guards these.
	hungUp bool
	probe  *pml.Request // rank 0's, for the next batch
}

var errHungUp = errors.New("the record has ended")

func (m *messenger) request(peer int, tag int32, sending bool, data []byte) *pml.Request {
	r := &pml.Request{Sending: sending, Peer: peer, Data: datatype.Bytes(data)}
	r.Context, r.Source, r.Dest, r.Tag = ownContext, int32(peer), int32(m.rank), tag
	if sending {
		r.Source, r.Dest = r.Dest, r.Source
	}
	return r
}

func (m *messenger) start(r *pml.Request) {
	if r.Sending {
		m.pml.Send(r)
	} else {
		m.pml.Recv(r)
	}
}

type event struct{ progress.Event }

func (e *event) Complete(*pml.Request) { e.Fire() }

// run needs the lock.
func (m *messenger) run(r *pml.Request) error {
	done := new(event)
	r.Owner = done
	m.start(r)
	m.engine.Wait(&done.Event)
	return r.Err
}

type channel chan struct{}

func (c channel) Complete(*pml.Request) { close(c) }

// await is run without the lock. It leaves progress to others, so it takes no CPU and is in no report on a hang.
func (m *messenger) await(r *pml.Request) error {
	done := make(channel)
	r.Owner = done
	m.engine.Lock()
	refused := m.hungUp && r.Mode != pml.Matched
	if !refused {
		if m.start(r); r.Mode == pml.MatchedProbe {
			m.probe = r
		}
	}
	m.engine.Unlock()
	if refused {
		return errHungUp
	}
	select {
	case <-done:
		return r.Err
	case <-m.broken:
		return errHungUp
	}
}

// receiveBatch returns no bytes for one whose sender has failed.
func (m *messenger) receiveBatch() (_ []byte, open bool) {
	probe := m.request(pml.Any, batchTag, false, nil)
	probe.Mode = pml.MatchedProbe
	if m.await(probe) != nil {
		return nil, false
	}
	encoded := make([]byte, probe.Status.Bytes)
	r := m.request(probe.Status.Peer, batchTag, false, encoded)
	r.Mode, r.Message = pml.Matched, probe.Message
	if m.await(r) != nil {
		return nil, true
	}
	return encoded, true
}

// hangUp lets only the batch that has been matched arrive.
func (m *messenger) hangUp() {
	m.engine.Lock()
	defer m.engine.Unlock()
	if m.hungUp = true; m.probe != nil {
		select {
		case <-m.probe.Owner.(channel):
		default:
			m.pml.Cancel(m.probe, errHungUp)
		}
		m.probe = nil
	}
}
