package ob1

import (
	"testing"
	"time"
)

// receive passes n messages through c on a pretend clock, and counts them by protocol.
func receive(c *chooser, now *time.Duration, n, size int, takes [protocols]time.Duration) (counts [protocols]int) {
	for range n {
		s := c.begin(size)
		*now += takes[s.protocol]
		c.end(s, size)
		counts[s.protocol]++
		*now += time.Second // the program computes
	}
	return counts
}

func TestTrialsFollowTheQuickestProtocol(t *testing.T) {
	var now time.Duration
	c := &chooser{forced: byTrials, clock: func() time.Duration { return now }}
	for _, quickest := range []protocol{get, stream, getAndPut, stream} {
		takes := [protocols]time.Duration{30_000, 30_000, 30_000}
		takes[quickest] = 10_000
		receive(c, &now, 4*longestGap, 1<<16, takes)
		if counts := receive(c, &now, 10_000, 1<<16, takes); counts[quickest] < 9800 {
			t.Errorf("protocol %d is the quickest, and the counts are %v", quickest, counts)
		}
	}
}

func TestEachSizeHasItsOwnProtocolAndOneStallChangesNone(t *testing.T) {
	var now time.Duration
	c := &chooser{forced: byTrials, clock: func() time.Duration { return now }}
	short, long := [protocols]time.Duration{30_000, 10_000, 30_000}, [protocols]time.Duration{1e5, 3e5, 3e5}
	receive(c, &now, 2*longestGap, 1<<16, short)
	receive(c, &now, 2*longestGap, 1<<20, long)
	stalled := short
	stalled[get] = time.Second
	receive(c, &now, longestGap+trialLength, 1<<16, stalled)
	if a, b := receive(c, &now, 100, 1<<16, short), receive(c, &now, 100, 1<<20, long); a[get] < 90 || b[stream] < 90 {
		t.Errorf("the counts are %v and %v", a, b)
	}
}
