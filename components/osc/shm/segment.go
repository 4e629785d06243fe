package shm

import (
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/overlay"
)

// segment is all that the ranks of a window share on a node, in one mapping. It
// lasts as long as any window lies in it.
type segment struct {
	node.Segment
	id        segmentID
	procs     []int
	parts     []byte // the end of it, which is the application's
	users     int
	inTransit bool // in some window that has ended
	reusable  bool // it can become a spare
}

// segmentID is the same in all processes that map a segment.
type segmentID struct {
	context uint64
	maker   int
}

// release ends one window's use of s.
func (c *component) release(s *segment) {
	switch s.users--; {
	case s.users > 0:
	case s.inTransit:
		s.Retire()
	case s.reusable && !c.closed:
		c.spares.keep(s)
	default:
		s.Release()
	}
}

// view returns some bytes of the parts, or nil if they are none or not all there.
func (s *segment) view(offset, size int) []byte {
	if size == 0 || offset < 0 || offset > len(s.parts)-size {
		return nil
	}
	return s.parts[offset : offset+size : offset+size]
}

// homeOf returns the segment of an open window that holds all of memory, or nil, and the offset in its parts.
func (c *component) homeOf(memory []byte) (*segment, int) {
	for _, home := range c.allocated {
		if offset := overlay.Address(memory) - overlay.Address(home.parts); home.view(offset, len(memory)) != nil {
			return home, offset
		}
	}
	return nil, -1
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// plan lays out a segment, each piece on cache lines of its own.
type plan struct{ size int }

func (p *plan) add(size int) (offset int) {
	offset, p.size = p.size, p.size+roundUp(size, overlay.CacheLine)
	return offset
}
