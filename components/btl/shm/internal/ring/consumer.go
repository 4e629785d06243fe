package ring

import "github.com/ompi-go/ompi-go/framework/btl"

// Consumer is the reading side of a ring.
type Consumer struct {
	end
	next *cell

	// The count is published in steps, to spare most frames the store. That holds back
	// a quarter of the cells and one block at most, and no block if blocks are scarce.
	publishAt uint32 // a number of frames
	block     uint32 // of the last payload
	scarce    bool

	prefetch bool
	nextSend *cell // the next cell of the producer that faces this ring, from a send until EndExchange
}

// NewConsumer returns the reading side of the ring in mem, which comes from the given sender.
func NewConsumer(mem []byte, inbox *Inbox, sender int, tuning Tuning) Consumer {
	c := Consumer{end: newEnd(mem, inbox, sender), publishAt: 1, scarce: inbox.Blocks < 2*inbox.Senders, prefetch: tuning.Prefetch}
	c.next = c.cell()
	return c
}

// Ready reports whether a frame is waiting.
func (c *Consumer) Ready() bool { return c.next.mark.Load() == c.frames+1 }

// Await is Ready up to the given number of times.
func (c *Consumer) Await(looks int) bool {
	mark, want := &c.next.mark, c.frames+1
	for ; looks > 0; looks-- {
		if mark.Load() == want {
			return true
		}
	}
	return false
}

// Answers reports whether the frame that is Ready follows one of this side's, as in an exchange.
// A frame of this side's that took the fast path of Send does not count.
func (c *Consumer) Answers() bool { return c.nextSend != nil }

// EndExchange follows the Pop of a frame that Answers. Both sides usually compute next, and each gets the
// line of its next cell meanwhile. A look for another frame now would take that line back.
func (c *Consumer) EndExchange() {
	prefetchForWrite(c.nextSend)
	c.nextSend = nil
}

// ExpectMore is for a frame that was Ready right behind the last: the producer is probably further ahead.
func (c *Consumer) ExpectMore() {
	if c.prefetch {
		prefetchForRead(c.cellOf(c.frames + readAhead))
	}
}

// Header returns the header of the frame that is Ready, in place.
func (c *Consumer) Header() *btl.Header { return &c.next.header }

// Payload returns the payload of the frame that is Ready, in place. It is nil
// only if the ring has been overwritten with an address that cannot be.
func (c *Consumer) Payload() []byte {
	if n := c.next.length; n <= inlineBytes {
		return c.next.inline[:n]
	}
	return c.longPayload()
}

func (c *Consumer) longPayload() []byte {
	n, at := c.next.length, c.next.address()
	if int(at.block) >= c.inbox.Blocks || uint64(at.offset)+uint64(n) > uint64(c.inbox.BlockSize) {
		return nil
	}
	if c.scarce || at.block != c.block {
		c.block, c.publishAt = at.block, c.frames+1
	}
	return c.inbox.bytes(at, n)
}

// Pop drops the frame whose Payload was taken. If it returns true, call Publish.
func (c *Consumer) Pop() bool {
	c.frames++
	c.next = c.cell()
	return c.frames == c.publishAt
}

// Publish gives room back. Look at the inbox's Starved some time after it.
func (c *Consumer) Publish() {
	c.publishAt = c.frames + uint32(len(c.cells)/4)
	c.count.Store(c.frames)
}

// Evict asks to be told of the next frame, and reports whether the ring may go
// unpolled until then: it may not if a frame is Ready.
func (c *Consumer) Evict() bool {
	c.flags.evicted.Store(true)
	return !c.Ready()
}
