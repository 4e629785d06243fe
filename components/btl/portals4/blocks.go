package portals4

import (
	"fmt"
	"math"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
)

// block is a receive block: puts fill it one after another, and it unlinks
// itself when the largest might no longer fit.
//
// It can do that while earlier, larger puts are still landing in it. So it is
// posted again only when the puts that have been seen add up to the end of the last.
type block struct {
	memory   []byte
	entry    ptl.ME
	unlinked bool
	seen     int
	end      int
}

func (c *component) post(index int) error {
	b := &c.blocks[index]
	entry, err := c.ni.MEAppend(putPortal, ptl.Entry{
		Memory: b.memory, Options: ptl.AllowPut | ptl.AnySource | ptl.ManageLocal | ptl.NoTruncate,
		IgnoreBits: math.MaxUint64, MinFree: c.largestPut(), Token: uint64(index),
	})
	if err != nil {
		return fmt.Errorf("PtlMEAppend: %w", err)
	}
	*b = block{memory: b.memory, entry: entry}
	return nil
}

// onArrival handles an event of the put portal.
func (c *component) onArrival(e *ptl.Event) {
	if e.Kind == ptl.EventPTDisabled {
		c.disabled = true
		c.host.Log.Debug("refusing puts until the receive blocks and the event queue have room")
		return
	}
	index := int(e.Token)
	b := &c.blocks[index]
	switch e.Kind {
	case ptl.EventPut:
		b.seen += e.Moved
		b.end = max(b.end, e.Offset+e.Moved)
		c.receive(e, b.memory)
	case ptl.EventAutoUnlink:
		b.unlinked = true
	default:
	}
	if b.unlinked && b.seen == b.end {
		err := c.ni.MEForget(b.entry)
		if err == nil {
			err = c.post(index)
		}
		c.check(err)
		// The portal may have run out of blocks, and the reference library does not always say so.
		c.disabled = true
	}
}

// enable opens the put portal again, if there is a block to take puts. Call it
// when the portal's queue is empty.
func (c *component) enable() bool {
	for i := range c.blocks {
		if !c.blocks[i].unlinked {
			c.disabled = false
			c.check(c.ni.PTEnable(putPortal))
			return true
		}
	}
	return false
}
