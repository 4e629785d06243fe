// Package proc is the process table, which says who a peer is.
//
// Inside a process, a peer is an index into the table. The ranks of the process's
// own job come first, so for them the index is the rank. Other jobs follow in the
// order in which they were added, which differs from process to process. So an
// index must not leave the process: on the wire, a process has a [Name].
package proc

import (
	"cmp"
	"fmt"
	"math"
	"sort"
	"sync"
)

// Job identifies a job among all that it may meet.
type Job uint64

// Name is what every process calls a process.
type Name struct {
	Job  Job
	Rank int
}

func (n Name) String() string { return fmt.Sprintf("rank %d of job %06x", n.Rank, uint64(n.Job)>>40) }

// Compare puts names in an order on which all processes agree.
func (n Name) Compare(other Name) int {
	return cmp.Or(cmp.Compare(n.Job, other.Job), cmp.Compare(n.Rank, other.Rank))
}

// Table lists the processes that an instance knows. It only grows, so an index
// keeps its meaning, and it takes memory by the job. Its methods need no lock.
type Table struct {
	mu    sync.RWMutex
	spans []span
	byJob map[Job]span
}

// span is the place of a job's ranks in the table.
type span struct {
	job         Job
	first, size int
}

// NewTable returns the table of one job, and for its owner the function that adds
// another and returns the index of its rank 0. A component needs it only in its tests.
func NewTable(job Job, size int) (t *Table, add func(job Job, size int) (first int, err error)) {
	own := span{job: job, size: size}
	t = &Table{spans: []span{own}, byJob: map[Job]span{job: own}}
	return t, t.add
}

func (t *Table) add(job Job, size int) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := span{job, t.end(), size}
	if _, known := t.byJob[job]; known {
		return 0, fmt.Errorf("job %x is in the process table already", job)
	}
	if size < 1 || size > math.MaxInt32-s.first {
		return 0, fmt.Errorf("a process table of %d cannot take a job of %d ranks", s.first, size)
	}
	t.spans, t.byJob[job] = append(t.spans, s), s
	return s.first, nil
}

func (t *Table) end() int {
	last := t.spans[len(t.spans)-1]
	return last.first + last.size
}

// Len returns the number of processes.
func (t *Table) Len() int {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.end()
}

// Name returns the name of a peer, which must be in the table.
func (t *Table) Name(peer int) Name {
	t.mu.RLock()
	defer t.mu.RUnlock()
	s := t.spans[sort.Search(len(t.spans), func(i int) bool { return peer < t.spans[i].first+t.spans[i].size })]
	return Name{s.job, peer - s.first}
}

// Before reports whether one peer comes before another, in the order on which all processes agree.
func (t *Table) Before(a, b int) bool { return a != b && t.Name(a).Compare(t.Name(b)) < 0 }

// Describe names a peer for people: by its rank, and by its job unless that is the first.
func (t *Table) Describe(peer int) string {
	if name := t.Name(peer); name.Job != t.Name(0).Job {
		return name.String()
	}
	return fmt.Sprintf("rank %d", peer)
}

// Peer returns the index of a process, and whether it is in the table.
func (t *Table) Peer(name Name) (peer int, known bool) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	s := t.byJob[name.Job]
	if name.Rank < 0 || name.Rank >= s.size {
		return 0, false
	}
	return s.first + name.Rank, true
}

// Span returns the index of a job's rank 0 and the number of its ranks, which is 0 if it is not in the table.
func (t *Table) Span(job Job) (first, size int) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.byJob[job].first, t.byJob[job].size
}
