package cmpi

import (
	"slices"
	"sync"
	"time"
)

// Functions of the program's that are called again and again until they are done: those of
// MPIX_Async_start, and of generalized requests that poll. They run on the program's threads.

// pollInterval is how often a thread that waits or tests calls those of MPIX_STREAM_NULL.
const pollInterval = 100 * time.Microsecond

// everyStream is no handle.
const everyStream = 0

type pollers struct {
	mu      sync.Mutex
	idle    []poller // those that no thread is calling
	count   int      // with the others
	planned bool     // an errand is on its way
}

type poller struct {
	stream handle
	poll   func() (done bool)
}

func (l *Library) addPoller(stream handle, poll func() bool) {
	p := &l.pollers
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, poller{stream, poll})
	p.count++
	l.planPoll()
}

// planPoll needs the lock of the pollers.
func (l *Library) planPoll() {
	p := &l.pollers
	if p.planned || !slices.ContainsFunc(p.idle, func(p poller) bool { return p.stream == MPIX_STREAM_NULL }) {
		return
	}
	p.planned = true
	engine := l.foreign.Engine()
	time.AfterFunc(pollInterval, func() { engine.Post(func() { engine.Errand((*pollErrand)(l)) }) })
}

type pollErrand Library

// Run implements progress.Task.
func (e *pollErrand) Run() {
	l := (*Library)(e)
	engine := l.foreign.Engine()
	engine.Unlock()
	defer engine.Lock()
	l.pollers.mu.Lock()
	l.pollers.planned = false
	l.pollers.mu.Unlock()
	l.poll(MPIX_STREAM_NULL)
}

// poll calls each function of a stream once, and returns how many of any stream are left.
func (l *Library) poll(stream handle) int {
	p := &l.pollers
	var taken []poller
	p.mu.Lock()
	p.idle = slices.DeleteFunc(p.idle, func(p poller) bool {
		if stream != everyStream && p.stream != stream {
			return false
		}
		taken = append(taken, p)
		return true
	})
	p.mu.Unlock()

	left := slices.DeleteFunc(taken, func(p poller) bool { return p.poll() })

	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle, p.count = append(left, p.idle...), p.count-(len(taken)-len(left))
	l.planPoll()
	return p.count
}

// progress is MPIX_Stream_progress.
func (l *Library) progress(stream handle) {
	l.poll(stream)
	l.foreign.Survey(func() bool { return false })
}

// finishPolling is for the end of MPI.
func (l *Library) finishPolling() {
	for l.poll(everyStream) > 0 {
		l.foreign.Survey(func() bool { return false })
	}
}

// startAsync gives the function a cell of C's that holds the state, which MPIX_Async_get_state reads.
func (l *Library) startAsync(fn, state Word, stream *streamObject) error {
	if fn == 0 {
		return errNull
	}
	cell, err := l.allocate(wordBytes, nil)
	if err != nil {
		return err
	}
	*at[Word](cell) = state
	l.addPoller(stream.handle, func() bool {
		done := l.host.Call(fn, [8]Word{cell}) == MPIX_ASYNC_DONE
		if done {
			l.host.Free(cell)
		}
		return done
	})
	return nil
}

// requestClass holds the functions of generalized requests that poll. The one that waits is never needed.
type requestClass struct {
	query, free, cancel, poll Word
}

func (c *call) requestClass(w Word) *requestClass { return lookup(c, &c.classes, w) }

func (c *call) startPolled(class *requestClass, extra Word) (handle, error) {
	h, err := c.startGeneralized(class.query, class.free, class.cancel, extra)
	if err != nil || class.poll == 0 {
		return h, err
	}
	l, r, s := c.Library, c.requests.find(h), new(status)
	g := r.general
	l.addPoller(MPIX_STREAM_NULL, func() bool {
		if g.completed.Load() {
			return true
		}
		if err := g.call(l.host, class.poll, addressOf(s)); err != nil && !g.completed.Swap(true) {
			defer g.complete(err)
			_ = l.letGo(r) // the first error is the one that matters
		}
		return g.completed.Load()
	})
	return h, nil
}
