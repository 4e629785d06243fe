//go:build portals4

package libportals

// #include "shim.h"
import "C"

import (
	"sync"
	"time"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
)

// The watcher's naps double from the shortest to the longest.
const (
	shortestNap = 20 * time.Microsecond
	longestNap  = time.Millisecond
)

// watcher implements Notify. Portals has nothing to sleep on but PtlEQPoll,
// which takes an event, cannot be interrupted and may spin. So a goroutine looks
// in now and then, and keeps the event that it finds for EQGet.
type watcher struct {
	mu     sync.Mutex
	queues []*queue
	wake   func()

	asked   chan struct{}
	stop    chan struct{}
	stopped sync.WaitGroup
}

type queue struct {
	handle C.ptl_handle_eq_t
	next   C.event // its code is PTL_EQ_EMPTY unless it has been taken from the library
}

func (n *ni) EQAlloc(events int) (ptl.EQ, error) {
	var handle C.ptl_handle_eq_t
	if err := errorOf(C.PtlEQAlloc(n.handle, C.ptl_size_t(events), &handle)); err != nil {
		return 0, err
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.queues = append(n.queues, &queue{handle, C.event{code: C.PTL_EQ_EMPTY}})
	return ptl.EQ(len(n.queues)), nil
}

func (n *ni) eqHandle(eq ptl.EQ) C.ptl_handle_eq_t {
	if eq == 0 {
		return C.PTL_EQ_NONE
	}
	return n.queues[eq-1].handle
}

// peek reports whether q has something to report. It needs the lock.
func (n *ni) peek(q *queue) bool {
	if q.next.code == C.PTL_EQ_EMPTY {
		q.next = C.eq_get(n.logical, q.handle)
	}
	return q.next.code != C.PTL_EQ_EMPTY
}

func (n *ni) EQGet(eq ptl.EQ, event *ptl.Event) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	q := n.queues[eq-1]
	if !n.peek(q) {
		return ptl.ErrEQEmpty
	}
	e := q.next
	q.next.code = C.PTL_EQ_EMPTY
	*event = ptl.Event{Kind: kindOf(e.kind), Status: statusOf(e.status), Token: uint64(e.token), Moved: int(e.moved)}
	switch event.Kind {
	case ptl.EventPut, ptl.EventGet, ptl.EventAtomic, ptl.EventAutoUnlink:
		entry := n.entries[ptl.ME(e.token)]
		if entry == nil {
			event.Kind = ptl.EventOther
			break
		}
		event.Token = entry.token
		if event.Kind != ptl.EventAutoUnlink {
			event.Initiator, event.MatchBits, event.HeaderData = processOf(e.initiator), uint64(e.match_bits), uint64(e.header_data)
			event.Requested, event.Offset = int(e.requested), int(uintptr(e.start)-entry.start)
		}
	default:
	}
	return errorOf(e.code)
}

func (n *ni) Notify(wake func()) {
	n.mu.Lock()
	n.wake = wake
	n.mu.Unlock()
	select {
	case n.asked <- struct{}{}:
	default:
	}
}

func (n *ni) startWatching() {
	n.asked, n.stop = make(chan struct{}, 1), make(chan struct{})
	n.stopped.Go(func() {
		var napped <-chan time.Time
		for nap := shortestNap; ; nap = min(2*nap, longestNap) {
			select {
			case <-n.stop:
				return
			case <-n.asked:
				nap = shortestNap
			case <-napped:
			}
			if napped = nil; n.keepWatching() {
				napped = time.After(nap)
			}
		}
	})
}

// keepWatching calls wake if there is an event, and reports whether that is still to do.
func (n *ni) keepWatching() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, q := range n.queues {
		if n.wake != nil && n.peek(q) {
			n.wake()
			n.wake = nil
		}
	}
	return n.wake != nil
}

func (n *ni) stopWatching() {
	close(n.stop)
	n.stopped.Wait()
}
