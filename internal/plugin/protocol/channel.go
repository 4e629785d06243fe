package protocol

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
)

// Side is one end of a Channel.
type Side int

// The sides.
const (
	RankSide Side = iota
	PluginSide
)

// batch is how many records Receive takes before other work gets a turn.
const batch = 64

// Channel carries a BTL's frames between a rank and its plugin. The lock of the
// side's progress engine guards it.
type Channel struct {
	mem     []byte
	out, in ring
	ranks   int
	backlog []Record // what waits for room in out
	record  Record

	bell     *os.File
	listener sync.WaitGroup
}

// NewChannel maps the rings and takes the bell over. It calls wake, without the
// lock, whenever the other side rings.
func NewChannel(side Side, rings, bell *os.File, ranks int, wake func()) (*Channel, error) {
	mem, err := unix.Mmap(int(rings.Fd()), 0, RingsSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, fmt.Errorf("mapping the rings: %w", err)
	}
	c := &Channel{mem: mem, out: newRing(mem), in: newRing(mem[ringSize:]), ranks: ranks, bell: bell}
	if side == PluginSide {
		c.out, c.in = c.in, c.out
	}
	c.listener.Go(func() {
		for rung := make([]byte, 64); ; wake() {
			if _, err := bell.Read(rung); err != nil {
				return
			}
		}
	})
	return c, nil
}

// Send copies a frame into the ring, unless that would mean waiting. It keeps neither h nor the payload.
func (c *Channel) Send(peer int, h *btl.Header, payload datatype.Data) bool {
	if len(c.backlog) > 0 || !c.out.put(Frame, peer, h, payload) {
		return false
	}
	c.ring()
	return true
}

// Post sends a record, or else keeps a copy of it for Flush.
func (c *Channel) Post(r Record) {
	if len(c.backlog) > 0 || !c.put(&r) {
		r.Payload = slices.Clone(r.Payload)
		c.backlog = append(c.backlog, r)
	}
}

func (c *Channel) put(r *Record) bool {
	if !c.out.put(r.Type, r.Peer, &r.Header, datatype.Bytes(r.Payload)) {
		return false
	}
	c.ring()
	return true
}

// Flush sends what it can of what Post has kept, and reports whether that was anything.
func (c *Channel) Flush() (moved bool) {
	for len(c.backlog) > 0 && c.put(&c.backlog[0]) {
		c.backlog[0], c.backlog, moved = Record{}, c.backlog[1:], true
	}
	return moved
}

// Backlog returns the number of records that wait for Flush.
func (c *Channel) Backlog() int { return len(c.backlog) }

// Room reports whether a frame of any size could be sent. If not, the bell rings once that may have changed.
func (c *Channel) Room() bool {
	c.out.starved.Store(true)
	return len(c.backlog) == 0 && c.out.written.Load()-c.out.read.Load() <= uint64(capacity-Cost(MaxPayload))
}

// Receive hands some of the records that have come to take, which must not keep
// them, and reports whether there were any.
func (c *Channel) Receive(take func(*Record)) (bool, error) {
	for n := range batch {
		if found, err := c.in.peek(&c.record, c.ranks); !found {
			return n > 0, err
		}
		take(&c.record)
		if c.in.read.Add(uint64(Cost(len(c.record.Payload)))); takeFlag(&c.in.starved) {
			c.ring()
		}
	}
	return true, nil
}

// Arm asks for the bell at the next record, or when there is room that was lacking.
func (c *Channel) Arm() { c.in.asleep.Store(true) }

func (c *Channel) ring() {
	if takeFlag(&c.out.asleep) {
		_, _ = c.bell.Write([]byte{0}) // a death is noticed elsewhere
	}
}

// Close unmaps the rings and closes the bell.
func (c *Channel) Close() error {
	err := c.bell.Close()
	c.listener.Wait()
	return errors.Join(err, unix.Munmap(c.mem))
}
