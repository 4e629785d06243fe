package mpi

import "sync/atomic"

// Ranks match collective calls by their order, and calls that goroutines make at
// once have none. To refuse one would not do, since ranks would refuse different
// ones. So an overlap fails the communicator on all its ranks.

// callers counts the goroutines that are in collective calls on a communicator or its shadow.
//
// Ordering rule: a caller adds to arrived before it takes the instance's lock, since
// a short call may run its whole course while another waits for that. It adds to
// left under the lock, before it returns. So calls in sequence never count as two.
type callers struct {
	arrived atomic.Uint32
	left    uint32
}

// lockCollective takes the lock for a collective call. If another is under way, c is unusable afterwards.
func (c *Comm) lockCollective() {
	c.callers.arrived.Add(1)
	c.session.engine.Lock()
	if c.overlaps() {
		_ = c.failOverlap() // the call finds it in c
	}
}

// unlockCollective ends a collective call, and returns its error.
func (c *Comm) unlockCollective(err error) error {
	if c.overlaps() && err == nil {
		err = c.failOverlap()
	}
	c.callers.left++
	if c.session.engine.Unlock(); err != nil {
		return c.blame(err)
	}
	return nil
}

// overlaps needs the lock.
func (c *Comm) overlaps() bool { return c.callers.arrived.Load()-c.callers.left > 1 }

// failOverlap fails c, and returns why it is unusable. On one rank any order is right. It needs the lock.
func (c *Comm) failOverlap() error {
	if c.members.Len() == 1 && !c.inter {
		return nil
	}
	if c.open() {
		c.session.instance.Failures.FailOverlap(c.baseContext())
	}
	return c.unusable()
}

// beginSteps makes all up to endSteps one collective call, so that no other can slip
// in between its steps. Those are made with step. Both take a nil c.
func (c *Comm) beginSteps() *Comm {
	if c != nil {
		c.lockCollective()
		c.session.engine.Unlock()
	}
	return c
}

func (c *Comm) endSteps() {
	if c != nil {
		c.session.engine.Lock()
		_ = c.unlockCollective(nil) // its steps are over, and were in order
	}
}

// step is run for a part of a call, between beginSteps and endSteps.
func (c *Comm) step(a *arguments) error {
	if a.refusal != nil {
		return c.report(inner, a.refusal)
	}
	engine := c.session.engine
	engine.Lock()
	err := c.runLocked(a)
	if c.overlaps() && err == nil {
		err = c.failOverlap()
	}
	engine.Unlock()
	return c.report(inner, c.blame(err))
}
