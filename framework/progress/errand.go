package progress

// Errand is Defer for blocking work. It has t run by a goroutine that is in a call of the
// application's, and never by the background one. That goroutine does not poll meanwhile,
// so t may give up the lock and take its time.
func (e *Engine) Errand(t Task) {
	e.errands = append(e.errands, t)
	if e.parked.first != nil {
		e.Nudge()
	}
}

// RunErrands runs those that are due, and reports whether there were any. [Engine.Wait]
// and [Engine.Rest] do so themselves. It may give up the lock meanwhile.
func (e *Engine) RunErrands() (ran bool) {
	for ; len(e.errands) > 0; ran = true {
		t := e.errands[0]
		e.errands[0], e.errands = nil, e.errands[1:]
		e.handOver()
		t.Run()
	}
	return ran
}

// Go has t run by a goroutine of its own, which takes the lock first. So t too
// may give it up, and it delays nobody's call.
func (e *Engine) Go(t Task) {
	e.contenders.Add(1)
	go func() {
		e.Lock()
		e.contenders.Add(-1)
		defer e.Unlock()
		t.Run()
	}()
}
