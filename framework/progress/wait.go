package progress

import (
	"slices"
	"time"
)

// Event is something that happens once, and that one goroutine may wait for.
// The zero Event has not happened.
type Event struct {
	fired  bool
	waiter *waiter // only while parked
}

// Fire makes the event happen. It may be called again.
func (ev *Event) Fire() {
	ev.fired = true
	if ev.waiter != nil {
		ev.waiter.unpark()
	}
}

// Fired reports whether the event has happened.
func (ev *Event) Fired() bool { return ev.fired }

// Reset makes the event usable again.
func (ev *Event) Reset() { ev.fired = false }

// Wait returns when ev has fired. It gives up the lock meanwhile, so it must
// not be called from a Source, a Task or anything that they call.
func (e *Engine) Wait(ev *Event) {
	e.polls++
	var before time.Duration
	timed := e.onWait != nil
	if timed {
		before = (*Observer)(e).Waited()
	}
	for !ev.fired {
		if !e.driving {
			e.driving = true
			e.drive(ev)
			e.driving = false
			if ev.fired {
				break
			}
		}
		if !e.RunErrands() {
			e.park(ev)
		}
	}
	if e.handOver(); timed {
		e.reportWait(before)
	}
}

// handOver has a parked goroutine take over the polling, if nobody else sees to it.
func (e *Engine) handOver() {
	if e.parked.first != nil && !e.driving && !e.armed {
		e.parked.first.unpark()
	}
}

// drive polls until ev fires, an errand is due, or the engine is armed and it is time to sleep.
func (e *Engine) drive(ev *Event) {
	e.pace.restart()
	for patience := time.Duration(0); ; {
		moved := e.sweep()
		if ev.fired || len(e.errands) > 0 {
			return
		}
		if e.contended() {
			e.answer(ev)
			if e.stepAside(patience) {
				patience = 0
			} else {
				patience = min(2*patience+leastPatience, mostPollerPatience)
			}
			continue
		}
		if moved {
			e.pace.restart()
			continue
		}
		switch e.pace.idle() {
		case keepSpinning:
		case offerCPU: // here and not deeper, since every return after a switch of processes is mispredicted
			if e.pace.watch.lap(e.pace.offer(), true); e.pace.oneProc {
				e.stepAside(0)
			}
		case yieldGoroutine:
			e.stepAside(0)
		case sleep:
			if e.arm() && e.armed {
				return
			}
			e.pace.restart()
		}
	}
}

// Spin polls until something moves, and reports whether it did. It gives up after about a
// microsecond, or at once if that would delay anybody. So a caller can look at many things
// in turn, and needs an Event only once this has failed.
func (e *Engine) Spin() (moved bool) {
	e.polls++
	for polls := e.pace.lap; ; polls-- {
		moved = e.sweep()
		if e.contended() || len(e.errands) > 0 {
			return false
		}
		if moved || polls == 0 || !e.Spins() {
			return moved
		}
	}
}

// lingerTime is about what it costs to pass the lock to another goroutine and back.
const lingerTime = 8 * time.Microsecond

// Linger polls for ev for a few microseconds, and keeps the lock though others want it.
// It goes before a Wait for something that would hold them up too, such as room to send.
func (e *Engine) Linger(ev *Event) {
	if !e.contended() {
		return
	}
	began := e.pace.watch.now()
	for polls := 0; !ev.fired && len(e.errands) == 0 && !e.pace.InProcess && !timeIsUp(e.pace.watch.now()-began, lingerTime, polls); polls++ {
		e.sweep()
	}
}

// Rest is for a caller that polls in a loop of its own and has just found
// nothing. It lets whoever that caller is waiting for have the CPU, if they
// are short of one. It may give up the lock meanwhile.
func (e *Engine) Rest() {
	if !e.RunErrands() {
		e.rest()
	}
}

func (e *Engine) rest() {
	if e.pace.rest() == yieldGoroutine || e.contended() {
		e.stepAside(0)
	}
}

// Spins reports whether it pays to look at shared memory for a microsecond or
// so without yielding: not if whoever is awaited may need this CPU.
func (e *Engine) Spins() bool { return e.pace.spinsFirst() }

// Condition is a state of shared memory, which changes with no callback.
type Condition interface {
	Holds() bool
}

type conditionWait struct {
	Condition
	event Event
}

// eagerLooks is how often WaitUntil looks before it starts to poll the sources too.
const eagerLooks = 256

// WaitUntil is Wait for a Condition. Whoever makes it hold must then ring this
// rank's doorbell (see node.Memory), or call Nudge if it is this process.
func (e *Engine) WaitUntil(c Condition) {
	e.polls++
	if e.Spins() {
		for range eagerLooks {
			if c.Holds() {
				return
			}
		}
	} else if c.Holds() {
		return
	}
	e.PollUntil(c)
}

// PollUntil is WaitUntil for a Condition that a poll may make hold, as by delivering a frame.
func (e *Engine) PollUntil(c Condition) {
	var w *conditionWait
	if last := len(e.spareWaits) - 1; last >= 0 {
		w, e.spareWaits = e.spareWaits[last], e.spareWaits[:last]
	} else {
		w = new(conditionWait)
	}
	w.Condition = c
	e.conditions = append(e.conditions, w)
	e.Wait(&w.event)
	i := slices.Index(e.conditions, w)
	e.conditions = slices.Delete(e.conditions, i, i+1)
	*w = conditionWait{}
	e.spareWaits = append(e.spareWaits, w)
}
