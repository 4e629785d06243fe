package progress

import "time"

// stopwatch adds up the time in which some goroutine waits with nothing moving.
// A spinning waiter times laps. Once one has gone to sleep, the watch runs by
// itself until none is parked.
type stopwatch struct {
	total  time.Duration
	mark   time.Time // up to where total has counted
	asleep bool
}

// lap takes a reading of the clock, and counts the time since the last one if
// that was in the same wait.
func (w *stopwatch) lap(now time.Time, sameWait bool) {
	if sameWait || w.asleep {
		w.total += max(now.Sub(w.mark), 0)
	}
	w.mark = now
}

func (w *stopwatch) sleep() {
	if !w.asleep {
		w.mark, w.asleep = time.Now(), true
	}
}

func (w *stopwatch) wake() {
	if w.asleep {
		w.lap(time.Now(), true)
		w.asleep = false
	}
}

func (e *observer) Waited() time.Duration {
	w := &e.pace.watch
	if w.asleep {
		w.lap(time.Now(), true)
	}
	return w.total
}
