package ft

import "github.com/ompi-go/ompi-go/framework/btl"

// A member keeps its last decision for as long as another may ask for it. So when
// it frees the communicator it joins a closing agreement, for which nobody waits.
// The decision of that means that all living members have freed theirs, and it
// need not be kept itself: a member that has no series any more answers with it.

// closingBit sets the context of a closing agreement apart from that of its series.
const closingBit = 1

// Forget lets go of what the agreements of a Group have left, once no member
// needs it. One that is under way still ends, and no other may follow.
func (w *Watcher) Forget(context uint64, rank int) {
	s := w.series[seriesKey{context, rank}]
	switch {
	case s == nil:
	case len(s.calls) > 0:
		s.freed = true
	case s.decided == 0: // it was given up, by all members
		delete(w.series, s.seriesKey)
	case w.err == nil && w.last == nil:
		w.seriesOf(seriesKey{context | closingBit, rank}).next(w).join(s.group, &Value{})
	}
}

func (k seriesKey) closing() bool { return k.context&closingBit != 0 }

// closed returns the key of the series that the agreement of k closes.
func (k seriesKey) closed() seriesKey { return seriesKey{k.context &^ closingBit, k.rank} }

// answerForgotten deals with a frame of a closing agreement if this member is past that.
func (w *Watcher) answerForgotten(peer int, h *btl.Header) (done bool) {
	key := seriesKey{h.Context, int(h.Dest)}
	if !key.closing() || w.series[key.closed()] != nil && w.last == nil {
		return false
	}
	if h.Op != opDecide && w.last == nil { // in Leave nothing is worth a frame, and the peer may be gone
		w.send(peer, key.header(opDecide, h.ID, int(h.Source)), new(Value).encode(w.Procs))
	}
	return true
}
