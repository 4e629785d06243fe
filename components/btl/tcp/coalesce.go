package tcp

import "time"

// A write costs microseconds however little it carries. So when small frames to
// one peer follow each other closely with no poll in between, the first goes at
// once and the others wait for the next poll. Once such bursts have become the
// rule, as with a halo of several fields, the first waits too.
//
// If the application turns to computing instead, that poll is the background
// goroutine's, a millisecond or so later. Each such delay stops the coalescing
// for twice as many frames as the last, so such an application seldom pays it.
const (
	burstGap  = 5 * time.Microsecond  // the longest pause after a write that still makes a burst
	holdTime  = 30 * time.Microsecond // a burst that goes on is written at least this often
	holdBytes = 16 << 10

	lateHold = 200 * time.Microsecond
	minPause = 256 // frames
	maxPause = 1 << 16

	// steadyBursts is how many bursts in a row make the rule. It doubles for good whenever a first frame is late.
	steadyBursts, maxLateFirsts = 8, 24
)

// coalescer decides which frames wait. btl_tcp_gather turns it on.
type coalescer struct {
	on      bool
	epoch   time.Time
	pause   int // frames that must still go singly
	penalty int // the last pause, wearing off
}

// burst is the coalescer's memory of one endpoint.
type burst struct {
	poll       uint64        // the number of polls at the last write
	since      time.Duration // when that ended, or when the holding began
	holding    bool
	first      bool // the first frame since a poll is among those held
	joined     bool // a frame has followed that one closely
	streak     int  // of the spans between polls that had a burst
	lateFirsts int  // how often a first frame was late
}

func (c *coalescer) now() time.Duration { return time.Since(c.epoch) }

// holds reports whether the frame just added, which makes size bytes in all, is to wait.
func (c *coalescer) holds(b *burst, polls uint64, size int) bool {
	if !c.on || size >= holdBytes {
		return false
	}
	if b.poll != polls {
		return c.holdsFirst(b, polls)
	}
	now := c.now()
	switch {
	case b.holding:
		b.joined = true
		return now-b.since < holdTime
	case now-b.since > burstGap:
		return false
	case c.pause > 0:
		c.pause--
		return false
	}
	b.holding, b.joined, b.since = true, true, now
	return true
}

func (c *coalescer) holdsFirst(b *burst, polls uint64) bool {
	if b.streak++; !b.joined {
		b.streak = 0
	}
	b.joined = false
	if b.holding || c.pause > 0 || b.streak < steadyBursts<<b.lateFirsts {
		return false
	}
	b.poll, b.holding, b.first, b.since = polls, true, true, c.now()
	return true
}

// wrote notes a write from which a burst may start.
func (c *coalescer) wrote(b *burst, polls uint64) { b.poll, b.since = polls, c.now() }

// released notes that whatever was held is being written.
func (c *coalescer) released(b *burst) {
	if !b.holding {
		return
	}
	first := b.first
	b.holding, b.first = false, false
	if c.now()-b.since < lateHold {
		c.penalty -= c.penalty / 64
		return
	}
	if b.joined = false; first {
		b.lateFirsts = min(b.lateFirsts+1, maxLateFirsts)
	}
	if c.pause == 0 {
		c.penalty = min(max(2*c.penalty, minPause), maxPause)
		c.pause = c.penalty
	}
}
