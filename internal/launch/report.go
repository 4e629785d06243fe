package launch

import (
	"fmt"
	"time"

	"github.com/ompi-go/ompi-go/framework/proc"
	"github.com/ompi-go/ompi-go/internal/diagnose"
	"github.com/ompi-go/ompi-go/internal/launch/node"
	"github.com/ompi-go/ompi-go/internal/launch/place"
	"github.com/ompi-go/ompi-go/internal/rte/control"
)

// answerGrace is how long after the latest answer a report waits for the next.
const answerGrace = 2 * time.Second

// An inquiry asks all ranks what they are doing.
type inquiry struct {
	round   int
	outside bool                   // the round asks where the ranks that do not wait are
	answers map[int]diagnose.State // nil unless one is under way
	awaited map[int]bool           // the ranks that can still answer
	hosts   map[*host]bool         // those that have yet to name their processes
	over    <-chan time.Time

	// Why it is made. Several may hold.
	requested, timedOut, suspected bool

	stall    time.Duration    // the ranks' mpi_stall_report
	check    <-chan time.Time // when to see whether all have stalled
	checked  time.Time
	reported bool // the stall has been
}

// rankStalled has the job looked at soon. While some ranks work, the others
// keep saying that they have stalled, so the looks are spaced.
func (s *supervisor) rankStalled(m control.Stalled) {
	if q := &s.inquiry; !q.reported && q.check == nil {
		q.stall = m.For
		q.check = time.After(max(m.For/20, time.Until(q.checked.Add(m.For/4))))
	}
}

func (s *supervisor) checkForStall() {
	q := &s.inquiry
	q.check, q.checked, q.suspected = nil, time.Now(), !q.reported
	s.inquire()
}

func (s *supervisor) reportRequested() {
	s.inquiry.requested = true
	s.inquire()
}

func (s *supervisor) timedOut() {
	s.inquiry.timedOut = true
	s.inquire()
}

func (s *supervisor) inquire() {
	q := &s.inquiry
	wanted := q.requested || q.timedOut
	if q.answers != nil && (q.outside || !wanted) {
		return
	}
	q.round++
	q.outside = wanted // A mere suspicion must not disturb the ranks that compute.
	q.answers, q.awaited, q.over = map[int]diagnose.State{}, map[int]bool{}, time.After(answerGrace)
	for rank := range s.liveRanks {
		if s.ranks[rank].pid = 0; s.knownState(rank) == "" {
			q.awaited[rank] = true
		}
	}
	q.hosts = map[*host]bool{}
	for h := range s.runningHosts {
		q.hosts[h] = true
		h.link.Do(node.Command{Kind: node.Identify})
	}
	if len(q.hosts) == 0 || s.ending.phase != running {
		s.conclude()
		return
	}
	for _, w := range s.worlds {
		w.broadcast(control.Inspect{Round: q.round, Outside: q.outside, Stacks: q.timedOut && s.job.StackTraces})
	}
}

// knownState describes a rank that need not or cannot be asked, and is "" for any other.
func (s *supervisor) knownState(rank int) string {
	switch {
	case s.status(rank).Left:
		return "ended"
	case s.status(rank).Finalized:
		return "still running after Finalize"
	case !s.status(rank).Unfinished():
		return "running, and has not called Init"
	case s.status(rank).Waiting:
		return "in Init, waiting for the other ranks"
	}
	return ""
}

func (s *supervisor) rankInspected(rank int, m control.Inspected) {
	q := &s.inquiry
	if _, twice := q.answers[rank]; q.answers == nil || m.Round != q.round || twice {
		return
	}
	q.answers[rank], q.over = m.State, time.After(answerGrace)
	s.awaitNoAnswer(rank)
}

// awaitNoAnswer is for a rank that has answered, or turns out to be unable to.
func (s *supervisor) awaitNoAnswer(rank int) {
	if q := &s.inquiry; q.awaited[rank] {
		delete(q.awaited, rank)
		s.concludeIfAnswered()
	}
}

// hostIdentified is also for a host that ends.
func (s *supervisor) hostIdentified(h *host, pids map[int]int) {
	q := &s.inquiry
	if !q.hosts[h] {
		return
	}
	for rank, pid := range pids {
		s.ranks[h.world.first+rank].pid = pid
	}
	delete(q.hosts, h)
	s.concludeIfAnswered()
}

func (s *supervisor) concludeIfAnswered() {
	if q := &s.inquiry; len(q.awaited) == 0 && len(q.hosts) == 0 {
		s.conclude()
	}
}

// conclude ends an inquiry with the answers that have come.
func (s *supervisor) conclude() {
	q := &s.inquiry
	states, stalled := s.states()
	report := func() string { return diagnose.Report(states, len(s.ranks)) + s.legend() }
	switch {
	case q.timedOut:
		reason := fmt.Sprintf("ended the job at its time limit of %v", s.job.Timeout)
		if s.ending.phase == running && (s.anyRankJoined() || s.job.ReportState || s.job.StackTraces) {
			reason += ", when its ranks were here:\n" + report()
		}
		s.ending.interrupted = true
		s.fail(cause{code: timeoutCode, reason: reason, certainty: certain, rank: NoRank})
	case s.ending.phase != running:
	case q.requested:
		s.printer.announce("mpirun-go: the job goes on, and its ranks are here:\n" + report())
	case q.suspected && stalled:
		q.reported = true
		s.printer.announce(fmt.Sprintf("mpirun-go: the ranks have waited %v with nothing moving (mpi_stall_report):\n%s", q.stall, report()))
	}
	q.answers, q.awaited, q.hosts, q.over = nil, nil, nil, nil
	q.requested, q.timedOut, q.suspected = false, false, false
}

// legend says which ranks of a report have been spawned.
func (s *supervisor) legend() (text string) {
	for _, w := range s.worlds[1:] {
		text += fmt.Sprintf("\n  %s is of size %d, and its rank 0 is rank %d here", w.name(), w.size(), w.first)
	}
	return text
}

func (s *supervisor) anyRankJoined() bool {
	for rank := range s.liveRanks {
		if s.status(rank).Joined {
			return true
		}
	}
	return false
}

// states returns the state of each rank, and whether all that answered have stalled.
func (s *supervisor) states() (states []diagnose.State, stalled bool) {
	stalled = len(s.inquiry.answers) > 0
	firsts := map[proc.Job]int{}
	for rank, state := range s.inquiry.answers {
		if w := s.worldOf(rank); w != nil && len(state.Jobs) > 0 {
			firsts[state.Jobs[0].Job] = w.first
		}
	}
	for rank := range s.liveRanks {
		state, answered := s.inquiry.answers[rank]
		if answered {
			state, stalled = state.Renumbered(firsts), stalled && state.Stalled
		} else if state.Summary = s.knownState(rank); state.Summary == "" {
			state.Summary = "no answer" + s.where(s.ranks[rank].host) + ": stopped, busy inside one call, or not an ompi-go program"
		}
		state.Rank, state.Host, state.PID = rank, place.DisplayName(s.ranks[rank].host.name), s.ranks[rank].pid
		states = append(states, state)
	}
	return states, stalled
}
