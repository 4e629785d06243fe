// Package diagnose says why a job does not move: each rank puts a Snapshot into
// words as a State, and Report merges those, with the cycle of waits if there is one.
//
// Ranks are always those of the whole job, and processes of other jobs count on from there.
package diagnose

import (
	"fmt"

	"github.com/ompi-go/ompi-go/framework/btl"
)

// State is what one rank says of itself. It travels to the launcher as JSON.
type State struct {
	Rank int

	// Host is empty for a rank that shares its process with others, and PID is 0 if unknown.
	Host string
	PID  int

	// Jobs holds the rank's own job, and then those that it deals with.
	Jobs []Span

	// Stalled says that the rank has waited for mpi_stall_report with nothing moving.
	Stalled bool

	// Moving says that the rank moved while it was looked at, so its waits may be over already.
	Moving bool

	// Summary continues "rank R: ", for a rank that cannot list its waits.
	Summary string

	Waits     []Line // one for each goroutine that waits
	Outside   []Line // where the program is, if there are no waits and somebody has asked
	Pending   []Line // the requests that no goroutine waits for
	Unmatched []Line

	// Locks may be about other ranks, since the rank that is locked may be the only one to know.
	Locks []Lock

	// Entered holds the rank's place in each of its communicators.
	Entered []Turn

	// Flows is the rank's traffic with its peers, in their order. AllFlows says that none is left out.
	Flows    []btl.Flow
	AllFlows bool
}

// Line is a statement that may name a peer, between its two parts.
type Line struct {
	Before, After string
	Peer          int // or NoPeer

	// Turn is the collective that the line is about, which needs every rank of its group.
	Turn *Turn
}

// Lock says that Waiter cannot have a lock before the line's Peer has released it.
type Lock struct {
	Waiter int
	Line   Line
}

// maxLocks bounds the Locks of a State.
const maxLocks = 1024

// NoPeer is the Peer of a Line that names none.
const NoPeer = -1

// Text returns a Line with no peer.
func Text(text string) Line { return Line{Before: text, Peer: NoPeer} }

func (l Line) String() string {
	if l.Peer == NoPeer {
		return l.Before + l.After
	}
	return fmt.Sprintf("%srank %d%s", l.Before, l.Peer, l.After)
}

// Group tells a communicator from all others of the job.
type Group struct {
	Context uint64
	First   int // its first process, since the parts of a Split may share a context
}

// Turn is the Count-th collective of a group.
type Turn struct {
	Group
	Count uint32
}

// MaxLines bounds each list of lines, in a State and in a warning.
const MaxLines = 16

// Tally collects lines, counting those that repeat and those past MaxLines.
type Tally struct {
	lines  []Line
	counts []int
	more   int
}

// Add adds a line.
func (t *Tally) Add(line Line) {
	for i, known := range t.lines {
		if known == line {
			t.counts[i]++
			return
		}
	}
	if len(t.lines) == MaxLines {
		t.more++
		return
	}
	t.lines, t.counts = append(t.lines, line), append(t.counts, 1)
}

// Lines returns what has been added.
func (t *Tally) Lines() (lines []Line) {
	for i, line := range t.lines {
		if t.counts[i] > 1 {
			line.After += fmt.Sprintf(" (%d times)", t.counts[i])
		}
		lines = append(lines, line)
	}
	if t.more > 0 {
		lines = append(lines, Text(fmt.Sprintf("and %d more", t.more)))
	}
	return lines
}
