package twophase

import (
	"bytes"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/io"
)

// Ordering rule: barriers of the node alone order the use of its images. A round fills one
// before its barrier and empties it after. The next round takes the other, and the one after
// that cannot begin before all ranks have entered the barrier in between.

// round moves one domain for each node that aggregates, or for the first few.
func (c *call) round(domains []domain) error {
	for _, d := range domains {
		if part := c.access.Within(d.lo, d.hi); !d.joined && part.Len() > 0 {
			c.moveAlone(part)
		}
	}
	t := c.team
	if t.node >= len(domains) || !domains[t.node].joined {
		return c.exchange(domains, image{})
	}
	d := domains[t.node]
	own := image{extent: d.extent, bytes: t.images[t.turn][:d.len()]}
	if c.writing && !d.tiled {
		own.mask = t.masks[t.turn][:d.len()]
	}
	if t.turn ^= 1; c.writing {
		return c.writeRound(domains, own)
	}
	return c.readRound(domains, own)
}

func (c *call) moveAlone(part io.Access) {
	if c.writing {
		c.note(c.Write(part))
		return
	}
	_, err := c.Read(part)
	c.note(err)
}

// image is a file domain in a node's memory: ROMIO's collective buffer.
type image struct {
	extent
	bytes []byte
	mask  []byte // nil unless the domain may have holes; 0xff where a piece has come
}

func (c *call) writeRound(domains []domain, own image) error {
	c.eachPart(own, func(part io.Access) {
		part.Insert(own.bytes, own.lo)
		if own.mask != nil {
			for s := range part.Strides(own.lo) {
				mark(own.mask, s)
			}
		}
	})
	if err := c.exchange(domains, own); err != nil {
		return err
	}
	if err := c.near.Barrier(); err != nil {
		return err
	}
	if from, to := c.slice(own.len()); own.mask == nil {
		c.note(c.Write(io.Contiguous(own.lo+from, datatype.Bytes(own.bytes[from:to]))))
	} else {
		c.note(c.Patch(own.bytes[from:to], own.mask[from:to], own.lo+from))
		clear(own.mask[from:to])
	}
	return nil
}

func (c *call) readRound(domains []domain, own image) error {
	from, to := c.slice(own.len())
	c.note(c.ReadPadded(own.bytes[from:to], own.lo+from))
	if err := c.near.Barrier(); err != nil {
		return err
	}
	if err := c.exchange(domains, own); err != nil {
		return err
	}
	c.eachPart(own, func(part io.Access) { part.Extract(own.bytes, own.lo) })
	return nil
}

// eachPart visits this rank's pieces in an image. Each rank starts at another place, since short pieces share cache lines.
func (c *call) eachPart(own image, visit func(io.Access)) {
	middle := own.lo + own.len()/c.near.Size()*c.near.Rank()
	visit(c.access.Within(middle, own.hi))
	visit(c.access.Within(own.lo, middle))
}

// slice returns the part of an image that this rank reads or writes.
func (c *call) slice(length int) (from, to int) {
	const page = 4 << 10
	writers := min(c.team.writers[c.team.node], max(length/leastSlice, 1))
	each := roundUp((length+writers-1)/writers, page)
	return min(c.near.Rank()*each, length), min((c.near.Rank()+1)*each, length)
}

var ones = bytes.Repeat([]byte{0xff}, 4<<10)

// mark sets the runs of s in a mask.
func mark(mask []byte, s datatype.Strided) {
	for s.Count > 0 {
		part := s
		if part.Count = min(s.Count, len(ones)/s.Len); part.Count > 0 {
			part.Unpack(mask, ones)
		} else {
			part.Count = 1
			for run := mask[s.Disp:][:s.Len]; len(run) > 0; {
				run = run[copy(run, ones):]
			}
		}
		s.Disp, s.Count = s.Disp+part.Count*s.Stride, s.Count-part.Count
	}
}
