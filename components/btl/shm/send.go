package shm

import (
	"slices"

	"github.com/ompi-go/ompi-go/components/btl/shm/internal/ring"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/node"
)

// outbound is the endpoint for one peer. Its Send is the ring's own.
type outbound struct {
	ring.Producer
	from      *inbound     // the ring that comes the other way, once there is one
	peeked    int          // the length of the frame that Peek returned
	home      node.Segment // nil until the first frame
	component *component
	peer      int
	blockedAt uint64
	blocked   bool
	closed    bool
	reach
}

func (c *component) newOutbound(peer int) *outbound {
	o := &outbound{component: c, peer: peer, reach: reach{regions: &c.regions, localRank: c.host.Topology.LocalRank(peer)}}
	o.Producer = ring.NewProducer(o, &c.polls)
	if in := c.inbound[peer]; in != nil {
		o.face(in)
	}
	return o
}

func (o *outbound) face(in *inbound) {
	o.from = in
	o.Face(&in.Consumer)
}

func (o *outbound) Limits() btl.Limits { return o.component.limits }

// Full implements ring.Signals.
func (o *outbound) Full() bool {
	if o.home == nil {
		return !o.closed && o.connect()
	}
	if !o.blocked {
		o.blocked, o.blockedAt = true, o.LastConsumed()
		o.component.blocked = append(o.component.blocked, o)
		o.component.host.Progress.Nudge() // an engine that is armed is not armed for this
	}
	return false
}

// connect maps the ring. Frames can go in at once: the peer attends to it from the first knock on.
func (o *outbound) connect() bool {
	host := o.component.host
	home, err := o.component.mapRing(host.Rank, o.peer)
	if err == nil {
		o.home = home
		err = o.Attach(home.Bytes())
	}
	if err != nil {
		o.close()
		host.Lost(o.peer, err)
		return false
	}
	o.Knock()
	return true
}

// Knock implements ring.Signals.
func (o *outbound) Knock() {
	c := o.component
	me := c.host.Topology.LocalRank(c.host.Rank)
	c.knocksOf(o.peer)[me/64].Or(1 << (me % 64))
	c.host.Memory.Ring(o.peer)
}

// unblock tells the host of the endpoints whose rings have moved on since they refused a frame.
func (c *component) unblock() (moved bool) {
	for i := len(c.blocked) - 1; i >= 0; i-- {
		if o := c.blocked[i]; o.Consumed() != o.blockedAt {
			c.blocked = slices.Delete(c.blocked, i, i+1)
			o.blocked, moved = false, true
			c.host.Ready(o.peer)
		}
	}
	return moved
}

func (o *outbound) close() {
	if o.home != nil {
		o.home.Release()
	}
	o.Detach()
	o.home, o.from, o.closed = nil, nil, true
}
