package inproc

import (
	"errors"

	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/internal/initshm"
)

var errNoGoodbye = errors.New("it ended without finalizing")

// carrier gives all ranks the same heap slice, which the race detector can see into.
type carrier struct {
	world *World
	rank  int
}

// Carrier returns a rank's carrier of shared memory.
func (w *World) Carrier(rank int) initshm.Carrier { return &carrier{w, rank} }

func (c *carrier) Usable() error { return nil }

func (c *carrier) Listen(_ string, _ int, inbox initshm.Inbox) error {
	c.world.mu.Lock()
	defer c.world.mu.Unlock()
	c.world.inboxes[c.rank] = inbox
	return nil
}

func (c *carrier) inbox(rank int) initshm.Inbox {
	c.world.mu.Lock()
	defer c.world.mu.Unlock()
	return c.world.inboxes[rank]
}

func (c *carrier) Offer(name string, size int, peers []int) (node.Segment, error) {
	segment := initshm.NewHeap(size)
	for _, peer := range peers {
		c.inbox(peer).Offered(c.rank, name, segment, nil)
	}
	return segment, nil
}

func (c *carrier) Ring(peer int) { c.inbox(peer).Rung() }

// Watch has nothing to do, since Close tells everybody.
func (c *carrier) Watch(int) {}

func (c *carrier) Close(orderly bool) {
	if orderly || c.world.Cause() != nil {
		return
	}
	for peer, host := range c.world.hosts {
		if inbox := c.inbox(peer); inbox != nil && peer != c.rank && host == c.world.hosts[c.rank] {
			inbox.Gone(c.rank, errNoGoodbye)
		}
	}
}
