// Package ob1 is the PML that matches messages in software, over any BTL.
//
// A short message is sent eagerly, as one frame, and is copied aside if it
// arrives before its receive. A long or synchronous one is a rendezvous: the
// sender announces it together with its first bytes, the receiver answers once
// it is matched, and the rest streams straight into the receive buffer.
//
// Payload that is sent unasked costs the sender credit, which the receiver gives
// back as it matches the messages. A sender without credit announces even a
// short message, with no payload. So the payload that a receiver holds is
// bounded, while envelopes always get through.
package ob1

import (
	"fmt"
	"iter"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/params"
)

// The frames, by btl.Header.Op. The first two carry the envelope.
const (
	frameEager     uint8 = iota // the whole message
	frameAnnounce               // Arg: the size; ID: the send; the first bytes
	frameAccept                 // ID: the send; Aux: the receive; Arg: how many bytes it takes in all
	frameData                   // ID: the receive; Arg: the offset
	frameCredit                 // Arg: how much
	frameWithdraw               // ID: a send to cancel, if it is not matched yet
	frameWithdrawn              // ID: the send, which will never be matched
)

// Factory returns the component's factory.
func Factory() framework.Factory {
	info := framework.Info{Name: "ob1", Priority: 20, Help: "Matching in software, with eager and rendezvous protocols, over any BTL"}
	return pml.Framework.Factory(info, func(scope *params.Scope) pml.Component {
		return &module{unexpectedMemory: scope.Size("unexpected_memory", 128<<20,
			"Most payload that a rank holds for messages that came before their receives. "+
				"Each peer has an equal share; past it, a send waits for its receive",
			params.Level(5), params.Uniform())}
	})
}

// module is both the component and its pml.Module.
type module struct {
	peers      []*peer
	header     btl.Header // of the frame being sent
	direct     uint       // calls of TryRecv that got as far as to look
	repayAt    int
	posted     queue[*operation]
	unexpected queue[*message]

	host             *pml.Host
	unexpectedMemory int
	window           int // each peer's share of unexpectedMemory
	sends, receives  table
	messages         messagePool
	spareNotices     []*notice

	unwanted func(context uint64) bool // nil until Discard
	wanted   uint64                    // the last context for which that was false
}

func (m *module) Open(host *pml.Host) error {
	m.host = host
	return nil
}

func (m *module) Module(func() (pml.Module, error)) (pml.Module, error) {
	m.peers = make([]*peer, m.host.Size)
	m.window = m.unexpectedMemory / m.host.Size
	m.repayAt = m.window / 8
	m.host.Router.Handle(btl.KindPML, m)
	m.host.Router.OnLost(m.lose)
	return m, nil
}

func (m *module) Close() error { return nil }

// handle takes any frame.
func (m *module) handle(from int, h *btl.Header, payload []byte) {
	p := m.peer(from)
	var err error
	switch h.Op {
	case frameEager, frameAnnounce:
		err = m.arrive(p, h, payload)
	case frameData:
		err = m.receiveData(p, h, payload)
	case frameAccept:
		err = m.accepted(p, h)
	case frameCredit:
		p.credit = int(min(uint64(p.credit)+min(h.Arg, uint64(m.window)), uint64(m.window)))
	case frameWithdraw:
		m.withdraw(p, h.ID)
	case frameWithdrawn:
		err = m.withdrawn(p, h.ID)
	default:
		err = fmt.Errorf("the unknown operation %d", h.Op)
	}
	if err != nil {
		m.host.Router.Lose(from, fmt.Errorf("it broke ob1's protocol with %w", err))
	}
}

// Cancel implements pml.Module.
func (m *module) Cancel(r *pml.Request, cause error) {
	o, ok := r.State.(*operation)
	if !ok {
		return
	}
	switch o.stage {
	case posted:
		m.posted.remove(&o.entry)
		o.complete(cause)
	case announcing, announced:
		if o.cancelCause == nil {
			o.cancelCause = cause
			m.notify(o.peer, btl.Header{Op: frameWithdraw, ID: o.id})
		}
	default:
	}
}

// Pending implements pml.Module.
func (m *module) Pending() iter.Seq[*pml.Request] {
	return func(yield func(*pml.Request) bool) {
		for o := range m.operations {
			if !yield(o.request) {
				return
			}
		}
	}
}

func (m *module) operations(yield func(*operation) bool) {
	for _, group := range []iter.Seq[*operation]{m.posted.values, m.receives.values, m.sends.values} {
		for o := range group {
			if !yield(o) {
				return
			}
		}
	}
}

// Unmatched implements pml.Module.
func (m *module) Unmatched() iter.Seq[pml.Status] {
	return func(yield func(pml.Status) bool) {
		for msg := range m.unexpected.values {
			if !yield(msg.Status()) {
				return
			}
		}
	}
}

// lose fails what waits for a peer. The link has failed its transfers already,
// and whole messages that came from the peer can still be received.
func (m *module) lose(rank int, err error) {
	var doomed []*operation
	for o := range m.operations {
		if o.peer != nil && o.peer.rank == rank {
			doomed = append(doomed, o)
		}
	}
	for _, o := range doomed {
		switch o.stage {
		case posted:
			m.posted.remove(&o.entry)
			o.complete(err)
		case receiving:
			m.receives.remove(o.id)
			o.complete(err)
		default:
			o.endSend(err)
		}
	}
}
