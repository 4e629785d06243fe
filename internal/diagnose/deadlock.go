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
		j := d.jam(size)
		d = slices.DeleteFunc(d, func(s Standstill) bool {
			free := slices.ContainsFunc(s.Needs, func(need Need) bool { return !j.denies(s.Rank, &need) })
			if free {
				delete(j.stuck, s.Rank)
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

// jam is the ranks that may yet be stuck.
type jam struct {
	stuck  map[int]bool
	size   int
	turns  *turns
	behind map[int][]int
}

func (d Deadlock) jam(size int) *jam {
	j := &jam{stuck: map[int]bool{}, size: size, turns: turnsOf(d.states()), behind: map[int][]int{}}
	for _, s := range d {
		j.stuck[s.Rank] = true
		for _, lock := range s.Locks {
			j.behind[lock.Waiter] = append(j.behind[lock.Waiter], lock.Line.Peer)
		}
	}
	return j
}

func (j *jam) denies(rank int, need *Need) bool {
	one := func(ranks []int) bool {
		return slices.ContainsFunc(ranks, func(rank int) bool { return j.stuck[rank] })
	}
	denied := !slices.ContainsFunc(need.All, func(rank int) bool { return !j.stuck[rank] }) &&
		(!need.Everyone || len(j.stuck) == j.size) &&
		(need.One == nil || one(need.One)) &&
		(need.Late == nil || one(j.turns.late(*need.Late)) || len(j.turns.places[need.Late.Group]) < need.Members) &&
		(!need.Lock || one(j.behind[rank]))
	return denied || need.Else != nil && j.denies(rank, need.Else)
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
