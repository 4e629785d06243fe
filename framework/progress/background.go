package progress

import "time"

// Ringing a doorbell costs the sender a system call, which a busy exchange
// cannot afford for every message. So while the application keeps polling, the
// engine stays unarmed and the background goroutine looks in after each nap.
// Once a whole nap has passed with no poll, it arms the engine and sleeps.
//
// At every moment, either the engine is armed, or the bell has rung, or a nap is running.
const (
	shortNap = time.Millisecond
	longNap  = 8 * time.Millisecond // while the application is found inside the library, or busy with it

	// An application that polls this often needs no help, and each look takes the CPU from some rank.
	busyGap = 20 * time.Microsecond

	// lingering is how long the background goroutine expects a follow-up to
	// what it has just served.
	lingering = 30 * time.Microsecond
)

// background is the goroutine of asynchronous progress.
func (e *Engine) background() {
	defer close(e.stopped)
	nap := shortNap
	timer := time.NewTimer(nap)
	defer timer.Stop()
	var seen uint64
	for {
		select {
		case <-e.stop:
			return
		case <-e.bell:
			e.Lock()
			e.armed = false
		case <-timer.C:
			if !e.tryLock() {
				nap = min(2*nap, longNap)
				timer.Reset(nap)
				continue
			}
		}
		polls := e.polls - seen
		seen = e.polls
		e.lookIn(polls > 0)
		armed := e.armed
		e.Unlock()

		if !armed && polls >= uint64(nap/busyGap) {
			nap = min(2*nap, longNap)
		} else {
			nap = shortNap
		}
		if armed {
			timer.Stop()
		} else {
			timer.Reset(nap)
		}
	}
}

func (e *Engine) lookIn(applicationPolls bool) {
	switch {
	case e.armed || e.driving:
	case e.parked.first != nil:
		e.parked.first.unpark()
	case e.serve() && !applicationPolls:
		e.arm()
	}
}

// serve polls until nothing moves, and reports whether it got that far. It
// stops short when the application comes back to poll for itself.
func (e *Engine) serve() bool {
	var lastMove time.Time
	rests := 0
	for polls := e.polls; polls == e.polls && !e.driving && !e.stopping(); {
		switch {
		case e.sweep():
			lastMove, rests = time.Now(), 0
		case lastMove.IsZero() || timeIsUp(time.Since(lastMove), lingering, rests):
			return true
		default:
			rests++
			e.rest()
		}
		if e.contended() {
			e.stepAside(0)
		}
	}
	return false
}

func (e *Engine) stopping() bool {
	select {
	case <-e.stop:
		return true
	default:
		return false
	}
}
