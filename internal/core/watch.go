package core

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/internal/callsite"
	"github.com/ompi-go/ompi-go/internal/diagnose"
	"github.com/ompi-go/ompi-go/internal/rte/control"
)

// watch is what is known of the rank's standing still. The lock guards it.
type watch struct {
	closed   bool
	waits    bool // at the last look
	activity uint64
	since    time.Time // when the rank was first seen in its present wait; zero if in none
}

const (
	// looksPerStall and shortestLook set how often a rank looks whether it has moved.
	looksPerStall = 30
	shortestLook  = 10 * time.Millisecond

	// A goroutine that tests in a loop has answerLooks times answerPause to show itself.
	answerLooks = 20
	answerPause = 10 * time.Millisecond
)

// watchedFence returns the launcher's barrier for Init, which says so if it stalls. Only mpirun-go and mpitest
// would tell of a rank that never comes. The function does not keep j alive.
func (j *Instance) watchedFence(likelyCause string) func() error {
	p := j.process
	if j.Config == nil || j.StallReport == 0 || p.control != nil || p.world != nil {
		return p.launcher.Fence
	}
	logs, rank, patience := j.Logs, j.Rank, j.StallReport
	return func() error {
		defer time.AfterFunc(patience, func() {
			_, _ = fmt.Fprintf(logs, "ompi-go: rank %d has waited %v in Init (mpi_stall_report): %s\n", rank, patience, likelyCause)
		}).Stop()
		return p.launcher.Fence()
	}
}

// LookEvery returns how often Look should be called, or 0 if never.
func (c *Config) LookEvery() time.Duration {
	if c.StallReport == 0 {
		return 0
	}
	return max(c.StallReport/looksPerStall, shortestLook)
}

// Look notes whether the rank has moved, and reports whether it has stalled. Call it without the lock.
func (j *Instance) Look() (stalled bool) {
	j.Progress.Lock()
	defer j.Progress.Unlock()
	stalled = j.look()
	j.Waits.Ask()
	return stalled
}

func (j *Instance) look() (stalled bool) {
	w := &j.watch
	activity, waits := j.activity()
	waited := w.waits
	w.waits = waits
	switch {
	case w.closed, activity != w.activity, !waits && !waited:
		w.activity, w.since = activity, time.Time{}
	case !waits: // it may only be waking up for a moment
	case w.since.IsZero():
		w.since = time.Now()
	default:
		return j.StallReport > 0 && time.Since(w.since) >= j.StallReport
	}
	return false
}

// activity returns a number that changes when the rank moves, and whether it waits.
func (j *Instance) activity() (activity uint64, waits bool) {
	activity, waits = j.Waits.Activity(), len(j.Waits.Traces()) > 0
	// Nothing else changes during a long transfer. Frames would not do: the watch for deaths sends empty ones.
	for _, traffic := range j.Router.Traffic() {
		activity += traffic.BytesSent + traffic.BytesReceived
	}
	for _, s := range j.sessions {
		moves, waiting := s.Unseen()
		activity, waits = activity+moves, waits || waiting
	}
	return activity, waits
}

// Inspect returns what the rank is doing. Call it without the lock.
func (j *Instance) Inspect() diagnose.State {
	e := j.Progress
	e.Lock()
	defer e.Unlock()
	before, _ := j.activity()
	j.Waits.Ask()
	for looks := 0; looks < answerLooks && !j.Waits.Answered() && !j.watch.closed && (looks == 0 || len(j.Waits.Traces()) == 0); looks++ {
		e.Unlock()
		time.Sleep(answerPause)
		e.Lock()
	}
	var state diagnose.State
	switch {
	case j.watch.closed:
		state.Summary = "has finalized"
	case len(j.sessions) == 0:
		state.Summary = "in Init"
	default:
		state = j.snapshot().State(j.Waits.Traces())
		state.SetFlows(j.Router.Flows())
	}
	state.Jobs = j.spans(state.Flows)
	after, _ := j.activity()
	state.Rank, state.Moving, state.Stalled = j.Rank, after != before, j.look()
	return state
}

