package ring

import "github.com/ompi-go/ompi-go/framework/btl"

// Consumer is the reading side of a ring.
type Consumer struct {
	layout
	next      *cell
	after     uint32 // the byte position behind the frame last peeked at
	published position
}

// NewConsumer returns the reading side of the ring in mem.
func NewConsumer(mem []byte) (Consumer, error) {
	l, err := newLayout(mem)
	if err != nil {
		return Consumer{}, err
	}
	return Consumer{layout: l, next: l.cell()}, nil
}

// Ready reports whether a frame is waiting.
func (c *Consumer) Ready() bool { return c.next.mark.Load() == c.frames+1 }

// Peek returns the frame that is Ready, in place. If the ring has been
// overwritten with a length that cannot be, it returns a nil header.
func (c *Consumer) Peek() (*btl.Header, []byte) {
	n := c.next.length
	if n <= inlineBytes {
		return &c.next.header, c.next.inline[:n]
	}
	if int(n) > MaxPayload(len(c.data)) {
		return nil, nil
	}
	var offset uint32
	offset, c.after = c.place(n)
	return &c.next.header, c.data[offset : offset+n]
}

// Pop drops the frame that Peek returned, and reports whether the producer must
// be told that there is room.
//
// Room is given back in steps, to spare most frames the store. What is held
// back is far too little to block a producer once the ring is drained.
func (c *Consumer) Pop() (starved bool) {
	c.frames++
	c.bytes = c.after
	c.next = c.cell()
	if c.frames-c.published.frames < uint32(len(c.cells)/4) && c.bytes-c.published.bytes < uint32(len(c.data)/16) {
		return false
	}
	return c.publish()
}

func (c *Consumer) publish() (starved bool) {
	c.published = c.position
	c.control.consumed.Store(c.pack())
	return takeFlag(&c.control.starved)
}

// Leave asks to be told of the next frame, and reports whether the ring may be
// left alone until then: it may not if a frame is Ready.
func (c *Consumer) Leave() bool {
	c.control.unattended.Store(true)
	return !c.Ready()
}
