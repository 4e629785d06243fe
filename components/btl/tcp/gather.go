package tcp

import "time"

// A write costs microseconds however little it carries. So when small frames to
// one peer follow each other closely with no poll in between, the first goes at
// once and the others wait for the next poll.
//
// If the application turns to computing instead, that poll is the background
// goroutine's, a millisecond or so later. Each such delay stops the gathering
// for twice as many frames as the last, so such an application seldom pays it.
const (
	burstGap  = 5 * time.Microsecond  // the longest pause after a write that still makes a burst
	holdTime  = 30 * time.Microsecond // a burst that goes on is written at least this often
	holdBytes = 16 << 10

	lateHold = 200 * time.Microsecond
	minPause = 256 // frames
	maxPause = 1 << 16
)

// gatherer decides which frames wait.
type gatherer struct {
	on      bool
	epoch   time.Time
	pause   int // frames that must still go singly
	penalty int // the last pause, wearing off
}

// burst is the gatherer's memory of one endpoint.
type burst struct {
	poll    uint64        // the number of polls at the last write
	since   time.Duration // when that ended, or when the holding began
	holding bool
}

func (g *gatherer) now() time.Duration { return time.Since(g.epoch) }

// holds reports whether the frame just added, which makes size bytes in all, is to wait.
func (g *gatherer) holds(b *burst, polls uint64, size int) bool {
	if !g.on || b.poll != polls || size >= holdBytes {
		return false
	}
	now := g.now()
	switch {
	case b.holding:
		return now-b.since < holdTime
	case now-b.since > burstGap:
		return false
	case g.pause > 0:
		g.pause--
		return false
	}
	b.holding, b.since = true, now
	return true
}

// wrote notes a write from which a burst may start.
func (g *gatherer) wrote(b *burst, polls uint64) { b.poll, b.since = polls, g.now() }

// released notes that whatever was held is being written.
func (g *gatherer) released(b *burst) {
	if !b.holding {
		return
	}
	b.holding = false
	if g.now()-b.since < lateHold {
		g.penalty -= g.penalty / 64
	} else if g.pause == 0 {
		g.penalty = min(max(2*g.penalty, minPause), maxPause)
		g.pause = g.penalty
	}
}
