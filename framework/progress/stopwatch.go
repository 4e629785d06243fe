package progress

import "time"

// stopwatch adds up the time in which some goroutine waits with nothing moving.
// A spinning waiter times laps. Once one has gone to sleep, the watch runs by
// itself until none is parked.
type stopwatch struct {
	epoch  time.Time
	total  time.Duration
	mark   time.Duration // up to where total has counted
	asleep bool
}

// now reads only the monotonic clock, at half the cost of time.Now.
func (w *stopwatch) now() time.Duration { return time.Since(w.epoch) }

// lap takes a reading of the clock, and counts the time since the last one if
// that was in the same wait.
func (w *stopwatch) lap(now time.Duration, sameWait bool) {
	if sameWait || w.asleep {
		w.total += max(now-w.mark, 0)
	}
	w.mark = now
}

func (w *stopwatch) sleep() {
	if !w.asleep {
		w.mark, w.asleep = w.now(), true
	}
}

func (w *stopwatch) wake() {
	if w.asleep {
		w.lap(w.now(), true)
		w.asleep = false
	}
}

// Waited returns for how long goroutines have waited with nothing moving, the
// present wait included. Waits that overlap count once, and the first few
// hundred polls of each are not timed.
func (e *Observer) Waited() time.Duration {
	w := &e.pace.watch
	if w.asleep {
		w.lap(w.now(), true)
	}
	return w.total
}

// OnWait has f called at the end of each Wait in which Waited has grown, with its two values. It takes nil.
func (e *Observer) OnWait(f func(before, after time.Duration)) { e.onWait = f }

func (e *Engine) reportWait(before time.Duration) {
	if after := (*Observer)(e).Waited(); after > before && e.onWait != nil {
		e.onWait(before, after)
	}
}
