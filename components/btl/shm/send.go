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
	from      *inbound    // the ring that comes the other way, once there is one
	peeked    int         // the length of the frame that Peek returned
	inbox     *ring.Inbox // the peer's; nil until the first frame
	segments  []node.Segment
	component *component
	peer      int
	blocked   bool
	closed    bool
	remote
}

func (c *component) newOutbound(peer int) *outbound {
	o := &outbound{component: c, peer: peer, remote: remote{regions: &c.regions, localRank: c.host.Topology.LocalRank(peer)}}
	o.Producer = ring.NewProducer(o, &c.polls, c.tuning)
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
	if o.inbox == nil {
		return !o.closed && o.connect()
	}
	if o.blocked {
		return false
	}
	c := o.component
	o.blocked, c.blocked = true, append(c.blocked, o)
	o.inbox.Starved.Set(c.localRank)
	return true // room may have come before the bit was set
}

// connect maps the ring and the peer's inbox. Frames can go in at once: the peer polls from the first ready bit on.
func (o *outbound) connect() bool {
	c := o.component
	cells, err := c.mapRing(c.host.Rank, o.peer)
	var inbox node.Segment
	if err == nil {
		o.segments = append(o.segments, cells)
		inbox, err = c.inboxes.Map(c.host.Topology.LocalRank(o.peer))
	}
	if err != nil {
		o.close()
		c.host.Lost(o.peer, err)
		return false
	}
	o.segments, o.inbox = append(o.segments, inbox), ring.NewInbox(inbox.Bytes(), c.geometry)
	o.Attach(cells.Bytes(), o.inbox, c.localRank)
	o.Evicted()
	return true
}

// Evicted implements ring.Signals.
func (o *outbound) Evicted() {
	o.inbox.Ready.Set(o.component.localRank)
	o.component.host.Memory.Ring(o.peer)
}

// unblock tells the host of the endpoints whose peers have made room since they refused a frame.
func (c *component) unblock() (moved bool) {
	for i := len(c.blocked) - 1; i >= 0; i-- {
		if o := c.blocked[i]; !o.inbox.Starved.Has(c.localRank) {
			c.blocked = slices.Delete(c.blocked, i, i+1)
			o.blocked, moved = false, true
			c.host.Ready(o.peer)
		}
	}
	return moved
}

func (o *outbound) close() {
	for _, s := range o.segments {
		s.Release()
	}
	o.Detach()
	o.segments, o.inbox, o.from, o.closed = nil, nil, nil, true
}
