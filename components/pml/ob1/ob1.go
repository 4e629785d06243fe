// Package ob1 is the PML that matches messages in software, over any BTL.
//
// A short message is sent eagerly, as one frame, and is copied aside if it
// arrives before its receive. A long or synchronous one is a rendezvous: the
// sender's RTS (request to send) carries its first bytes, the receiver answers
// with a CTS (clear to send) once it is matched, and the rest streams straight
// into the receive buffer. Or else it moves by the BTL's remote memory; see remote.go.
//
// Each context has its own queues. Credit bounds the payload that a receiver
// holds, while envelopes always get through.
package ob1

import (
	"fmt"
	"iter"
	"math"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/sizeclass"
	"github.com/ompi-go/ompi-go/framework/trials"
	"github.com/ompi-go/ompi-go/params"
)

// The frames, by btl.Header.Op. The first two carry the envelope.
const (
	frameEager     uint8 = iota // the whole message
	frameRTS                    // Arg: the size; ID: the send; Aux: one of the next constants; the first bytes
	frameCTS                    // ID: the send; Aux: the receive; Arg: how many bytes it takes in frames, in all; Context: by remote memory
	frameData                   // ID: the receive; Arg: the offset
	frameCredit                 // Arg: how much
	frameWithdraw               // ID: a send to cancel, if it is not matched yet
	frameWithdrawn              // ID: the send, which will never be matched
	framePut                    // ID: the send; Aux: the receive; Context to Arg: the bytes to put; the key of their place
	framePutDone                // ID: the receive; Aux: 1 if the put has failed
	frameLead                   // the first bytes of the last RTS's message
)

// What an RTS says in Aux, unless that is 0.
const (
	rtsLackedCredit  = 1 + iota // the message is short
	rtsHasKey                   // in place of the first bytes
	rtsHasKeyAndLead            // and those follow it
)

func hasKey(rts *btl.Header) bool { return rts.Aux == rtsHasKey || rts.Aux == rtsHasKeyAndLead }

// Factory returns the component's factory.
func Factory() framework.Factory {
	info := framework.Info{Name: "ob1", Priority: 20, Help: "Matching in software, with eager and rendezvous protocols, over any BTL"}
	return pml.Framework.Factory(info, func(scope *params.Scope) pml.Component {
		m := &module{chooser: trials.New(protocols)}
		m.unexpectedMemory = scope.Size("unexpected_memory", 128<<20,
			"Most payload that a rank holds for messages that came before their receives. "+
				"Peers that are in use get more of it; past it, a send waits for its receive",
			params.Level(5), params.Uniform())
		m.remoteFrom = scope.Size("remote_min", 24<<10,
			"Shortest message past the eager limit that may move by a BTL's remote memory; 0 for none", params.Level(5))
		choices := []params.Choice{
			{Name: "stream", Value: stream}, {Name: "get", Value: get},
			{Name: "get_and_put", Value: getAndPut}, {Name: "auto", Value: byTrials},
		}
		m.protocol = scope.Enum("remote_protocol", byTrials, choices,
			"How such a message moves: in frames, by the receiver's get, half by that and half by the sender's put, or as timed trials find quickest",
			params.Level(6))
		return m
	})
}

// module is both the component and its pml.Module.
type module struct {
	peers    []*peer    // nil until they are used
	departed *peer      // has the counts of all that have
	header   btl.Header // of the eager frame being sent
	control  btl.Header // of any other
	direct   uint       // calls of TryRecv that got as far as to look
	matchers matchers

	host             *pml.Host
	unexpectedMemory int
	budget           budget
	sends, receives  table
	messages         sizeclass.Pool[*message]
	spareNotices     []*notice
	remoteFrom       int
	protocol         int
	chooser          *trials.Chooser

	unwanted func(context uint64) bool // nil until Discard
	wanted   uint64                    // the last context for which that was false
}

func (m *module) Open(host *pml.Host) error {
	m.host = host
	return nil
}

func (m *module) Module(func() (pml.Module, error)) (pml.Module, error) {
	m.budget, m.messages.Limit = newBudget(m.unexpectedMemory, m.host.Size), keptMessages
	m.host.Router.Handle(btl.KindPML, m)
	m.host.Router.OnLost(m.lose)
	return m, nil
}

func (m *module) Close() error { return nil }

// Grow implements framework.Grower. A peer is made on first use.
func (m *module) Grow(int) {}

// Deliver implements btl.Handler.
func (m *module) Deliver(from int, h *btl.Header, payload []byte) {
	p := m.peer(from)
	if h.Op == frameEager && h.Source|h.Tag >= 0 {
		m.arrive(p, h, payload)
	} else if err := m.handle(p, h, payload); err != nil {
		m.host.Router.Lose(from, fmt.Errorf("it broke ob1's protocol with %w", err))
	}
}

// handle takes any other frame.
func (m *module) handle(p *peer, h *btl.Header, payload []byte) (err error) {
	switch h.Op {
	case frameEager, frameRTS:
		if h.Source|h.Tag < 0 || h.Arg < uint64(len(payload)) || h.Arg > math.MaxInt || hasKey(h) && len(payload) > btl.MaxKey {
			return fmt.Errorf("an impossible envelope: source %d, tag %d, size %d", h.Source, h.Tag, h.Arg)
		}
		switch h.Aux {
		case rtsLackedCredit:
			m.widen(p, int(min(h.Arg, busyWindow)))
		case rtsHasKeyAndLead:
			p.lead = lead{due: true, send: h.ID}
			fallthrough
		case rtsHasKey:
			p.link.Recount(0, -len(payload))
		}
		m.arrive(p, h, payload)
	case frameData:
		err = m.receiveData(p, h, payload)
	case frameCTS:
		err = m.cleared(p, h)
	case frameCredit:
		p.credit += int(min(h.Arg, uint64(m.unexpectedMemory-p.credit)))
	case frameWithdraw:
		m.withdraw(p, h.ID)
	case frameWithdrawn:
		err = m.withdrawn(p, h.ID)
	case framePut:
		err = m.put(p, h, payload)
	case framePutDone:
		err = m.putDone(p, h)
	case frameLead:
		m.receiveLead(p, payload)
	default:
		err = fmt.Errorf("the unknown operation %d", h.Op)
	}
	return err
}

// Cancel implements pml.Module.
func (m *module) Cancel(r *pml.Request, cause error) {
	o, ok := r.State.(*operation)
	if !ok {
		return
	}
	switch o.stage {
	case posted:
		m.unpost(o)
		o.complete(cause)
	case sendingRTS, awaitingCTS:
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
			r := o.request
			if f, ok := r.Owner.(*fetch); ok {
				if f.waiting == nil {
					continue
				}
				r = f.waiting.request
			}
			if !yield(r) {
				return
			}
		}
	}
}

func (m *module) operations(yield func(*operation) bool) {
	for _, group := range []iter.Seq[*operation]{m.matchers.receives, m.receives.values, m.sends.values} {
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
		for msg := range m.matchers.messages {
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
		switch {
		case o.stage == posted:
			m.unpost(o)
			o.complete(err)
		case o.stage == receiving:
			o.endReceive(err)
		case o.stage == getting, o.remote != nil && o.remote.accessing:
			o.remote.abandon(err)
		default:
			o.endSend(err)
		}
	}
	if rank >= m.host.Size && rank < len(m.peers) && m.peers[rank] != nil {
		m.reclaim(m.peers[rank], err)
	}
}
