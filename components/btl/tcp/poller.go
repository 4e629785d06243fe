package tcp

import (
	"sync/atomic"

	"github.com/ompi-go/ompi-go/components/btl/tcp/internal/socket"
	"github.com/ompi-go/ompi-go/framework/progress"
)

const (
	// After busyPolls polls with no traffic the poller falls quiet: it leaves
	// the watching to the doorbell, so that other BTLs do not pay for its system
	// calls. It still looks every quietPolls, since the doorbell's goroutine is
	// slow to wake and may find no processor free.
	busyPolls  = 512
	quietPolls = 256

	// fairPolls is how often the others are looked at while the hot connection never rests.
	fairPolls = 8
)

// poller is the progress source of all connections.
type poller struct {
	engine    *progress.Engine
	set       socket.Set
	endpoints map[int]*endpoint // the connected ones
	blocked   int               // how many of them wait for room
	due       []*endpoint
	spareDue  []*endpoint

	hot   *endpoint // the last with traffic: it is read without asking the set
	polls uint64
	busy  int  // polls left until it falls quiet
	armed bool // the set is, or was until it rang
	look  bool // the next poll must miss nothing

	// The doorbell sets rung before it wakes the engine, so the poll that follows sees it.
	rung atomic.Bool
}

// watch adds a connection. The first brings the poller into being.
func (c *component) watch(e *endpoint) error {
	if c.poller == nil {
		p := &poller{engine: c.host.Progress, endpoints: map[int]*endpoint{}}
		var err error
		if p.set, err = c.newSet(p.ring); err != nil {
			return err
		}
		c.poller = p
		p.engine.Watch(p)
		c.startWatchdog()
	}
	if err := c.poller.set.Add(e.socket, e.rank); err != nil {
		return err
	}
	c.poller.endpoints[e.rank] = e
	c.poller.touch(e)
	return nil
}

func (p *poller) remove(e *endpoint) {
	p.set.Remove(e.socket)
	delete(p.endpoints, e.rank)
	if e.blocked {
		p.blocked--
	}
	if p.hot == e {
		p.hot = nil
	}
}

func (p *poller) watchRoom(e *endpoint, on bool) error {
	if e.blocked = on; on {
		p.blocked++
	} else {
		p.blocked--
	}
	return p.set.WatchRoom(e.socket, e.rank, on)
}

// touch notes traffic on a connection, and so expects more.
func (p *poller) touch(e *endpoint) { p.hot, p.busy = e, busyPolls }

// schedule has e served by the end of this poll, or by the next.
func (p *poller) schedule(e *endpoint) {
	if !e.due {
		e.due = true
		p.due = append(p.due, e)
		p.engine.Nudge()
	}
}

func (p *poller) ring() {
	p.rung.Store(true)
	p.engine.Wake()
}

func (p *poller) Arm() {
	p.look = true
	p.arm()
}

func (p *poller) arm() {
	if p.rung.Swap(false) {
		p.armed, p.look = false, true
	}
	if !p.armed {
		p.armed = true
		p.set.Arm()
	}
}

func (p *poller) Poll() bool {
	p.polls++
	if p.busy == 0 && !p.look && len(p.due) == 0 && p.polls%quietPolls != 0 && !p.rung.Load() {
		return false
	}
	return p.poll()
}

func (p *poller) poll() bool {
	if p.rung.Load() && p.rung.Swap(false) {
		p.armed, p.look = false, true
	}
	moved := p.serveDue()
	everything := p.look || p.busy == 0 || p.hot == nil
	p.look = false
	if !everything {
		moved = p.hot.receive() || moved
		everything = p.blocked > 0 || len(p.endpoints) > 1 && (!moved || p.polls%fairPolls == 0)
	}
	if everything {
		moved = p.serveReady() || moved
	}
	if moved {
		p.serveDue()
		p.stayBusy()
		return true
	}
	if p.busy = max(p.busy-1, 0); p.busy == 0 {
		p.arm()
	}
	return false
}

// stayBusy follows a poll that moved. An armed doorbell would now have the
// kernel wake a thread for each packet, only to find that a poll has taken it.
func (p *poller) stayBusy() {
	p.busy = busyPolls
	if p.armed {
		p.armed = false
		p.set.Disarm()
		p.engine.Nudge() // in place of the ring
	}
}

func (p *poller) serveReady() bool {
	events := p.set.Ready()
	for _, event := range events {
		e := p.endpoints[event.ID]
		if e == nil {
			continue
		}
		p.touch(e)
		if event.Room {
			e.flush()
		}
		if event.Input {
			e.receive()
		}
	}
	return len(events) > 0
}

func (p *poller) serveDue() bool {
	if len(p.due) == 0 {
		return false
	}
	due := p.due
	p.due = p.spareDue[:0]
	for _, e := range due {
		e.due = false
		e.serve()
	}
	p.spareDue = due
	return true
}

func (p *poller) close() {
	p.engine.Unwatch(p)
	p.set.Close()
}
