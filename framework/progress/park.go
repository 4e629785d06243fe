package progress

// waiter is a parked goroutine.
type waiter struct {
	engine     *Engine
	event      *Event
	resume     chan struct{}
	prev, next *waiter
	stack      stack
}

type waiterList struct {
	first, last *waiter
}

// park sleeps until ev fires or this goroutine is needed to poll.
func (e *Engine) park(ev *Event) {
	w := e.spare
	if w != nil {
		e.spare = w.next
	} else {
		w = &waiter{engine: e, resume: make(chan struct{}, 1)}
	}
	w.event, ev.waiter = ev, w
	w.stack.take(e.sampler.foreign)
	e.parked.push(w)
	if !e.driving {
		e.pace.watch.sleep()
	}

	e.Unlock()
	<-w.resume
	e.Lock()
	e.contenders.Add(-1)

	w.next, e.spare = e.spare, w
}

func (w *waiter) unpark() {
	w.event.waiter, w.event = nil, nil
	if w.engine.parked.remove(w); w.engine.parked.first == nil {
		w.engine.pace.watch.wake()
	}
	w.engine.contenders.Add(1)
	w.resume <- struct{}{}
}

func (l *waiterList) push(w *waiter) {
	w.prev, w.next = l.last, nil
	if l.last != nil {
		l.last.next = w
	} else {
		l.first = w
	}
	l.last = w
}

func (l *waiterList) remove(w *waiter) {
	if w.prev != nil {
		w.prev.next = w.next
	} else {
		l.first = w.next
	}
	if w.next != nil {
		w.next.prev = w.prev
	} else {
		l.last = w.prev
	}
	w.prev, w.next = nil, nil
}
