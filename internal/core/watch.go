package core

import (
	"fmt"
	"time"

	"github.com/ompi-go/ompi-go/internal/rte/control"
)

// watch is what is known of the rank's standing still. The lock guards it.
type watch struct {
	waits    bool // at the last look
	activity uint64
	since    time.Time // when the rank was first seen in its present wait; zero if in none
}

// How often a rank looks whether it has moved.
const (
	looksPerStall = 30
	shortestLook  = 10 * time.Millisecond
)

// watchedFence returns the launcher's barrier for Init, which says so if it stalls. Only mpirun-go and mpitest
// would tell of a rank that never comes. The function does not keep j alive.
func (j *Instance) watchedFence(likelyCause string) func() error {
	p := j.process
	if j.Config == nil || j.StallReport == 0 || p.control != nil || p.world != nil {
		return p.launcher.Fence
	}
	logs, rank, limit := j.Logs, j.Rank, j.StallReport
	return func() error {
		defer time.AfterFunc(limit, func() {
			_, _ = fmt.Fprintf(logs, "ompi-go: rank %d has waited %v in Init (mpi_stall_report): %s\n", rank, limit, likelyCause)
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
	case j.closed, activity != w.activity, !waits && !waited:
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
