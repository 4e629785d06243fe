package soft

import (
	"sync/atomic"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
)

// queue is an EQ. Its memory grows with its use.
type queue struct {
	capacity int
	events   []ptl.Event
	first    int
	promised int // events that transfers under way will raise
	dropped  bool
	filled   atomic.Bool // lets a poll of an empty queue do without the lock
}

func (q *queue) room() int { return q.capacity - (len(q.events) - q.first) - q.promised }

// post adds an event, over the oldest if need be. A nil queue takes none.
func (ni *NI) post(q *queue, event ptl.Event) {
	if q == nil {
		return
	}
	if len(q.events)-q.first == q.capacity {
		q.first++
		q.dropped = true
	}
	if q.first > len(q.events)/2 {
		q.events, q.first = q.events[:copy(q.events, q.events[q.first:])], 0
	}
	q.events = append(q.events, event)
	q.filled.Store(true)
	ni.ring()
}

func (ni *NI) ring() {
	if ni.wake != nil {
		ni.wake()
		ni.wake = nil
	}
}

// queue returns the queue of a handle, which is nil for none.
func (ni *NI) queue(eq ptl.EQ) (*queue, error) {
	switch err := ni.usable(); {
	case err != nil || eq == 0:
		return nil, err
	case eq > ptl.EQ(len(ni.queues)):
		return nil, ptl.ErrArgInvalid
	}
	return ni.queues[eq-1], nil
}

// EQAlloc implements ptl.NI.
func (ni *NI) EQAlloc(events int) (ptl.EQ, error) {
	switch err := ni.usable(); {
	case err != nil:
		return 0, err
	case events < 1:
		return 0, ptl.ErrArgInvalid
	case len(ni.queues) >= ni.config.Limits.EQs:
		return 0, ptl.ErrNoSpace
	}
	ni.queues = append(ni.queues, &queue{capacity: events})
	return ptl.EQ(len(ni.queues)), nil
}

// EQGet implements ptl.NI.
func (ni *NI) EQGet(eq ptl.EQ, event *ptl.Event) error {
	q, err := ni.queue(eq)
	switch {
	case err != nil:
		return err
	case q == nil:
		return ptl.ErrArgInvalid
	case !q.filled.Load():
		return ptl.ErrEQEmpty
	}
	ni.mu.Lock()
	defer ni.mu.Unlock()
	*event = q.events[q.first]
	if q.first++; q.first == len(q.events) {
		q.filled.Store(false)
	}
	if q.dropped {
		q.dropped = false
		return ptl.ErrEQDropped
	}
	return nil
}

// Notify implements ptl.NI.
func (ni *NI) Notify(wake func()) {
	ni.mu.Lock()
	defer ni.mu.Unlock()
	ni.wake = wake
}

// NextDeparture implements ptl.Connected.
func (ni *NI) NextDeparture() (ptl.Departure, bool) {
	if !ni.departed.Load() {
		return ptl.Departure{}, false
	}
	ni.mu.Lock()
	defer ni.mu.Unlock()
	next := ni.departures[0]
	ni.departures = ni.departures[1:]
	ni.departed.Store(len(ni.departures) > 0)
	return next, true
}
