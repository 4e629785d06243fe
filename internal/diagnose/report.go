package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ompi-go/ompi-go/internal/hw"
)

// Report merges the states of a job of the given size, which are in rank order,
// into indented lines.
func Report(states []State, size int) string {
	turns := turnsOf(states)
	var waits, pending, unmatched []row
	for _, s := range states {
		if len(s.Waits) == 0 && len(s.Outside) == 0 {
			waits = append(waits, row{s.Rank, Text(cmp.Or(s.Summary, notWaiting))})
		}
		waits = turns.appendRows(waits, s.Rank, s.Outside)
		waits = turns.appendRows(waits, s.Rank, s.markedWaits())
		pending = turns.appendRows(pending, s.Rank, s.Pending)
		unmatched = turns.appendRows(unmatched, s.Rank, s.Unmatched)
	}
	lines := merge(waits, size, "  ")
	locks := lockRows(states)
	if len(locks) > 0 {
		lines = slices.Concat(lines, []string{"  locks that are waited for:"}, merge(locks, size, "    "))
	}
	if len(pending) > 0 {
		lines = slices.Concat(lines, []string{"  other requests that are pending:"}, merge(pending, size, "    "))
	}
	if len(unmatched) > 0 {
		lines = slices.Concat(lines, []string{"  messages that arrived and matched nothing:"}, merge(unmatched, size, "    "))
	}
	silent := silentLinks(states)
	if len(silent) > 0 {
		lines = slices.Concat(lines, []string{"  links that are silent:"}, merge(silent, size, "    "))
	}
	if cycle := findCycle(states, turns, locks, silent); cycle != nil {
		lines = append(lines, "  cycle: "+describeCycle(cycle))
	}
	if processes := processLines(states); len(processes) > 0 {
		lines = slices.Concat(lines, []string{"  hosts and process ids:"}, processes)
	}
	return strings.Join(lines, "\n")
}

// markedWaits keeps a glimpse of a rank at work from reading as a hang.
func (s State) markedWaits() []Line {
	lines := slices.Clone(s.Waits)
	for i := 0; s.Moving && i < len(lines); i++ {
		lines[i].After += "; still moving"
	}
	return lines
}

// row is a line of one rank.
type row struct {
	rank int
	Line
}

func (t *turns) appendRows(rows []row, rank int, lines []Line) []row {
	for _, line := range lines {
		if line.Turn != nil {
			if late := t.late(*line.Turn); len(late) > 0 {
				line.After += "; not yet called by " + rankList(late)
			}
			line.Turn = nil
		}
		rows = append(rows, row{rank, line})
	}
	return rows
}

// lockRows returns the locks that any rank knows of, under the ranks that wait for them.
func lockRows(states []State) (rows []row) {
	for _, s := range states {
		for _, lock := range s.Locks {
			rows = append(rows, row{lock.Waiter, lock.Line})
		}
	}
	slices.SortStableFunc(rows, func(a, b row) int { return a.rank - b.rank })
	return rows
}

// shared is a line that several ranks have.
type shared struct {
	Line
	ranks []int
}

func gather(rows []row) (groups []*shared) {
	index := map[Line]*shared{}
	for _, r := range rows {
		g := index[r.Line]
		if g == nil {
			g = &shared{Line: r.Line}
			index[r.Line], groups = g, append(groups, g)
		}
		g.ranks = append(g.ranks, r.rank)
	}
	return groups
}

// minPattern is how many ranks make it worth naming their peers by distance.
const minPattern = 4

// merge gives one line to the ranks that have the same, and one to those that
// differ only as their peers keep the same distance, as in a ring.
func merge(rows []row, size int, indent string) (lines []string) {
	var groups []*shared
	var loners []row
	for _, g := range gather(rows) {
		if len(g.ranks) > 1 || g.Peer == NoPeer {
			groups = append(groups, g)
			continue
		}
		g.Peer = (g.Peer - g.ranks[0] + size) % size
		loners = append(loners, row{g.ranks[0], g.Line})
	}
	for _, g := range gather(loners) {
		distance := g.Peer
		if len(g.ranks) >= minPattern {
			if distance > size/2 {
				distance -= size
			}
			groups = append(groups, &shared{Text(fmt.Sprintf("%srank%+d%s", g.Before, distance, g.After)), g.ranks})
			continue
		}
		for _, rank := range g.ranks {
			g.Peer = (rank + distance) % size
			groups = append(groups, &shared{g.Line, []int{rank}})
		}
	}
	slices.SortStableFunc(groups, func(a, b *shared) int { return a.ranks[0] - b.ranks[0] })
	for _, g := range groups {
		lines = append(lines, indent+rankList(g.ranks)+": "+g.String())
	}
	return lines
}

// rankList names ascending ranks, as in "ranks 0-3,7".
func rankList(ranks []int) string {
	if len(ranks) == 1 {
		return "rank " + strconv.Itoa(ranks[0])
	}
	return "ranks " + hw.FormatList(ranks)
}
