package shm

import (
	"errors"
	"math/bits"
	"slices"

	"github.com/ompi-go/ompi-go/components/btl/shm/internal/ring"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/node"
)

const (
	// batch is how many frames one ring delivers before the others get a turn.
	batch = 32

	// A ring that brought nothing in coolingPolls polls is left unattended,
	// unless there are so few that looking costs nothing.
	coolingPolls = 4096
	fewRings     = 2

	// peekLooks makes Peek outlast a round trip between distant cores.
	peekLooks = 4096
)

// inbound is the ring from one peer.
type inbound struct {
	ring.Consumer
	peer     int
	used     bool // since the last cooling
	attended bool
	home     node.Segment
}

// accept maps the ring of a peer that has knocked for the first time.
func (c *component) accept(from int) {
	c.inbound[from] = nil
	home, err := c.mapRing(from, c.host.Rank)
	if err != nil {
		c.host.Lost(from, err)
		return
	}
	consumer, err := ring.NewConsumer(home.Bytes())
	if err != nil {
		home.Release()
		c.host.Lost(from, err)
		return
	}
	in := &inbound{Consumer: consumer, peer: from, home: home}
	c.inbound[from] = in
	if out := c.outbound[from]; out != nil && !out.closed {
		out.face(in)
	}
}

func (c *component) attend(in *inbound) {
	if in != nil && !in.attended {
		in.attended, in.used = true, true
		c.attended = append(c.attended, in)
	}
}

// Poll implements progress.Source.
func (c *component) Poll() (moved bool) {
	for i := range c.knocks {
		if c.knocks[i].Load() != 0 {
			c.answerKnocks(i)
			// The ring may be empty, if its frame was taken before the knock came. It
			// will not knock again until it is left, so the engine must arm once more.
			moved = true
		}
	}
	for _, in := range c.attended {
		if in.Ready() && c.drain(in) {
			moved = true
		}
	}
	if len(c.blocked) > 0 && c.unblock() {
		moved = true
	}
	if c.polls++; c.polls%coolingPolls == 0 && len(c.attended) > fewRings {
		c.cool()
	}
	return moved
}

func (c *component) answerKnocks(word int) {
	local := c.host.Topology.Local()
	for knocks := c.knocks[word].Swap(0); knocks != 0; knocks &= knocks - 1 {
		peer := local[64*word+bits.TrailingZeros64(knocks)]
		if _, known := c.inbound[peer]; !known {
			c.accept(peer)
		}
		c.attend(c.inbound[peer])
	}
}

// drain delivers frames from a ring that is ready, and reports whether it is sound.
func (c *component) drain(in *inbound) bool {
	in.used = true
	answer := in.Answers() // before a handler replies
	for range batch {
		payload := in.Payload()
		if payload == nil {
			c.host.Lost(in.peer, errors.New("its ring has been overwritten"))
			return false
		}
		c.host.Deliver(in.peer, in.Header(), payload)
		if in.Pop() && in.Publish() {
			c.host.Memory.Ring(in.peer)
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
	return true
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
	host := o.component.host
	host.Count(o.peeked)
	if o.from.Pop() && o.from.Publish() {
		host.Memory.Ring(o.peer)
	}
}

// cool leaves the rings that have not been used since the last time.
func (c *component) cool() {
	c.attended = slices.DeleteFunc(c.attended, func(in *inbound) bool {
		in.attended = in.used || !in.Leave()
		in.used = false
		return !in.attended
	})
}

// Arm implements progress.Source. The session arms the doorbell itself.
func (c *component) Arm() {
	for _, in := range c.attended {
		in.used = false
	}
	c.cool()
	for _, out := range c.blocked {
		out.Starve()
	}
}
