package ft

import (
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/proc"
)

// The frames, by btl.Header.Op. Aux is the length of the whole payload, and Arg
// the offset of this frame's part. The highest Op is the router's own.
const (
	opHeartbeat uint8 = iota
	opDied            // Context: the job; Dest: who; Source: the reporter; the cause
	opRevoked         // Context; Source: who revoked it

	// In an agreement: Context; ID: its number; Source and Dest: members.
	opPropose // the Value of a subtree
	opAsk     // from a new parent, for a decision that may have been made
	opDecide  // the Value

	opOverlapped // as opRevoked, for collective calls that overlapped on Source

	// Between jobs.
	opSubscribe
	opSubscribed
	opUnsubscribe

	opNote // ID: its kind
)

// maxReason is how many characters of a death's cause are passed on.
const maxReason = 1024

// message is a control message on its way out.
type message struct {
	btl.Transfer
	sent bool // or failed
}

func allSent(messages []*message) bool {
	return !slices.ContainsFunc(messages, func(m *message) bool { return !m.sent })
}

// Sent implements btl.Sender.
func (m *message) Sent(*btl.Transfer, error) { m.sent = true }

func (w *Watcher) send(peer int, h btl.Header, payload []byte) *message {
	m := new(message)
	h.Kind, h.Aux = btl.KindControl, uint32(len(payload))
	m.Header, m.Data, m.Owner = h, datatype.Bytes(payload), m
	w.Router.Link(peer).Post(&m.Transfer)
	return m
}

// Place implements btl.Handler.
func (w *Watcher) Place(int, *btl.Header, int) []byte { return nil }

// Deliver implements btl.Handler.
func (w *Watcher) Deliver(peer int, h *btl.Header, payload []byte) {
	if h.Op == opNote {
		w.Router.Link(peer).Recount(0, -len(payload))
	}
	if w.err != nil {
		return
	}
	payload, whole, err := w.assemble(peer, h, payload)
	if whole {
		err = w.handle(peer, h, payload)
	}
	if err != nil {
		w.Router.Lose(peer, fmt.Errorf("it sent a control frame with %w", err))
	}
}

func (w *Watcher) assemble(peer int, h *btl.Header, part []byte) (payload []byte, whole bool, err error) {
	start, length := w.partial[peer], int(h.Aux)
	delete(w.partial, peer)
	longest := max(utf8.UTFMax*maxReason, maxValue(w.Procs.Len()))
	if h.Op == opNote && w.onNote != nil {
		longest = MaxNote
	}
	if length > longest || h.Arg != uint64(len(start)) || len(start)+len(part) > length {
		return nil, false, fmt.Errorf("%d bytes at offset %d of %d", len(part), h.Arg, length)
	}
	if payload = append(start, part...); len(payload) < length {
		w.partial[peer] = payload
	}
	return payload, len(payload) == length, nil
}

func (w *Watcher) handle(peer int, h *btl.Header, payload []byte) error {
	switch h.Op {
	case opHeartbeat:
	case opNote:
		if w.onNote != nil {
			w.onNote(peer, uint8(h.ID), payload)
		}
	case opDied:
		return w.handleDeath(peer, h, payload)
	case opSubscribe, opSubscribed, opUnsubscribe:
		w.handleTie(peer, h.Op)
	case opRevoked, opOverlapped:
		w.revoke(revocation{context: h.Context, by: h.Source, overlap: h.Op == opOverlapped})
	case opPropose, opAsk, opDecide:
		return w.handleAgreement(peer, h, payload)
	default:
		return fmt.Errorf("the unknown operation %d", h.Op)
	}
	return nil
}

func (w *Watcher) handleDeath(peer int, h *btl.Header, cause []byte) error {
	job := proc.Job(h.Context)
	if _, met := w.Procs.Peer(proc.Name{Job: job}); !met {
		return nil
	}
	rank, known := w.Procs.Peer(proc.Name{Job: job, Rank: int(h.Dest)})
	reporter, named := w.Procs.Peer(proc.Name{Job: job, Rank: int(h.Source)})
	if !known || !named && h.Source != noReporter {
		return fmt.Errorf("news of rank %d from rank %d", h.Dest, h.Source)
	}
	if !named {
		reporter = noReporter
	}
	// To a rank that has been cut off, it is the others who seem to die. And a job that has disconnected has no say.
	if w.deaths[peer] == nil && !w.unconnected(peer) {
		w.learn(&death{rank: rank, reporter: reporter, cause: errors.New(string(cause))})
	}
	return nil
}
