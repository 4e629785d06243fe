// Package trials chooses among ways of moving long data by timing them now and then.
//
// Which way is quickest depends on the processors, on what their caches hold and on the
// pattern of the traffic, by a factor of two or three either way, and none of that can be
// looked up. The turns go by counting alone, so ranks that work in step try the same way at once.
package trials

import (
	"math/bits"
	"time"
)

const (
	warmUp = 2 // transfers that a way makes in a trial before it is timed
	timed  = 4

	firstTrial = 4 // in transfers; the gaps between trials grow fourfold from there
	longestGap = 1024
)

// Chooser picks a way for each transfer, by its size. Until the first trial that is way 0.
type Chooser struct {
	ways    int
	clock   func() time.Duration
	lastEnd time.Duration
	classes [bits.UintSize + 1]*sizeClass // by the logarithm of the size
}

// New returns a Chooser among so many ways.
func New(ways int) *Chooser {
	born := time.Now()
	return &Chooser{ways: ways, clock: func() time.Duration { return time.Since(born) }}
}

// sizeClass is what is known of the transfers of about one size.
type sizeClass struct {
	best      int
	turn, gap int // a trial runs while turn is not negative
	ways      []record
}

type record struct {
	perByte float64 // 0 before the first trial

	// Of the trial under way.
	took             time.Duration
	bytes, transfers int
}

// Transfer is one that has begun. The zero Transfer stands for none.
type Transfer struct {
	Way int

	class *sizeClass
	size  int
	timed bool
	began time.Duration
}

// Begin picks the way for a transfer of at least one byte.
func (c *Chooser) Begin(size int) Transfer {
	slot := &c.classes[bits.Len(uint(size-1))]
	if *slot == nil {
		*slot = &sizeClass{turn: -firstTrial, gap: firstTrial, ways: make([]record, c.ways)}
	}
	class := *slot
	t := Transfer{Way: class.best, class: class, size: size}
	if class.turn >= 0 {
		t.Way, t.timed, t.began = class.turn/(warmUp+timed), class.turn%(warmUp+timed) >= warmUp, c.clock()
	}
	if class.turn++; class.turn == c.ways*(warmUp+timed) {
		class.gap = min(4*class.gap, longestGap)
		class.turn = -class.gap
	}
	return t
}

// End notes that a transfer is over, and zeroes it. Those that move side by side share the time.
func (c *Chooser) End(t *Transfer) {
	if t.class != nil {
		now := c.clock()
		if t.timed {
			t.class.note(t.Way, now-max(t.began, c.lastEnd), t.size)
		}
		c.lastEnd = now
	}
	*t = Transfer{}
}

func (c *sizeClass) note(way int, took time.Duration, size int) {
	r := &c.ways[way]
	if r.took, r.bytes, r.transfers = r.took+took, r.bytes+size, r.transfers+1; r.transfers < timed {
		return
	}
	cost := float64(r.took+1) / float64(r.bytes)
	if r.perByte != 0 {
		cost = min(cost, 1.5*r.perByte) // one stall must not condemn a way
	}
	*r = record{perByte: cost}
	for other, o := range c.ways {
		if o.perByte != 0 && o.perByte < c.ways[c.best].perByte {
			c.best = other
		}
	}
}
