package diagnose

import (
	"fmt"
	"slices"
	"strings"
)

// turns knows how far the ranks of each group have come.
type turns struct {
	places map[Group][]place
	known  map[Turn][]int
}

type place struct {
	rank  int
	count uint32
}

func turnsOf(states []State) *turns {
	t := &turns{places: map[Group][]place{}, known: map[Turn][]int{}}
	for _, s := range states {
		for _, turn := range s.Entered {
			t.places[turn.Group] = append(t.places[turn.Group], place{s.Rank, turn.Count})
		}
	}
	return t
}

// late returns the ranks that have yet to enter a collective.
func (t *turns) late(turn Turn) []int {
	ranks, known := t.known[turn]
	if !known {
		for _, p := range t.places[turn.Group] {
			if int32(turn.Count-p.count) > 0 { // the counts wrap around
				ranks = append(ranks, p.rank)
			}
		}
		ranks = slices.Compact(ranks) // goroutines of one process may be several members
		t.known[turn] = ranks
	}
	return ranks
}

// awaited returns the ranks that s waits for. A receive from any source waits for none in particular.
func (t *turns) awaited(s State) (ranks []int) {
	var itself []int // last, since between goroutines such a wait is seldom the whole cycle
	for _, line := range s.Waits {
		if line.Turn != nil {
			others := slices.DeleteFunc(slices.Clone(t.late(*line.Turn)), func(rank int) bool { return rank == s.Rank })
			ranks = append(ranks, others...)
		} else if line.Peer == s.Rank {
			itself = []int{s.Rank}
		} else if line.Peer != NoPeer {
			ranks = append(ranks, line.Peer)
		}
	}
	return append(ranks, itself...)
}

// findCycle returns ranks of which each waits for the next and the last for the first, or nil.
// It leaves out both ends of a silent link: what they wait for may be on its way.
func findCycle(states []State, t *turns, locks, silent []row) []int {
	unseen := map[int]State{}
	for _, s := range states {
		unseen[s.Rank] = s
	}
	for _, link := range silent {
		delete(unseen, link.rank)
		delete(unseen, link.Peer)
	}
	ahead := map[int][]int{}
	for _, lock := range locks {
		ahead[lock.rank] = append(ahead[lock.rank], lock.Peer)
	}
	var path []int
	onPath := map[int]bool{}
	var visit func(rank int) []int
	visit = func(rank int) []int {
		if onPath[rank] {
			return path[slices.Index(path, rank):]
		}
		s, fresh := unseen[rank]
		if !fresh || s.Moving {
			return nil
		}
		delete(unseen, rank)
		path, onPath[rank] = append(path, rank), true
		for _, next := range append(t.awaited(s), ahead[rank]...) {
			if cycle := visit(next); cycle != nil {
				return cycle
			}
		}
		path, onPath[rank] = path[:len(path)-1], false
		return nil
	}
	for _, s := range states {
		if cycle := visit(s.Rank); cycle != nil {
			return cycle
		}
	}
	return nil
}

// longestCycle is the longest that is spelt out.
const longestCycle = 8

func describeCycle(cycle []int) string {
	if len(cycle) == 1 {
		return fmt.Sprintf("rank %d waits for itself", cycle[0])
	}
	var next []string
	for _, rank := range cycle[1:min(len(cycle), longestCycle)] {
		next = append(next, fmt.Sprintf("rank %d", rank))
	}
	text := fmt.Sprintf("rank %d waits for %s", cycle[0], strings.Join(next, ", which waits for "))
	if len(cycle) > longestCycle {
		return fmt.Sprintf("%s, and so on through %d ranks, back to rank %d", text, len(cycle), cycle[0])
	}
	return fmt.Sprintf("%s, which waits for rank %d", text, cycle[0])
}
