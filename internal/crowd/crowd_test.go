package crowd

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// thread is a scheduler that does as it is told, unless it is bound.
type thread struct {
	cpu   int
	bound bool
	moves int
}

func (t *thread) currentCPU() (int, bool) { return t.cpu, true }

func (t *thread) moveTo(cpu int) bool {
	if t.moves++; !t.bound {
		t.cpu = cpu
	}
	return !t.bound
}

type node struct {
	threads []*thread
	ushers  []*Usher
	now     time.Time
}

func newNode(cpus ...int) *node {
	n, seats := &node{now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}, make([]Seat, len(cpus))
	for rank, cpu := range cpus {
		n.threads, n.ushers = append(n.threads, &thread{cpu: cpu}), append(n.ushers, NewUsher(seats, rank))
		n.ushers[rank].scheduler = n.threads[rank]
	}
	return n
}

// run has the first so many ranks look round 20 times, and returns their spread.
func (n *node) run(ranks int, gap time.Duration) (counts []int, moves int) {
	for range 20 {
		n.now = n.now.Add(gap)
		for _, u := range n.ushers[:ranks] {
			u.look(n.now)
		}
	}
	return n.spread(ranks)
}

// spread returns how many of the first so many ranks are on each of 3 CPUs.
func (n *node) spread(ranks int) (counts []int, moves int) {
	counts = make([]int, 3)
	for _, t := range n.threads[:ranks] {
		counts[t.cpu]++
		moves += t.moves
	}
	return counts, moves
}

func TestRanksSpreadWithTheFewestMoves(t *testing.T) {
	for name, c := range map[string]struct {
		cpus  []int
		gap   time.Duration
		want  []int
		moves int
	}{
		"six and two":             {[]int{1, 1, 0, 0, 0, 0, 0, 0}, time.Millisecond, []int{4, 4, 0}, 2},
		"three CPUs":              {[]int{1, 2, 0, 0, 0, 0, 0, 0, 0}, time.Millisecond, []int{3, 3, 3}, 4},
		"as even as can be":       {[]int{0, 1, 0, 1, 0}, time.Millisecond, []int{3, 2, 0}, 0},
		"no rank on other CPUs":   {[]int{2, 2, 2, 2}, time.Millisecond, []int{0, 0, 4}, 0},
		"ranks that seldom poll":  {[]int{1, 0, 0, 0}, 2 * maxGap, []int{3, 1, 0}, 0},
		"the fuller CPU is first": {[]int{0, 0, 0, 0, 0, 0, 1, 1}, time.Millisecond, []int{4, 4, 0}, 2},
	} {
		if got, moves := newNode(c.cpus...).run(len(c.cpus), c.gap); !slices.Equal(got, c.want) || moves != c.moves {
			t.Errorf("%s: %v after %d moves, want %v after %d", name, got, moves, c.want, c.moves)
		}
	}
}

func TestPollingSpreadsRanksAndIsNoWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNode(1, 0, 0, 0)
		for range 4 * pollsPerLook {
			time.Sleep(time.Millisecond / pollsPerLook)
			if slices.ContainsFunc(n.ushers, (*Usher).Poll) {
				t.Fatal("a poll found work")
			}
		}
		if got, moves := n.spread(4); !slices.Equal(got, []int{2, 2, 0}) || moves != 1 {
			t.Errorf("they are spread as %v after %d moves", got, moves)
		}
	})
}

func TestSleepersDoNotCount(t *testing.T) {
	n := newNode(0, 0, 0, 1, 1, 1)
	n.run(6, time.Millisecond)
	if got, _ := n.run(4, time.Millisecond); !slices.Equal(got, []int{2, 2, 0}) {
		t.Errorf("the four that are awake are spread as %v", got)
	}
}

func TestBoundRanksLeaveTheMovingToOthers(t *testing.T) {
	n := newNode(1, 0, 0, 0)
	n.threads[1].bound, n.threads[2].bound = true, true
	if got, _ := n.run(4, time.Millisecond); !slices.Equal(got, []int{2, 2, 0}) {
		t.Errorf("they are spread as %v", got)
	}
}
