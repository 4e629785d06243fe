package ring

import "github.com/ompi-go/ompi-go/framework/btl"

// Consumer is the reading side of a ring.
type Consumer struct {
	layout
	next *cell

	// Room is given back in steps, to spare most frames the store. What is held
	// back is far too little to block a producer once the ring is drained.
	publishAt      uint32 // a number of frames
	publishedBytes uint32
	after          uint32 // the byte position behind the frame last peeked at

	asker *cell // the next cell of the producer that faces this ring, from a send until EndExchange
}

// NewConsumer returns the reading side of the ring in mem.
func NewConsumer(mem []byte) (Consumer, error) {
	l, err := newLayout(mem)
	if err != nil {
		return Consumer{}, err
	}
	return Consumer{layout: l, next: l.cell(), publishAt: 1}, nil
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
// Frames of up to two words are not worth noting.
func (c *Consumer) Answers() bool { return c.asker != nil }

// EndExchange follows the Pop of a frame that Answers. Both sides usually compute next, and each gets the
// line of its next cell meanwhile. A look for another frame now would take that line back.
func (c *Consumer) EndExchange() {
	prefetchForWrite(c.asker)
	c.asker = nil
}

// ExpectMore is for a frame that was Ready right behind the last: the producer is probably further ahead.
func (c *Consumer) ExpectMore() { prefetchForRead(c.cellOf(c.frames + readAhead)) }

// Header returns the header of the frame that is Ready, in place.
func (c *Consumer) Header() *btl.Header { return &c.next.header }

// Payload returns the payload of the frame that is Ready, in place. It is nil
// only if the ring has been overwritten with a place that cannot be.
func (c *Consumer) Payload() []byte {
	if n := c.next.length; n <= inlineBytes {
		return c.next.inline[:n]
	}
	return c.longPayload()
}

func (c *Consumer) longPayload() []byte {
	n, start := c.next.length, c.next.start()
	offset := c.offset(start)
	if int(n) > MaxPayload(len(c.data)) || n > uint32(len(c.data))-offset {
		return nil
	}
	if c.after = start + n; c.after-c.publishedBytes >= c.publishStep() {
		c.publishAt = c.frames + 1
	}
	return c.data[offset : offset+n]
}

// Pop drops the frame whose Payload was taken. If it returns true, call Publish.
func (c *Consumer) Pop() bool {
	c.frames++
	c.bytes = c.after
	c.next = c.cell()
	return c.frames == c.publishAt
}

// Publish gives room back, and reports whether the producer must be told of it.
func (c *Consumer) Publish() (starved bool) {
	c.publishAt, c.publishedBytes = c.frames+uint32(len(c.cells)/4), c.bytes
	c.control.consumed.Store(c.pack())
	return takeFlag(&c.control.starved)
}

// Leave asks to be told of the next frame, and reports whether the ring may be
// left alone until then: it may not if a frame is Ready.
func (c *Consumer) Leave() bool {
	c.control.unattended.Store(true)
	return !c.Ready()
}
