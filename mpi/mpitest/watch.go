package mpitest

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/internal/callsite"
	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/diagnose"
)

const (
	// deadlineMargin is how long before the test's deadline a job is reported and
	// ended, unless that is more than a quarter of the time that it had.
	deadlineMargin = 5 * time.Second

	// answerGrace is how long a report waits for a rank that is busy inside a call.
	answerGrace = time.Second
)

// watcher reports on a job that stalls, or that is about to overrun the test's deadline.
type watcher struct {
	*testJob
	ranks   []atomic.Pointer[core.Instance] // nil during Init
	bodies  []atomic.Int64                  // the goroutine of each
	started chan struct{}                   // closed when rank 0 has started
	done    chan struct{}                   // closed when all ranks have ended
}

func newWatcher(j *testJob, ranks int) *watcher {
	return &watcher{j, make([]atomic.Pointer[core.Instance], ranks), make([]atomic.Int64, ranks), make(chan struct{}), make(chan struct{})}
}

// add runs on the rank's goroutine.
func (w *watcher) add(rank *core.Instance) {
	w.bodies[rank.Rank].Store(int64(callsite.GoroutineID()))
	if w.ranks[rank.Rank].Store(rank); rank.Rank == 0 {
		close(w.started)
	}
}

// await waits for a while, and returns false if the job has ended meanwhile.
func (w *watcher) await(d time.Duration) bool {
	select {
	case <-w.done:
		return false
	case <-time.After(d):
		return true
	}
}

func (w *watcher) watchForStall() {
	select {
	case <-w.done:
		return
	case <-w.started:
	}
	config := w.ranks[0].Load().Config
	for config.LookEvery() > 0 && w.await(config.LookEvery()) {
		stalled := true
		for i := range w.ranks {
			rank := w.ranks[i].Load()
			stalled = rank != nil && rank.Look() && stalled
		}
		if stalled {
			report := fmt.Sprintf("the ranks have waited %v with nothing moving (mpi_stall_report):\n%s", config.StallReport, w.report())
			w.t.Logf("%s", report)
			w.sayNow(report)
			return
		}
	}
}

func (w *watcher) watchDeadline() {
	deadline, ok := deadlineOf(w.t)
	margin := min(deadlineMargin, time.Until(deadline)/4)
	if !ok || !w.await(time.Until(deadline)-margin) {
		return
	}
	report := "the test's deadline is near, and the ranks are here:\n" + w.report()
	w.t.Errorf("%s", report)
	w.world.Abort(errors.New("the test has run out of time"))
	if w.await(time.Until(deadline) / 2) { // a rank is not in the library, and the test will panic
		w.sayNow(report)
	}
}

func deadlineOf(t testing.TB) (deadline time.Time, ok bool) {
	defer func() { _ = recover() }() // Deadline panics under testing/synctest
	if t, has := t.(interface{ Deadline() (time.Time, bool) }); has {
		return t.Deadline()
	}
	return deadline, false
}

// sayNow is for a test that may never end. Without -v, its log would be lost.
func (w *watcher) sayNow(report string) {
	if !testing.Verbose() {
		_, _ = fmt.Fprintf(os.Stderr, "mpitest: %s: %s\n", w.t.Name(), report)
	}
}

func (w *watcher) report() string {
	states := make([]diagnose.State, len(w.ranks))
	var all sync.WaitGroup
	for i := range states {
		all.Go(func() { states[i] = w.inspect(i) })
	}
	all.Wait()
	goroutines := sync.OnceValue(callsite.ReadGoroutines)
	for i := range states {
		if states[i].IsOutside() {
			states[i].SetOutside(goroutines().Under(int(w.bodies[i].Load())))
		}
	}
	return diagnose.Report(states, len(states))
}

func (w *watcher) inspect(i int) diagnose.State {
	rank := w.ranks[i].Load()
	if rank == nil {
		return diagnose.State{Rank: i, Summary: "in Init"}
	}
	answer := make(chan diagnose.State, 1)
	go func() { answer <- rank.Inspect().Alone() }()
	select {
	case state := <-answer:
		return state
	case <-time.After(answerGrace):
		return diagnose.State{Rank: i, Summary: "busy inside one call"}
	}
}
