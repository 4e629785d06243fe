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

// A goroutine that tests in a loop has answerLooks times answerPause to show itself.
const (
	answerLooks = 20
	answerPause = 10 * time.Millisecond
)

// Inspect returns what the rank is doing. Call it without the lock.
func (j *Instance) Inspect() diagnose.State {
	e := j.Progress
	e.Lock()
	defer e.Unlock()
	before, _ := j.activity()
	j.Waits.Ask()
	for looks := 0; looks < answerLooks && !j.Waits.Answered() && !j.closed && (looks == 0 || len(j.Waits.Traces()) == 0); looks++ {
		e.Unlock()
		time.Sleep(answerPause)
		e.Lock()
	}
	var state diagnose.State
	switch {
	case j.closed:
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
