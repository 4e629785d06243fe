package shm

import (
	"errors"
	"slices"

	"github.com/ompi-go/ompi-go/components/btl/shm/internal/ring"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/node"
)

const (
	// maxBatch is how many frames one ring delivers before the others get a turn, and starved senders are woken.
	maxBatch = 32

	// A ring that brought nothing in idlePolls polls is evicted from the poll set,
	// unless there are so few that looking costs nothing.
	idlePolls = 4096
	fewRings  = 2

	// peekLooks makes Peek outlast a round trip between distant cores.
	peekLooks = 4096
)

// inbound is the ring from one peer.
type inbound struct {
	ring.Consumer
	peer    int
	used    bool // since the last eviction
	polled  bool
	segment node.Segment
}

// accept maps the ring of a peer that has set its ready bit for the first time.
func (c *component) accept(from int) {
	c.inbound[from] = nil
	segment, err := c.mapRing(from, c.host.Rank)
	if err != nil {
		c.host.Lost(from, err)
		return
	}
	consumer := ring.NewConsumer(segment.Bytes(), c.inbox, c.host.Topology.LocalRank(from), c.tuning)
	in := &inbound{Consumer: consumer, peer: from, segment: segment}
	c.inbound[from] = in
	if out := c.outbound[from]; out != nil && !out.closed {
		out.face(in)
	}
}

// admit takes the ring of a local rank into the poll set.
func (c *component) admit(sender int) {
	peer := c.host.Topology.Local()[sender]
	if _, known := c.inbound[peer]; !known {
		c.accept(peer)
	}
	if in := c.inbound[peer]; in != nil && !in.polled {
		in.polled, in.used = true, true
		c.pollSet = append(c.pollSet, in)
	}
}

// Poll implements progress.Source.
func (c *component) Poll() (moved bool) {
	if c.ready.Any() {
		c.ready.Take(c.admit)
		// The ring may be empty, if its frame was taken before the bit came. The bit is
		// not set again until the ring is evicted, so the engine must arm once more.
		moved = true
	}
	for _, in := range c.pollSet {
		if in.Ready() && c.drain(in) {
			moved = true
		}
	}
	if len(c.blocked) > 0 && c.unblock() {
		moved = true
	}
	if c.polls++; c.polls%idlePolls == 0 && len(c.pollSet) > fewRings {
		c.evict()
	}
	return moved
}

// drain delivers frames from a ring that is ready, and reports whether it is sound.
func (c *component) drain(in *inbound) (sound bool) {
	in.used, sound = true, true
	answer, published := in.Answers(), false // before a handler replies
	for range c.batch {
		payload := in.Payload()
		if sound = payload != nil; !sound {
			c.host.Lost(in.peer, errors.New("its ring has been overwritten"))
			break
		}
		c.host.Deliver(in.peer, in.Header(), payload)
		if in.Pop() {
			in.Publish()
			published = true
		}
		if answer {
			in.EndExchange()
			break
		}
		if !in.Ready() {
			break
		}
		in.ExpectMore()
	}
	if published {
		c.wakeStarved()
	}
	return sound
}

// wakeStarved follows a Publish.
func (c *component) wakeStarved() {
	if c.inbox.Starved.Any() {
		c.inbox.Starved.Take(func(sender int) { c.host.Memory.Ring(c.host.Topology.Local()[sender]) })
	}
}

// Peek implements btl.Inlet.
func (o *outbound) Peek() (*btl.Header, []byte) {
	in, looks := o.from, 1
	if in == nil {
		return nil, nil
	}
	if o.component.host.Progress.Spins() {
		looks = peekLooks
	}
	o.component.polls++
	in.used = true
	if !in.Await(looks) {
		return nil, nil
	}
	payload := in.Payload()
	if o.peeked = len(payload); payload == nil {
		return nil, nil // Poll reports it
	}
	return in.Header(), payload
}

// Pop implements btl.Inlet.
func (o *outbound) Pop() {
	o.component.host.Count(o.peeked)
	if o.from.Pop() {
		o.from.Publish()
		o.component.wakeStarved()
	}
}

// evict takes the rings that have not been used since the last time out of the poll set.
func (c *component) evict() {
	c.pollSet = slices.DeleteFunc(c.pollSet, func(in *inbound) bool {
		in.polled = in.used || !in.Evict()
		in.used = false
		return !in.polled
	})
}

// Arm implements progress.Source. The instance arms the doorbell itself.
func (c *component) Arm() {
	for _, in := range c.pollSet {
		in.used = false
	}
	c.evict()
}
