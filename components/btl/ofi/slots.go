//go:build libfabric && cgo

package ofi

import (
	"fmt"

	"github.com/ompi-go/ompi-go/components/btl/ofi/internal/fi"
	"github.com/ompi-go/ompi-go/framework/btl"
)

const (
	smallSlot = 512 // bytes; most messages and all atomics fit
	slabSlots = 32

	// A peer may hold peerSlots while fewer than busySlots are in use, and fewSlots
	// whatever the others hold: a peer that is stopped or dead may never give any back.
	peerSlots = 64
	busySlots = 512
	fewSlots  = 2
)

// slot is a buffer, and the operation that it serves.
type slot struct {
	*fi.Buffer
	list *[]*slot // to which it returns

	peer    *peer // nil unless it serves a send or an access
	size    int
	started bool // the provider has it
	access
}

// slots are all the buffers. Those for sending grow in number as they are needed.
type slots struct {
	all          []*slot // by their buffers' numbers
	small, large []*slot // that are free
	spent        []*slot // receives that wait to be posted
	inUse        int
}

func (c *component) makeReceives() error {
	if c.limits.Frame < btl.MinFrame {
		return fmt.Errorf("the provider %s sends at most %d bytes at once", c.endpoint.Provider, c.endpoint.MaxSize)
	}
	if err := c.allocate(&c.spent, min(c.receives, c.endpoint.MaxReceives), frameStart+c.limits.Frame); err != nil {
		return err
	}
	return c.postReceives()
}

func (c *component) allocate(list *[]*slot, count, size int) error {
	buffers, err := c.endpoint.Allocate(count, size)
	made := make([]slot, len(buffers))
	for i := range made {
		made[i] = slot{Buffer: &buffers[i], list: list}
		c.all, *list = append(c.all, &made[i]), append(*list, &made[i])
	}
	return err
}

func (p *peer) hasSlot() bool { return p.held < fewSlots || p.held < peerSlots && p.inUse < busySlots }

// takeSlot returns one for so many bytes, or fails the peer and returns nil.
func (p *peer) takeSlot(size int) *slot {
	list, capacity := &p.small, smallSlot
	if size > smallSlot {
		list, capacity = &p.large, frameStart+p.component.limits.Frame
	}
	if len(*list) == 0 {
		if err := p.allocate(list, slabSlots, capacity); err != nil {
			p.fail(err)
			return nil
		}
	}
	s := (*list)[len(*list)-1]
	*list = (*list)[:len(*list)-1]
	s.peer, s.size = p, size
	p.held++
	p.inUse++
	return s
}

func (p *peer) freeSlot(s *slot) {
	s.peer, s.started = nil, false
	*s.list = append(*s.list, s)
	p.held--
	p.inUse--
	p.offerRoom()
}
