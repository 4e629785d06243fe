package btl

import (
	"cmp"
	"fmt"

	"github.com/ompi-go/ompi-go/datatype"
)

// burst is how many frames a link sends before other work gets a turn.
const burst = 64

// Link is the way to one peer: its endpoint, and what waits for room there.
type Link struct {
	fast    Endpoint // for TrySend and Inlet: the endpoint, or a deadEnd if needsAcks
	host    *Host
	err     error
	ordered transferQueue
	bulk    transferQueue

	messages, messageBytes uint64 // sent with TryMessage, and not in the host's traffic

	frames    uint64 // all others that were sent, but for those of KindControl
	needsAcks bool
	unacked   transferQueue
	ack       *ack

	endpoint Endpoint
	limits   Limits
	lender   Lender
	remote   *RemoteLink // once it has been asked for
	router   *Router
	peer     int
	refusals []string
	flushing bool
	resuming bool
}

// Transfer is data on its way out, in as many frames as it takes. Each carries
// Header, with the frame's offset in Data added to Arg. The link owns a
// Transfer, and reads its Data, until it calls Owner; then it may be used again.
type Transfer struct {
	Header Header
	Data   datatype.Data
	Owner  Sender

	link  *Link
	next  *Transfer
	holds int // loans that are out, and one more while queued or unacknowledged
	err   error

	lastFrame uint64 // the link's count of frames, once all of these have left
}

// Sender hears of the end of its transfers.
type Sender interface {
	// Sent says that t is in the BTL's hands, or why it never will be. It may
	// be called before Post or Stream returns. With recovery on, it says of a
	// PML's transfer that the peer gets it even if this process dies now.
	Sent(t *Transfer, err error)
}

func (l *Link) attach(h *Host, endpoint Endpoint) error {
	limits := endpoint.Limits()
	if limits.Frame < MinFrame || limits.Eager < 0 || limits.Eager > limits.Frame {
		return h.breach(fmt.Errorf("its limits (eager %d, frame %d) break the contract: a frame must hold %d bytes, and what is eager",
			limits.Eager, limits.Frame, MinFrame))
	}
	l.host, l.endpoint, l.fast, l.limits = h, endpoint, endpoint, limits
	if l.needsAcks = l.router.recovers && !h.durable; l.needsAcks {
		l.fast = deadEnd{}
	}
	if limits.Loan > limits.Frame {
		l.lender, _ = endpoint.(Lender)
	}
	return nil
}

// Err returns why the peer cannot be reached, or nil if it can.
func (l *Link) Err() error { return l.err }

// Limits returns the limits of the endpoint.
func (l *Link) Limits() Limits { return l.limits }

// Inlet returns the endpoint's Inlet, or nil.
func (l *Link) Inlet() Inlet {
	inlet, _ := l.fast.(Inlet)
	return inlet
}

// TrySend sends one frame now, or returns false if that would mean waiting or
// overtaking a posted transfer. It keeps neither h nor the payload.
func (l *Link) TrySend(h *Header, payload datatype.Data) bool {
	if l.ordered.first != nil || l.err != nil || !l.fast.Send(h, payload) {
		return false
	}
	l.count(h.Kind, payload.Len())
	return true
}

// TryMessage is TrySend without the count for the metrics, so a caller that gets
// true must call CountMessage. Apart, the two are small enough to inline, which
// is worth having on the way of a PML's short messages.
func (l *Link) TryMessage(h *Header, payload datatype.Data) bool {
	if l.ordered.first != nil || l.err != nil || !l.fast.Send(h, payload) {
		return false
	}
	return true
}

// CountMessage counts a frame that TryMessage has sent, with n bytes of payload.
func (l *Link) CountMessage(n int) {
	l.messages++
	l.messageBytes += uint64(n)
}

// Recount corrects the bytes in the metrics, for a handler that moves a message by remote
// memory: its data counts as payload, and keys do not. Take a key off under the same hold
// of the lock that has counted it, so that no counter is seen to fall.
func (l *Link) Recount(sent, received int) {
	if l.host != nil {
		l.host.traffic.BytesSent += uint64(sent)
		l.host.traffic.BytesReceived += uint64(received)
	}
}

