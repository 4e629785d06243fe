package portals4

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
)

const (
	// batch is how many events of one queue a poll handles.
	batch = 64

	// awaitNap is the longest sleep of await, which has more to wait for than events.
	awaitNap = time.Millisecond
)

// Poll implements progress.Source.
func (c *component) Poll() bool {
	if !c.running() {
		return false
	}
	moved := c.pollQueues(batch, batch)
	if c.connected != nil {
		if d, ok := c.connected.NextDeparture(); ok {
			c.departed(d)
			moved = true
		}
	}
	if len(c.paused) > 0 && c.resumeDue() {
		moved = true
	}
	if c.freed && len(c.blocked) > 0 && !c.closing {
		c.unblock()
		moved = true
	}
	if len(c.failed) > 0 && !c.closing {
		c.reportFailed()
		moved = true
	}
	return moved
}

// Arm implements progress.Source.
func (c *component) Arm() {
	if !c.running() {
		return
	}
	c.ni.Notify(c.host.Progress.Wake)
	if len(c.paused) == 0 {
		return
	}
	first := slices.MinFunc(c.paused, func(a, b *peer) int { return a.resumeAt.Compare(b.resumeAt) })
	if c.alarm == nil {
		c.alarm = time.AfterFunc(time.Until(first.resumeAt), c.host.Progress.Wake)
	} else {
		c.alarm.Reset(time.Until(first.resumeAt))
	}
}

// pollQueues handles at most so many events of each queue.
func (c *component) pollQueues(arrivals, results int) (moved bool) {
	for ; arrivals > 0 && c.nextEvent(c.arrivals); arrivals-- {
		c.onArrival(&c.event)
		moved = true
	}
	if c.disabled && arrivals > 0 && c.enable() {
		moved = true
	}
	for ; results > 0 && c.nextEvent(c.results); results-- {
		c.onResult(&c.event)
		moved = true
	}
	return moved
}

// drain handles all the events that have come so far, though more may keep coming.
func (c *component) drain() {
	c.pollQueues(2*c.arrivalEvents, c.resultEvents())
}

func (c *component) nextEvent(eq ptl.EQ) bool {
	err := c.ni.EQGet(eq, &c.event)
	if err != nil && !errors.Is(err, ptl.ErrEQEmpty) {
		c.check(fmt.Errorf("PtlEQGet: %w", err))
	}
	return err == nil
}

func (c *component) onResult(e *ptl.Event) {
	switch {
	case e.Token&accessBit != 0:
		c.accessed(e)
	case e.Kind == ptl.EventReply:
		c.peers[int(e.Token)].replied(e)
	case e.Kind == ptl.EventAck, e.Kind == ptl.EventSend && e.Status != ptl.OK:
		if f := c.frames[e.Token]; f != nil {
			f.to.acknowledged(f, e)
		}
	case e.Kind == ptl.EventGet:
		if f := c.frames[e.Token]; f != nil && f.entry != 0 {
			f.to.fetched(f, e)
		}
	}
}

// check takes an error, if there is one, for the end of the interface. Nobody can say
// whose frames it has cost, so every peer that may be using it is given up.
func (c *component) check(err error) {
	if err == nil || c.broken {
		return
	}
	c.broken = true
	for rank := range c.host.Size {
		if rank != c.host.Rank {
			c.peer(rank).fail(fmt.Errorf("the interface of rank %d has failed: %w", c.host.Rank, err))
		}
	}
}

// departed handles the end of a peer of the software provider, whose PID is its rank.
func (c *component) departed(d ptl.Departure) {
	c.drain()
	if p := c.peer(int(d.Physical.PID)); !d.Orderly || len(p.window) > 0 {
		p.fail(d.Cause)
	}
}

func (c *component) resumeDue() (moved bool) {
	now, paused := time.Now(), c.paused
	c.paused = nil
	for _, p := range paused {
		if now.Before(p.resumeAt) {
			c.paused = append(c.paused, p)
		} else {
			p.resume()
			moved = true
		}
	}
	return moved
}

// unblock gives the blocked peers their turns. Those that get none stay ahead of those that had one.
func (c *component) unblock() {
	blocked := c.blocked
	c.blocked, c.freed = nil, false
	blocked = slices.DeleteFunc(blocked, func(p *peer) bool {
		if !p.hasRoom() {
			return p.err != nil
		}
		p.isBlocked = false
		c.host.Ready(p.rank)
		return true
	})
	c.blocked = append(blocked, c.blocked...)
}

func (c *component) reportFailed() {
	failed := c.failed
	c.failed = nil
	c.drain()
	for _, p := range failed {
		c.host.Lost(p.rank, p.err)
	}
}

// await polls until done holds, and reports whether it did so in time. It keeps the instance's lock.
func (c *component) await(done func() bool) bool {
	bell := make(chan struct{}, 1)
	ring := func() {
		c.host.Progress.Wake() // the engine may have asked for this call
		select {
		case bell <- struct{}{}:
		default:
		}
	}
	for deadline := time.Now().Add(c.completionTimeout); !done(); {
		if time.Now().After(deadline) {
			return false
		}
		if c.network != nil {
			c.network.answerQuestions()
		}
		if c.ni.Notify(ring); !c.Poll() {
			select {
			case <-bell:
			case <-time.After(awaitNap):
			}
		}
	}
	return true
}
