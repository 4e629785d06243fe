package btl

import (
	"fmt"
	"math"
)

// A frame that a BTL has taken may yet die with its sender: in the BTL's queue,
// in a plugin, or in a socket that is reset. Or it may come too late, when the
// receiver has heard of the death. So in a job that outlives its ranks, a PML's
// transfer ends only when the peer's router has acknowledged it, unless the BTL
// is durable.
//
// Both ends count the frames of all kinds but KindControl, and an
// acknowledgement carries that count. It leaves before the frame is handled, and
// so ahead of any answer.

// opAck is the one operation of KindControl that the router handles itself. Arg is the count.
const opAck = math.MaxUint8

// track counts a frame that has arrived, and reports whether it was the router's own.
func (h *Host) track(peer int, header *Header) (handled bool) {
	r := h.router
	if header.Kind == KindControl {
		if handled = r.recovers && header.Op == opAck; handled {
			r.Link(peer).acknowledged(header.Arg)
		}
		return handled
	}
	if h.durable {
		return false
	}
	if r.arrived[peer]++; r.recovers && header.Kind == KindPML {
		r.Link(peer).acknowledge(r.arrived[peer])
	}
	return false
}

// ack is a link's acknowledgement. While it waits for room, later ones only raise its count.
type ack struct {
	Transfer
	queued bool
}

func (a *ack) Sent(*Transfer, error) { a.queued = false }

func (l *Link) acknowledge(count uint64) {
	if l.ack == nil {
		l.ack = new(ack)
		l.ack.Owner = l.ack
	}
	a := l.ack
	if a.Header = (Header{Kind: KindControl, Op: opAck, Arg: count}); !a.queued {
		a.queued = true
		l.Post(&a.Transfer)
	}
}

// acknowledged ends the transfers that lie within the first count frames.
func (l *Link) acknowledged(count uint64) {
	if count > l.frames {
		l.router.Lose(l.peer, fmt.Errorf("it acknowledged %d frames of %d", count, l.frames))
		return
	}
	for l.unacked.first != nil && l.unacked.first.lastFrame <= count {
		(*loan)(l.unacked.pop()).Return(nil)
	}
}
