//go:build libfabric && cgo

package ofi

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ompi-go/ompi-go/components/btl/ofi/internal/fi"
	"github.com/ompi-go/ompi-go/framework/progress"
)

const (
	// After busyPolls polls with no traffic the component falls quiet: it leaves the provider to
	// the doorbell, so that other BTLs do not pay for its polls, which may be system calls. It
	// still looks every quietPolls, since the doorbell's goroutine may find no processor free.
	busyPolls  = 512
	quietPolls = 256

	// bytesPerPoll is what a slow network moves in the time of an empty poll.
	bytesPerPoll = 512

	// What the provider has refused is offered again after a quarter of the time
	// that it has waited, within these bounds, since no completion may tell of room.
	shortestPause = 50 * time.Microsecond
	longestPause  = 100 * time.Millisecond

	// awaitNap is the longest sleep of await, which has more to wait for than the doorbell.
	awaitNap = time.Millisecond

	// drainTurns keeps a drain from going on for as long as other peers send.
	drainTurns = 4 * window
)

// poller is the state of the component as a progress.Source.
type poller struct {
	engine *progress.Engine
	polls  uint64
	busy   int  // polls left until it falls quiet
	armed  bool // the doorbell is, or was until it rang
	look   bool // the next poll must miss nothing

	completions []fi.Completion
	next        int // the first of them that nobody has begun to handle
	due         []*peer
	spareDue    []*peer
	stalled     []*peer     // those with operations that wait for the provider
	alarm       *time.Timer // for them
	awaiting    bool        // so the host must not be called
	broken      bool

	// Any goroutine may ring and post. ring sets rung first, so the poll that follows sees it.
	ring   func()
	rung   atomic.Bool
	bell   chan struct{} // for await
	mailMu sync.Mutex
	mail   []func()
}

func (p *poller) init(engine *progress.Engine) {
	p.engine, p.bell = engine, make(chan struct{}, 1)
	p.ring = func() {
		p.rung.Store(true)
		engine.Wake()
		select {
		case p.bell <- struct{}{}:
		default:
		}
	}
}

// post is the engine's Post for what await must see too. f must not call the host.
func (p *poller) post(f func()) {
	p.mailMu.Lock()
	p.mail = append(p.mail, f)
	p.mailMu.Unlock()
	p.ring()
}

// answerBell follows a ring, of whatever cause.
func (p *poller) answerBell() {
	p.rung.Store(false)
	p.armed, p.look = false, true
	p.mailMu.Lock()
	mail := p.mail
	p.mail = nil
	p.mailMu.Unlock()
	for _, f := range mail {
		f()
	}
}

// Arm implements progress.Source.
func (c *component) Arm() {
	if c.look = true; c.started {
		c.arm()
	}
}

func (c *component) arm() {
	if c.armed {
		return
	}
	c.armed = true
	c.endpoint.Notify(c.ring)
	if len(c.stalled) == 0 {
		return
	}
	last := slices.MaxFunc(c.stalled, func(a, b *peer) int { return a.stalledAt.Compare(b.stalledAt) })
	if pause := min(max(time.Since(last.stalledAt)/4, shortestPause), longestPause); c.alarm == nil {
		c.alarm = time.AfterFunc(pause, c.ring)
	} else {
		c.alarm.Reset(pause)
	}
}

// Poll implements progress.Source.
func (c *component) Poll() bool {
	c.polls++
	if c.busy == 0 && !c.look && len(c.due) == 0 && c.polls%quietPolls != 0 && !c.rung.Load() {
		return false
	}
	return c.started && c.poll()
}

func (c *component) poll() bool {
	moved := c.turn()
	if c.look = false; len(c.due) > 0 {
		c.serveDue()
		moved = true
	}
	if moved {
		c.stayBusy()
		return true
	}
	if c.busy = max(c.busy-1, 0); c.busy == 0 || c.engine.Armed() {
		c.arm()
	}
	return false
}

// stayBusy follows traffic, and so expects more.
func (c *component) stayBusy() {
	c.busy = max(c.busy, busyPolls)
	if c.armed {
		c.armed = false
		c.endpoint.Unnotify()
		c.engine.Nudge() // in place of the ring
	}
}

// expect follows the start of a transfer of n bytes, during which polls move data but find no completion.
func (c *component) expect(n int) { c.busy = max(c.busy, busyPolls+min(n, largestAccess)/bytesPerPoll) }

func (c *component) serveDue() {
	due := c.due
	c.due = c.spareDue[:0]
	for _, p := range due {
		p.serve()
	}
	c.spareDue = due
}

// turn drives the provider once. A frame's handler may come to await, and so to this again.
func (c *component) turn() (moved bool) {
	if c.rung.Load() {
		c.answerBell()
	}
	if len(c.spent) > 0 { // only now, so that an answer to their messages has left first
		c.check(c.postReceives())
	}
	if c.next == len(c.completions) && !c.broken {
		c.completions, c.next = c.endpoint.Poll(c.completions[:0]), 0
	}
	for c.next < len(c.completions) {
		c.next++
		c.complete(c.completions[c.next-1])
		moved = true
	}
	return len(c.stalled) > 0 && c.retry() || moved
}

// drain handles what has come so far.
func (c *component) drain() {
	for i := 0; i < drainTurns && c.turn(); i++ {
	}
	c.stayBusy()
}

func (c *component) complete(done fi.Completion) {
	switch done.Buffer {
	case fi.Broken:
		c.check(done.Err)
		return
	case fi.Stray:
		c.host.Log.Info("an operation has failed", "reason", done.Err) // its peer will owe an answer
		return
	}
	switch s := c.all[done.Buffer]; {
	case s.started:
		s.peer.end(s, done.Err)
	case s.list != &c.spent:
		c.host.Log.Info("an operation has ended twice", "reason", done.Err)
	case done.Err != nil:
		c.host.Log.Info("a receive has failed", "reason", done.Err) // its sender will wait in vain for an answer
		c.spent = append(c.spent, s)
	default:
		c.receive(s.Data[:done.Length])
		c.spent = append(c.spent, s)
	}
}

// check takes an error for the end of the endpoint, and so of this rank's part in the job.
func (c *component) check(err error) {
	if err == nil || c.broken {
		return
	}
	c.broken = true
	for rank := range c.peers {
		if rank != c.host.Rank {
			c.peer(rank).fail(fmt.Errorf("the endpoint of rank %d has failed: %w", c.host.Rank, err))
		}
	}
}

// await drives the provider until done holds, and reports whether it did so in
// time. It keeps the instance's lock, and leaves to the next poll what needs the host.
func (c *component) await(done func() bool) bool {
	c.awaiting = true
	defer func() {
		c.awaiting = false
		c.stayBusy()
		c.engine.Nudge() // it may be armed, and have missed what happened here
	}()
	for began := time.Now(); !done(); {
		waited := time.Since(began)
		if waited > c.completionTimeout {
			return false
		}
		if waited > awaitPatience {
			c.connectUnanswered()
		}
		if !c.turn() {
			c.arm()
			select {
			case <-c.bell:
			case <-time.After(awaitNap):
			}
		}
	}
	return true
}
