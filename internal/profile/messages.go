package profile

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/pml"
)

// PML returns the module for the application's own messages.
func (r *Recorder) PML() pml.Module {
	if r.Trace == "" {
		return r.host.PML
	}
	return &r.messages
}

// Completed is told of a send, a receive or a probe that has succeeded, at least if anybody waits for it. It needs the instance's lock.
func (r *Recorder) Completed(request *pml.Request) {
	peer := request.Peer
	if !request.Sending {
		peer = request.Status.Peer
	}
	if peer >= r.host.Size {
		peer = nobody
	}
	r.cause = cause{peer: peer, idle: r.host.Waits.Waited()}
}

// messages is a PML that notes the ends of a trace's arrows.
type messages struct {
	pml.Module
	recorder *Recorder
	counts   map[stream]uint64
	spare    *recvHook
}

// stream is the messages that are matched in order. So both ends can number them, and nothing is added to a message.
type stream struct {
	Context      uint64
	From, To     int   // processes
	Source, Dest int32 // their ranks
	Tag          int32
	receiving    bool
}

// recvHook stands between a receive and its owner.
type recvHook struct {
	messages *messages
	owner    pml.Owner
	next     *recvHook
}

func (m *messages) TrySend(e *pml.Envelope, peer int, data datatype.Data) bool {
	began := m.recorder.now() // the peer may have the message before TrySend returns
	sent := m.Module.TrySend(e, peer, data)
	if sent {
		m.note(e, peer, false, began)
	}
	return sent
}

func (m *messages) TryRecv(e *pml.Envelope, peer int, data datatype.Data) (bytes int, ok bool) {
	if bytes, ok = m.Module.TryRecv(e, peer, data); ok {
		m.note(e, peer, true, m.recorder.now())
	}
	return bytes, ok
}

func (m *messages) Send(r *pml.Request) {
	m.note(&r.Envelope, r.Peer, false, m.recorder.now())
	m.Module.Send(r)
}

func (m *messages) Recv(r *pml.Request) {
	if r.Mode != pml.Probe && r.Mode != pml.MatchedProbe {
		w := m.spare
		if w == nil {
			w = &recvHook{messages: m}
		}
		m.spare, w.owner, r.Owner = w.next, r.Owner, w
	}
	m.Module.Recv(r)
}

func (w *recvHook) Complete(r *pml.Request) {
	m := w.messages
	r.Owner, w.owner = w.owner, nil
	if w.next, m.spare = m.spare, w; r.Err == nil {
		m.note(&r.Status.Envelope, r.Status.Peer, true, m.recorder.now())
	}
	r.Owner.Complete(r)
}

// note adds an end of an arrow, unless the peer is of another job.
func (m *messages) note(e *pml.Envelope, peer int, receiving bool, at instant) {
	r := m.recorder
	if peer >= r.host.Size {
		return
	}
	s := stream{e.Context, r.host.Rank, peer, e.Source, e.Dest, e.Tag, receiving}
	if receiving {
		s.From, s.To = s.To, s.From
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if t := &r.timeline; t.spend(at) {
		m.counts[s]++
		t.unclaimed = append(t.unclaimed, end{Message: message{s, m.counts[s]}, Receiving: receiving, At: at})
	}
}
