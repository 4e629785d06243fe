package ob1

import (
	"math/bits"
	"time"
)

// protocol is how a message moves whose sender has offered its buffer.
type protocol uint8

const (
	stream    protocol = iota // two copies through frames, by both sides at once
	get                       // one copy, by the receiver
	getAndPut                 // one copy, half by each side
	protocols

	byTrials = protocols
)

// Which is quickest depends on the processors, on what their caches hold and on the pattern of
// the traffic, by a factor of two or three either way. So a receiver tries each now and then.
// The turns go by the count of messages alone, so ranks that exchange them try the same at once.
const (
	warmUp      = 2 // messages that a protocol moves in a trial before it is timed
	timed       = 3
	trialLength = int(protocols) * (warmUp + timed)

	firstTrial = 4 // in messages; the gaps between trials grow fourfold from there
	longestGap = 512
)

// chooser picks the protocol for each message that a rank receives.
type chooser struct {
	forced  protocol
	clock   func() time.Duration
	lastEnd time.Duration
	classes [bits.UintSize]*sizeClass // by the logarithm of the size
}

// sizeClass is what is known of the messages of about one size.
type sizeClass struct {
	best        protocol
	turn, gap   int // a trial runs while turn is not negative
	trial       [protocols]effort
	perMegabyte [protocols]time.Duration // 0 before the first trial
}

type effort struct {
	took            time.Duration
	bytes, messages int
}

// sample is one message on its way. The zero sample stands for none.
type sample struct {
	class    *sizeClass
	protocol protocol
	timed    bool
	began    time.Duration
}

func (c *chooser) begin(size int) sample {
	if c.forced != byTrials {
		return sample{protocol: c.forced}
	}
	slot := &c.classes[bits.Len(uint(size-1))]
	if *slot == nil {
		*slot = &sizeClass{turn: -firstTrial, gap: firstTrial}
	}
	class := *slot
	s := sample{class: class, protocol: class.best}
	if class.turn >= 0 {
		s.protocol, s.timed, s.began = protocol(class.turn/(warmUp+timed)), class.turn%(warmUp+timed) >= warmUp, c.clock()
	}
	if class.turn++; class.turn == trialLength {
		class.gap = min(4*class.gap, longestGap)
		class.turn = -class.gap
	}
	return s
}

// end notes that a message has arrived. Messages that move side by side share the time.
func (c *chooser) end(s sample, size int) {
	if s.class == nil {
		return
	}
	now := c.clock()
	if s.timed {
		s.class.record(s.protocol, now-max(s.began, c.lastEnd), size)
	}
	c.lastEnd = now
}

func (c *sizeClass) record(p protocol, took time.Duration, size int) {
	e := &c.trial[p]
	if e.took, e.bytes, e.messages = e.took+took, e.bytes+size, e.messages+1; e.messages < timed {
		return
	}
	cost := max(time.Duration(float64(e.took)/float64(e.bytes)*1e6), 1)
	if before := c.perMegabyte[p]; before != 0 {
		cost = min(cost, before+before/2) // one stall must not condemn a protocol
	}
	c.perMegabyte[p], *e = cost, effort{}
	for other, cost := range c.perMegabyte {
		if cost != 0 && cost < c.perMegabyte[c.best] {
			c.best = protocol(other)
		}
	}
}
