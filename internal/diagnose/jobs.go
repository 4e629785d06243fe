package diagnose

import (
	"slices"

	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/proc"
)

// Span is the place of a job in a rank's process table.
type Span struct {
	Job         proc.Job
	First, Size int
}

// Renumbered returns s with the numbers of a report, in which each of some jobs begins at
// a given rank. That of s must be among them. The processes of other jobs are named in words.
func (s State) Renumbered(firsts map[proc.Job]int) State {
	number := func(peer int) (_ int, words string) {
		i := slices.IndexFunc(s.Jobs, func(j Span) bool { return j.First <= peer && peer < j.First+j.Size })
		if i < 0 {
			return NoPeer, "a rank of another job"
		}
		name := proc.Name{Job: s.Jobs[i].Job, Rank: peer - s.Jobs[i].First}
		if first, known := firsts[name.Job]; known {
			return first + name.Rank, ""
		}
		return NoPeer, name.String()
	}
	renumber := func(line Line) Line {
		if line.Peer != NoPeer {
			peer, words := number(line.Peer)
			line.Peer, line.Before = peer, line.Before+words
		}
		return line
	}
	for _, lines := range []*[]Line{&s.Waits, &s.Pending, &s.Unmatched} {
		*lines = slices.Clone(*lines)
		for i, line := range *lines {
			(*lines)[i] = renumber(line)
		}
	}
	locks, flows := s.Locks, s.Flows
	s.Locks, s.Flows = nil, nil
	for _, lock := range locks {
		if waiter, _ := number(lock.Waiter); waiter != NoPeer {
			s.Locks = append(s.Locks, Lock{waiter, renumber(lock.Line)})
		}
	}
	for _, flow := range flows {
		if flow.Peer, _ = number(flow.Peer); flow.Peer != NoPeer {
			s.Flows = append(s.Flows, flow)
		}
	}
	slices.SortFunc(s.Flows, func(a, b btl.Flow) int { return a.Peer - b.Peer })
	return s
}

// Alone is Renumbered for a report that has only the job of s.
func (s State) Alone() State {
	if len(s.Jobs) == 0 {
		return s
	}
	return s.Renumbered(map[proc.Job]int{s.Jobs[0].Job: 0})
}
