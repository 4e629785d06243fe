package core

import (
	"fmt"
	"time"

	"github.com/ompi-go/ompi-go/internal/check"
	"github.com/ompi-go/ompi-go/internal/diagnose"
	"github.com/ompi-go/ompi-go/mpierr"
)

// A rank's own side of a deadlock. All that this file does needs the lock.

// stillness is how long a rank has stood still.
type stillness struct {
	moves    uint64
	since    time.Time
	ownPolls uint64 // those of drain, which are no moves
	deadlock error  // the one that is ending the job, if any
}

func (c *Config) lookForDeadlocksEvery() time.Duration {
	return min(c.Checks.Standstill/5, deadlockLinger/5)
}

// moves returns a number that changes with anything that could end a wait.
func (j *Instance) moves() uint64 {
	moves, _ := j.activity()
	for _, flow := range j.Router.Flows() {
		moves += flow.Sent + flow.Arrived
	}
	return moves - j.stillness.ownPolls
}

// standsStill notes whether the rank has moved, and reports whether it has not for mpi_check_deadlock_time.
func (j *Instance) standsStill() bool {
	s := &j.stillness
	if moves := j.moves(); moves != s.moves || s.since.IsZero() {
		s.moves, s.since = moves, time.Now()
	}
	return time.Since(s.since) >= j.Checks.Standstill
}

// drain takes in what has been sent through shared memory, of which no count tells.
func (j *Instance) drain() {
	for moved, polls := true, 0; moved && polls < lastPolls && !j.closed; polls++ {
		moved = j.Progress.Poll()
		j.stillness.ownPolls++
	}
}

// standstill returns false unless only other ranks can end this one's waits. It says nothing of goroutines that do not wait.
func (j *Instance) standstill() (_ diagnose.Standstill, ok bool) {
	if j.closed || len(j.sessions) == 0 || j.stillness.deadlock != nil {
		return diagnose.Standstill{}, false
	}
	for _, traffic := range j.Router.Traffic() {
		if traffic.Queued > 0 {
			return diagnose.Standstill{}, false
		}
	}
	traces := j.Waits.Traces()
	if len(traces) == 0 { // it may be posting receives, which are no moves, and a snapshot of many would hold it up
		return diagnose.Standstill{}, false
	}
	snapshot := j.snapshot()
	waits, known := snapshot.Waits(traces, j.Size)
	if !known {
		return diagnose.Standstill{}, false
	}
	state := snapshot.State(traces)
	state.SetFlows(j.Router.Flows())
	state.Rank, state.Jobs = j.Rank, j.spans(state.Flows)
	return snapshot.Standstill(state.Alone(), waits)
}

// findDeadlock leaves a job that recovers alone while any rank runs, since that one may revoke or die.
func (j *Instance) findDeadlock(all []diagnose.Standstill) diagnose.Deadlock {
	d := diagnose.FindDeadlock(all, j.Size)
	if j.Launch.Recovery && len(d) < j.Size {
		return nil
	}
	return d
}

func (j *Instance) reportDeadlock(d diagnose.Deadlock) {
	_, _ = fmt.Fprintf(j.Logs, "ompi-go: these ranks are in a deadlock, and their calls fail (mpi_check_deadlocks):\n%s\n", d.Report(j.Size))
}

// After a deadlock the job lingers, so that a rank which was on its way out with an error of its own can show that.
const (
	deadlockLinger = time.Second     // if the program ends it for the failed calls
	deadlockGrace  = 3 * time.Second // if it does not
)

// breakDeadlock fails the calls that wait, or returns false if it must be called again.
func (j *Instance) breakDeadlock(cause string) (done bool) {
	err := mpierr.New(mpierr.Other, "%w: %s", check.ErrDeadlock, cause)
	if j.Checks.Aborts && j.stillness.deadlock == nil {
		j.stillness.deadlock = err
		time.AfterFunc(deadlockGrace, func() { j.fatal(err) })
	}
	if j.closed || !j.Checks.Aborts && !j.standsStill() { // another rank's failure has freed this one
		return true
	}
	waits, known := j.snapshot().Waits(j.Waits.Traces(), j.Size)
	if !known {
		return false
	}
	for _, wait := range waits {
		if wait.Fail != nil {
			wait.Fail(err)
		} else if j.Checks.Aborts { // the others will not come to Finalize
			j.Failures.Close()
		}
	}
	j.stillness.since = time.Time{}
	j.Progress.Nudge()
	return true
}
