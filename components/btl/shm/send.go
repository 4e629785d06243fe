package shm

import (
	"slices"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/internal/ring"
)

// outbound is the endpoint for one peer.
type outbound struct {
	ring      ring.Producer
	home      node.Segment // nil until the first frame
	component *component
	peer      int
	blockedAt uint64
	blocked   bool
	closed    bool
}

func (o *outbound) Limits() btl.Limits { return o.component.limits }

func (o *outbound) Send(h *btl.Header, payload datatype.Data) bool {
	if o.home == nil && !o.connect() {
		return false
	}
	if !o.ring.Put(h, payload) {
		o.block()
		return false
	}
	if o.ring.Unattended() {
		o.knock()
	}
	return true
}

// connect makes the ring. Frames can go in at once: the peer attends to a ring
// from the moment it has mapped it.
func (o *outbound) connect() bool {
	if o.closed {
		return false
	}
	host := o.component.host
	home, err := host.Memory.Offer(ringName, o.peer, ring.Size(o.component.capacity))
	if err == nil {
		o.home = home
		o.ring, err = ring.NewProducer(home.Bytes())
	}
	if err != nil {
		o.close()
		host.Lost(o.peer, err)
	}
	return err == nil
}

func (o *outbound) knock() {
	c := o.component
	me := c.host.Topology.LocalRank(c.host.Rank)
	c.knocksOf(o.peer)[me/64].Or(1 << (me % 64))
	c.host.Memory.Ring(o.peer)
}

func (o *outbound) block() {
	if !o.blocked {
		o.blocked, o.blockedAt = true, o.ring.LastConsumed()
		o.component.blocked = append(o.component.blocked, o)
		o.component.host.Progress.Nudge() // an engine that is armed is not armed for this
	}
}

// unblock tells the host of the endpoints whose rings have moved on since they refused a frame.
func (c *component) unblock() (moved bool) {
	for i := len(c.blocked) - 1; i >= 0; i-- {
		if o := c.blocked[i]; o.ring.Consumed() != o.blockedAt {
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
	o.home, o.ring, o.closed = nil, ring.Producer{}, true
}
