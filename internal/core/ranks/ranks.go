// Package ranks maps the ranks of a group to the processes of the job.
package ranks

import "slices"

// List is an immutable sequence of processes. One with a constant step, as most
// are, takes constant memory.
type List struct {
	n           int
	first, step int
	procs       []int32 // nil if the step is constant
	threads     []int32 // nil if every Member's Thread is 0
}

// Range returns the n processes from first on.
func Range(first, n int) List { return List{n: n, first: first, step: 1} }

// Of returns a List of the given processes. One may occur more than once, as it
// does when its threads are ranks.
func Of(procs []int) List {
	if len(procs) == 0 {
		return List{}
	}
	l := Range(procs[0], len(procs))
	if len(procs) > 1 {
		l.step = procs[1] - procs[0]
	}
	for i, proc := range procs {
		if proc != l.first+i*l.step {
			l.procs = make([]int32, len(procs))
			break
		}
	}
	for i := range l.procs {
		l.procs[i] = int32(procs[i])
	}
	return l
}

// Len returns the number of ranks.
func (l *List) Len() int { return l.n }

// Proc returns the process of a rank, which must be in range.
func (l *List) Proc(rank int) int {
	if l.procs != nil {
		return int(l.procs[rank])
	}
	return l.first + rank*l.step
}

// Rank returns the lowest rank of a process, or -1.
func (l *List) Rank(proc int) int {
	if l.procs != nil {
		return slices.Index(l.procs, int32(proc))
	}
	rank := 0
	if l.step != 0 {
		rank = (proc - l.first) / l.step
	}
	if rank < 0 || rank >= l.n || l.Proc(rank) != proc {
		return -1
	}
	return rank
}

// Procs returns the processes in a new slice.
func (l *List) Procs() []int {
	procs := make([]int, l.n)
	for rank := range procs {
		procs[rank] = l.Proc(rank)
	}
	return procs
}

// IsCopyOf reports in constant time whether the two have the same processes. It may miss that.
func (l *List) IsCopyOf(other *List) bool {
	return l.n == other.n && l.first == other.first && l.step == other.step && len(l.procs) == len(other.procs) &&
		(l.procs == nil || &l.procs[0] == &other.procs[0])
}