// Messages returns what CountMessage has counted, which spares the PML a count of its own.
func (l *Link) Messages() (count, bytes uint64) { return l.messages, l.messageBytes }

// Post sends t after all that was posted before it. If its data fits one frame
// it is not lent, so Sent is called before the peer can answer it.
func (l *Link) Post(t *Transfer) { l.enqueue(&l.ordered, t) }

// Stream sends t after all that was posted or streamed before it, but lets
// frames that are posted later overtake it, so that it delays no short message.
func (l *Link) Stream(t *Transfer) { l.enqueue(&l.bulk, t) }

func (l *Link) enqueue(q *transferQueue, t *Transfer) {
	// If something is ahead of t, it is waiting for Ready or for its turn.
	idle := l.ordered.first == nil && q.first == nil
	t.link, t.holds, t.err = l, 1, nil
	q.push(t)
	if idle || l.err != nil {
		l.flush()
	}
}

func (l *Link) count(kind Kind, bytes int) {
	if kind != KindControl {
		l.frames++
	}
	l.host.traffic.FramesSent++
	l.host.traffic.BytesSent += uint64(bytes)
}

// flush sends what is queued until the endpoint is full, or fails it all.
func (l *Link) flush() {
	if l.flushing || l.router.closed {
		return // if a Sender has called, the loop below will see its transfer
	}
	l.flushing = true
	for frames := 0; ; frames++ {
		q := &l.ordered
		if l.err != nil && l.unacked.first != nil {
			q = &l.unacked
		} else if q.first == nil {
			q = &l.bulk
		}
		if q.first == nil {
			break
		}
		if l.err != nil {
			(*loan)(q.pop()).Return(l.err)
			continue
		}
		if frames == burst {
			l.resumeLater()
			break
		}
		if !l.sendFrame(q) {
			break
		}
	}
	l.flushing = false
}

// sendFrame sends the next frame of the first transfer in q, if there is room.
func (l *Link) sendFrame(q *transferQueue) bool {
	t := q.first
	left := t.Data.Len()
	n := min(left, l.limits.Frame)
	if memory, contiguous := t.Data.Contiguous(); contiguous && l.lender != nil && left > n {
		n = min(left, l.limits.Loan)
		t.holds++
		if !l.lender.Lend(&t.Header, memory[:n], (*loan)(t)) {
			t.holds--
			return false
		}
	} else if !l.endpoint.Send(&t.Header, t.Data.Slice(0, n)) {
		return false
	}
	l.count(t.Header.Kind, n)
	switch {
	case n < left:
		t.Header.Arg += uint64(n)
		t.Data = t.Data.Slice(n, left)
	case l.needsAcks && t.Header.Kind == KindPML:
		t.lastFrame = l.frames
		l.unacked.push(q.pop())
	default:
		(*loan)(q.pop()).Return(nil)
	}
	return true
}

func (l *Link) resumeLater() {
	if !l.resuming {
		l.resuming = true
		l.router.engine.Defer((*resumption)(l))
	}
}

type resumption Link

func (r *resumption) Run() {
	r.resuming = false
	(*Link)(r).flush()
}

// loan is a hold on a Transfer. The last one to be returned ends it.
type loan Transfer

func (t *loan) Return(err error) {
	if t.err == nil && err != nil {
		t.err = cmp.Or(t.link.err, err) // the link knows why the peer was given up
	}
	if t.holds--; t.holds == 0 {
		t.Data = datatype.Data{}
		t.Owner.Sent((*Transfer)(t), t.err)
	}
}

type transferQueue struct {
	first, last *Transfer
}

func (q *transferQueue) len() (n int) {
	for t := q.first; t != nil; t = t.next {
		n++
	}
	return n
}

// holdsData reports whether any transfer is of another kind than KindControl.
func (q *transferQueue) holdsData() bool {
	t := q.first
	for t != nil && t.Header.Kind == KindControl {
		t = t.next
	}
	return t != nil
}

func (q *transferQueue) push(t *Transfer) {
	if q.first == nil {
		q.first = t
	} else {
		q.last.next = t
	}
	q.last = t
}

func (q *transferQueue) pop() *Transfer {
	t := q.first
	q.first, t.next = t.next, nil
	if q.first == nil {
		q.last = nil
	}
	return t
}
