package progress

import (
	"testing"
	"time"
)

// countdown fires an event after some polls that find nothing.
type countdown struct {
	polls int
	event Event
}

func (c *countdown) Arm() {}

func (c *countdown) Poll() bool {
	if c.polls--; c.polls == 0 {
		c.event.Fire()
	}
	return false
}

func TestOnlyLongSpinsAreTimed(t *testing.T) {
	for polls, timed := range map[int]bool{timedSpins - 1: false, 20 * timedSpins: true} {
		e := &Engine{pace: newPace(Options{Spin: time.Hour})}
		e.pace.spinLimit, e.pace.oneProc = dedicatedSpins, false
		c := &countdown{polls: polls}
		e.Lock()
		e.Watch(c)
		start := time.Now()
		e.Wait(&c.event)
		if waited := (*Observer)(e).Waited(); waited > 0 != timed || waited > time.Since(start) || (e.pace.watch.mark == 0) == timed {
			t.Errorf("after %d polls the watch is %+v", polls, e.pace.watch)
		}
	}
}
