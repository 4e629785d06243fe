package diagnose

import (
	"fmt"
	"slices"

	"github.com/ompi-go/ompi-go/framework/pml"
)

// Deadlock is ranks of which each needs only others among them, in rank order. It is
// certain if they all stood still at one time, and nothing else of theirs could make a call.
type Deadlock []Standstill

// FindDeadlock returns the largest among standstills, which are in rank order, in a job of the given size.
func FindDeadlock(all []Standstill, size int) Deadlock {
	d := Deadlock(slices.Clone(all))
	moving := d.moving()
	d = slices.DeleteFunc(d, func(s Standstill) bool { return moving[s.Rank] })
	for count := -1; count != len(d); {
		count = len(d)
		g := d.waitGraph(size)
		d = slices.DeleteFunc(d, func(s Standstill) bool {
			free := slices.ContainsFunc(s.Needs, func(need Need) bool { return !g.denies(s.Rank, &need) })
			if free {
				delete(g.stuck, s.Rank)
			}
			return free
		})
	}
	return d
}

func (d Deadlock) states() (states []State) {
	for _, s := range d {
		states = append(states, s.State)
	}
	return states
}

// moving returns the ranks between which something is on its way.
func (d Deadlock) moving() map[int]bool {
	moving := map[int]bool{}
	for _, link := range silentLinks(d.states()) {
		moving[link.rank], moving[link.Peer] = true, true
	}
	receives := map[Message]bool{}
	for _, s := range d {
		for _, m := range s.Receives {
			receives[m] = true
		}
	}
	for _, s := range d {
		for _, m := range s.Sends {
			for _, source := range []int32{m.Source, pml.Any} {
				for _, tag := range []int32{m.Tag, pml.Any} {
					if receives[Message{m.Proc, m.Context, source, m.Dest, tag}] {
						moving[s.Rank], moving[m.Proc] = true, true
					}
				}
			}
		}
	}
	return moving
}

// waitGraph is the wait-for graph of the ranks that may yet be stuck.
type waitGraph struct {
	stuck  map[int]bool
	size   int
	turns  *turns
	behind map[int][]int // by rank: those who keep it from a lock
}

func (d Deadlock) waitGraph(size int) *waitGraph {
	g := &waitGraph{stuck: map[int]bool{}, size: size, turns: turnsOf(d.states()), behind: map[int][]int{}}
	for _, s := range d {
		g.stuck[s.Rank] = true
		for _, lock := range s.Locks {
			g.behind[lock.Waiter] = append(g.behind[lock.Waiter], lock.Line.Peer)
		}
	}
	return g
}

// denies reports whether only stuck ranks could meet the need of a rank.
func (g *waitGraph) denies(rank int, need *Need) bool {
	one := func(ranks []int) bool {
		return slices.ContainsFunc(ranks, func(rank int) bool { return g.stuck[rank] })
	}
	denied := !slices.ContainsFunc(need.All, func(rank int) bool { return !g.stuck[rank] }) &&
		(!need.Everyone || len(g.stuck) == g.size) &&
		(need.One == nil || one(need.One)) &&
		(need.Late == nil || one(g.turns.late(*need.Late)) || len(g.turns.places[need.Late.Group]) < need.Members) &&
		(!need.Lock || one(g.behind[rank]))
	return denied || need.Else != nil && g.denies(rank, need.Else)
}

// Report is that of a hang, for these ranks alone.
func (d Deadlock) Report(size int) string {
	report := Report(d.states(), size)
	if slices.ContainsFunc(d, func(s Standstill) bool { return s.Unbuffered }) {
		report += "\n  " + unbuffered
	}
	return report
}

const unbuffered = "under mpi_check_buffering every send waits for its receive; " +
	"a program that runs without it depends on the buffering of short sends, so receive first, or use Sendrecv or Isend"

// Causes returns the text of each rank's error, which names its wait and that of a rank that it waits for.
func (d Deadlock) Causes() (causes []string) {
	turns, waits := turnsOf(d.states()), map[int]string{}
	for _, s := range d {
		if len(s.Waits) > 0 {
			waits[s.Rank] = fmt.Sprintf("rank %d is %v", s.Rank, s.Waits[0])
		}
	}
	for _, s := range d {
		cause := waits[s.Rank]
		others := append(turns.awaited(s.State), d[0].Rank, d[len(d)-1].Rank)
		if i := slices.IndexFunc(others, func(rank int) bool { return rank != s.Rank && waits[rank] != "" }); i >= 0 {
			cause += ", and " + waits[others[i]]
		}
		if s.Unbuffered {
			cause += "; under mpi_check_buffering no send is buffered"
		}
		causes = append(causes, cause)
	}
	return causes
}