// spans places the rank's own job in its process table, and then those that it is tied or connected to.
func (j *Instance) spans(flows []btl.Flow) []diagnose.Span {
	spans := []diagnose.Span{{Job: j.job.ID(), Size: j.Size}}
	jobs := j.Failures.TiedJobs()
	for _, flow := range flows {
		if flow.Peer >= j.Size {
			jobs = append(jobs, j.Procs.Name(flow.Peer).Job)
		}
	}
	slices.Sort(jobs)
	for _, job := range slices.Compact(jobs) {
		first, size := j.Procs.Span(job)
		spans = append(spans, diagnose.Span{Job: job, First: first, Size: size})
	}
	return spans
}

func (j *Instance) snapshot() *diagnose.Snapshot {
	snapshot := &diagnose.Snapshot{Messages: j.PML.Unmatched(), Unwanted: j.Unwanted, Number: j.Contexts.Number, Sites: j.Sites}
	for _, s := range j.sessions {
		s.Describe(snapshot)
	}
	return snapshot
}

// watchForStalls tells mpirun-go for as long as the rank is stalled. Under any
// other launcher nobody sees the whole job, so the rank speaks for itself, once.
func (j *Instance) watchForStalls() {
	ticker := time.NewTicker(j.LookEvery())
	defer ticker.Stop()
	var told time.Time
	for {
		select {
		case <-j.ended:
			return
		case <-ticker.C:
		}
		switch tell := j.ownLauncher(); {
		case !j.Look():
		case tell == nil:
			j.reportAlone(fmt.Sprintf("has waited %v with nothing moving (mpi_stall_report)", j.StallReport))
			return
		case time.Since(told) >= j.StallReport:
			told = time.Now()
			_ = tell(control.Stalled{For: j.StallReport}) // the listener sees to a launcher that is gone
		}
	}
}

// watchForAbsence has the rank say where it is, once, if it stays away from the library for mpi_outside_report.
func (j *Instance) watchForAbsence() {
	ticker := time.NewTicker(max(j.outsideReport/looksPerStall, shortestLook))
	defer ticker.Stop()
	var before uint64
	for since := time.Now(); time.Since(since) < j.outsideReport; {
		select {
		case <-j.ended:
			return
		case <-ticker.C:
		}
		j.Progress.Lock()
		activity, waits := j.activity()
		j.Waits.Ask()
		j.Progress.Unlock()
		if waits || activity != before {
			before, since = activity, time.Now()
		}
	}
	j.reportAlone(fmt.Sprintf("has neither waited nor communicated for %v (mpi_outside_report)", j.outsideReport))
}

func (j *Instance) reportAlone(reason string) {
	state := j.inspected(control.Inspect{Outside: true}).State.Alone()
	state.Host, _ = os.Hostname() // without one, the report does without that line
	state.PID = os.Getpid()
	_, _ = fmt.Fprintf(j.Logs, "ompi-go: rank %d %s:\n%s\n", j.Rank, reason, diagnose.Report([]diagnose.State{state}, j.Size))
}

// inspected answers a launcher's question.
func (j *Instance) inspected(question control.Inspect) control.Inspected {
	if question.Stacks {
		_, _ = fmt.Fprintf(j.Logs, "ompi-go: the stacks of rank %d:\n%s\n", j.Rank, callsite.Stacks())
	}
	state := j.Inspect()
	if question.Outside && state.IsOutside() {
		state.SetOutside(j.Sites.Positions())
	}
	return control.Inspected{Round: question.Round, State: state}
}

// lastPolls bounds the search for messages that are still on their way at the end.
const lastPolls = 1024

// warnOfLeftovers needs the lock.
func (j *Instance) warnOfLeftovers() {
	if len(j.sessions) == 0 {
		return
	}
	for polls := 0; polls < lastPolls && j.Progress.Poll(); polls++ {
	}
	if len(j.lost) > 0 {
		return // a failure leaves much behind, and is the thing to report
	}
	for _, warning := range j.snapshot().Leftovers() {
		_, _ = fmt.Fprintf(j.Logs, "ompi-go: warning: rank %d finalizes with %s\n", j.Rank, warning)
	}
}
