package inproc

import (
	"errors"

	"github.com/ompi-go/ompi-go/internal/shmem/initshm"
)

var errHungUp = errors.New("it ended without finalizing")

// carrier gives all ranks the same heap slices, which the race detector can see
// into. The world's mutex guards its fields.
type carrier struct {
	world  *World
	rank   int
	inbox  initshm.Inbox
	linked map[*carrier]bool
	closed bool
}

// Carrier returns a rank's carrier of shared memory.
func (w *World) Carrier(rank int) initshm.Carrier {
	return &carrier{world: w, rank: rank, linked: map[*carrier]bool{}}
}

func (c *carrier) Usable() error { return nil }
func (c *carrier) InHeap() bool  { return true }

func (c *carrier) Listen(_ string, _ int, inbox initshm.Inbox) error {
	c.world.mu.Lock()
	defer c.world.mu.Unlock()
	c.inbox, c.world.carriers[c.rank] = inbox, c
	return nil
}

// link stands for a connection, and returns the peer's inbox.
func (c *carrier) link(rank int) initshm.Inbox {
	c.world.mu.Lock()
	defer c.world.mu.Unlock()
	peer := c.world.carriers[rank]
	if peer.closed {
		c.hearGone(peer)
	}
	c.linked[peer], peer.linked[c] = true, true
	return peer.inbox
}

func (c *carrier) hearGone(peer *carrier) {
	if c.world.cause == nil { // otherwise the abort is the better reason
		c.inbox.Gone(peer.rank, errHungUp)
	}
}

func (*carrier) Create(size int) (initshm.File, error) { return initshm.NewHeapFile(size), nil }

func (c *carrier) Send(o initshm.Offer, peers []int) {
	for _, peer := range peers {
		c.link(peer).Offered(c.rank, o)
	}
}

func (c *carrier) Ring(peer int)  { c.link(peer).Rung() }
func (c *carrier) Watch(peer int) { c.link(peer) }

func (c *carrier) Close() {
	c.world.mu.Lock()
	defer c.world.mu.Unlock()
	c.closed = true
	for peer := range c.linked {
		peer.hearGone(c)
	}
}
