package trials

import (
	"testing"
	"time"
)

const ways = 3

// pretend is a Chooser on a clock that only its transfers move.
type pretend struct {
	*Chooser
	now time.Duration
}

func newPretend() *pretend {
	p := &pretend{Chooser: New(ways)}
	p.clock = func() time.Duration { return p.now }
	return p
}

// move makes n transfers, and counts them by their ways.
func (p *pretend) move(n, size int, takes [ways]time.Duration) (counts [ways]int) {
	for range n {
		t := p.Begin(size)
		p.now += takes[t.Way]
		counts[t.Way]++
		p.End(&t)
		p.now += time.Second // the program computes
	}
	return counts
}

func TestTrialsFollowTheQuickestWay(t *testing.T) {
	p := newPretend()
	for _, quickest := range []int{1, 0, 2, 0} {
		takes := [ways]time.Duration{30_000, 30_000, 30_000}
		takes[quickest] = 10_000
		p.move(4*longestGap, 1<<16, takes)
		if counts := p.move(10_000, 1<<16, takes); counts[quickest] < 9800 {
			t.Errorf("way %d is the quickest, and the counts are %v", quickest, counts)
		}
	}
}

func TestEachSizeHasItsOwnWayAndOneStallChangesNone(t *testing.T) {
	p := newPretend()
	short, long := [ways]time.Duration{30_000, 10_000, 30_000}, [ways]time.Duration{1e5, 3e5, 3e5}
	p.move(2*longestGap, 1<<16, short)
	p.move(2*longestGap, 1<<20, long)
	stalled := short
	stalled[1] = time.Second
	p.move(longestGap+ways*(warmUp+timed), 1<<16, stalled)
	if a, b := p.move(100, 1<<16, short), p.move(100, 1<<20, long); a[1] < 88 || b[0] < 88 {
		t.Errorf("the counts are %v and %v", a, b)
	}
}
