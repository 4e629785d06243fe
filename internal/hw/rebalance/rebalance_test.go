package rebalance

import (
	"maps"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"
)

// thread is a scheduler that does as it is told, within its binding.
type thread struct {
	cpu     int
	binding []int
	moves   int
}

func (t *thread) currentCPU() (int, bool) { return t.cpu, true }

func (t *thread) allowed() []int { return t.binding }

func (t *thread) moveTo(cpu int) bool {
	if t.moves++; slices.Contains(t.binding, cpu) {
		t.cpu = cpu
	}
	return t.cpu == cpu
}

type node struct {
	threads     []*thread
	rebalancers []*Rebalancer
	now         time.Time
}

func newNode(cpus ...int) *node {
	n, slots := &node{now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}, make([]CPUSlot, len(cpus))
	for rank, cpu := range cpus {
		n.threads, n.rebalancers = append(n.threads, &thread{cpu: cpu, binding: []int{0, 1, 2, 3, 4, 5}}), append(n.rebalancers, New(slots, rank, 0))
		n.rebalancers[rank].scheduler = n.threads[rank]
	}
	return n
}

// run has the first so many ranks look round 40 times, and returns their CPUs.
func (n *node) run(ranks int, gap time.Duration) (cpus []int) {
	for range 40 {
		n.now = n.now.Add(gap)
		for _, r := range n.rebalancers[:ranks] {
			r.look(n.now)
		}
	}
	return n.cpus()[:ranks]
}

func (n *node) cpus() (cpus []int) {
	for _, t := range n.threads {
		cpus = append(cpus, t.cpu)
	}
	return cpus
}

func (n *node) moves() (moves int) {
	for _, t := range n.threads {
		moves += t.moves
	}
	return moves
}

func TestRanksFormEqualBlocks(t *testing.T) {
	for name, c := range map[string]struct {
		cpus []int
		gap  time.Duration
		want []int
	}{
		"six and two":            {[]int{1, 1, 0, 0, 0, 0, 0, 0}, time.Millisecond, []int{0, 0, 0, 0, 1, 1, 1, 1}},
		"three CPUs":             {[]int{1, 5, 0, 0, 0, 0, 0, 0, 0}, time.Millisecond, []int{0, 0, 0, 1, 1, 1, 5, 5, 5}},
		"even, but mixed":        {[]int{0, 1, 0, 1, 0}, time.Millisecond, []int{0, 0, 1, 1, 1}},
		"a CPU each":             {[]int{2, 1, 0}, time.Millisecond, []int{2, 1, 0}},
		"no rank on other CPUs":  {[]int{2, 2, 2, 2}, time.Millisecond, []int{2, 2, 2, 2}},
		"ranks that seldom poll": {[]int{1, 0, 0, 0}, 2 * maxGap, []int{1, 0, 0, 0}},
	} {
		if got := newNode(c.cpus...).run(len(c.cpus), c.gap); !slices.Equal(got, c.want) {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
	}
}

func TestAnyPlacementEvensOutAndComesToRest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		start := rapid.SliceOfN(rapid.IntRange(0, 5), 1, 24).Draw(t, "cpus")
		n := newNode(start...)
		loads := map[int]int{}
		for _, cpu := range n.run(len(start), time.Millisecond) {
			loads[cpu]++
		}
		counts := slices.Sorted(maps.Values(loads))
		if len(counts) != len(slices.Compact(slices.Sorted(slices.Values(start)))) || counts[len(counts)-1]-counts[0] > 1 {
			t.Errorf("they end as %v", n.cpus())
		}
		moves := n.moves()
		if n.run(len(start), time.Millisecond); n.moves() != moves {
			t.Errorf("they go on moving, and are at %v", n.cpus())
		}
	})
}

func TestPollingMovesRanksAndIsNoWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNode(0, 0, 0, 1)
		for range 20 * pollsPerLook {
			time.Sleep(time.Millisecond / pollsPerLook)
			if slices.ContainsFunc(n.rebalancers, (*Rebalancer).Poll) {
				t.Fatal("a poll found work")
			}
		}
		if got := n.cpus(); !slices.Equal(got, []int{0, 0, 1, 1}) {
			t.Errorf("they are on %v", got)
		}
	})
}

func TestEachNodeStartsItsBlocksOnAnotherCPU(t *testing.T) {
	n := newNode(0, 0, 1, 1, 2, 2)
	for _, r := range n.rebalancers {
		r.node = 4
	}
	if got := n.run(6, time.Millisecond); !slices.Equal(got, []int{1, 1, 2, 2, 0, 0}) {
		t.Errorf("they are on %v", got)
	}
}

func TestSleepersDoNotCount(t *testing.T) {
	n := newNode(0, 0, 0, 1, 1, 1)
	n.run(6, time.Millisecond)
	if got := n.run(4, time.Millisecond); !slices.Equal(got, []int{0, 0, 1, 1}) {
		t.Errorf("the four that are awake are on %v", got)
	}
}

func TestBoundRanksLeaveTheMovingToOthers(t *testing.T) {
	n := newNode(1, 0, 0, 0)
	n.threads[1].binding, n.threads[2].binding = []int{0}, []int{0}
	if got := n.run(4, time.Millisecond); !slices.Equal(got, []int{1, 0, 0, 1}) {
		t.Errorf("they are on %v", got)
	}
}

func TestRanksFormBlocksWithinTheirPackages(t *testing.T) {
	n := newNode(1, 3, 0, 2, 0, 2, 0, 2)
	for rank, thread := range n.threads {
		thread.binding = [][]int{{0, 1}, {2, 3}}[rank%2]
	}
	if got := n.run(8, time.Millisecond); !slices.Equal(got, []int{0, 2, 0, 2, 1, 3, 1, 3}) {
		t.Errorf("they are on %v", got)
	}
}

func TestANewBindingIsNoticed(t *testing.T) {
	n := newNode(0, 0, 1, 1)
	n.run(4, time.Millisecond)
	n.threads[3].cpu, n.threads[3].binding = 0, []int{0}
	if got := n.run(4, time.Millisecond); !slices.Equal(got, []int{0, 1, 1, 0}) {
		t.Errorf("they are on %v", got)
	}
}

func TestRanksWithAnyBindingsComeToRest(t *testing.T) {
	bindings := [][]int{{0, 1, 2, 3}, {0, 1}, {2, 3}, {0}, {1}, {2}, {3}}
	rapid.Check(t, func(t *rapid.T) {
		n := newNode(make([]int, rapid.IntRange(1, 16).Draw(t, "ranks"))...)
		for _, thread := range n.threads {
			thread.binding = rapid.SampledFrom(bindings).Draw(t, "binding")
			thread.cpu = rapid.SampledFrom(thread.binding).Draw(t, "cpu")
		}
		n.run(len(n.threads), time.Millisecond)
		moves := n.moves()
		if n.run(len(n.threads), time.Millisecond); n.moves() != moves {
			t.Errorf("they go on moving, and are at %v", n.cpus())
		}
	})
}
