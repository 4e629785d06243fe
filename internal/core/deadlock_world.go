package core

import (
	"context"
	"fmt"
	"runtime/pprof"
	"sync"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/internal/check"
	"github.com/ompi-go/ompi-go/internal/diagnose"
)

// WorldWatch finds the deadlocks of a job inside one process. Its ranks share their
// memory, so any of its goroutines could end any wait, and all must be asleep.
type WorldWatch struct {
	ranks   []*Instance
	started atomic.Int64
	done    chan struct{}
	running sync.WaitGroup
}

// NewWorldWatch returns one that the caller must Close.
func NewWorldWatch(ranks int) *WorldWatch {
	return &WorldWatch{ranks: make([]*Instance, ranks), done: make(chan struct{})}
}

func (w *WorldWatch) label() string { return fmt.Sprintf("%p", w) }

// Enter makes this goroutine the job's, and all that it starts.
func (w *WorldWatch) Enter() {
	pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), pprof.Labels(check.JobLabel, w.label())))
}

// Add is for Options.Started. The watch begins with the last rank.
func (w *WorldWatch) Add(j *Instance) {
	if w.ranks[j.Rank] = j; w.started.Add(1) == int64(len(w.ranks)) && j.Checks.Deadlocks {
		w.running.Go(w.run)
	}
}

// Close follows the end of all ranks.
func (w *WorldWatch) Close() {
	close(w.done)
	w.running.Wait()
}

func (w *WorldWatch) run() {
	suspected := false
	lookUntil(w.done, w.ranks[0].lookForDeadlocksEvery(), func() {
		d := w.find()
		if len(d) > 0 && suspected {
			w.confirm(d)
		}
		suspected = len(d) > 0 && !suspected
	})
}

func (w *WorldWatch) each(f func(j *Instance)) {
	for _, j := range w.ranks {
		j.Progress.Lock()
		f(j)
		j.Progress.Unlock()
	}
}

func (w *WorldWatch) find() diagnose.Deadlock {
	still := true
	if w.each(func(j *Instance) { still = j.standsStill() && still }); !still {
		return nil
	}
	var all []diagnose.Standstill
	waiters := 0
	w.each(func(j *Instance) {
		if standstill, ok := j.standstill(); ok {
			all = append(all, standstill)
		}
		waiters += len(j.Waits.Traces())
	})
	if d := w.ranks[0].findDeadlock(all); len(d) > 0 && check.Asleep(waiters, w.label()) {
		return d
	}
	return nil
}

// confirm holds all locks, so that no rank goes on before the others' calls have failed.
func (w *WorldWatch) confirm(d diagnose.Deadlock) {
	for _, j := range w.ranks {
		j.Progress.Lock()
		defer j.Progress.Unlock()
	}
	for _, j := range w.ranks {
		if j.drain(); !j.standsStill() {
			return
		}
	}
	for _, s := range d {
		if _, stuck := w.ranks[s.Rank].standstill(); !stuck {
			return
		}
	}
	w.ranks[0].reportDeadlock(d)
	for i, cause := range d.Causes() {
		w.ranks[d[i].Rank].breakDeadlock(cause)
	}
	for _, s := range d { // a send is withdrawn by its receiver, which must not get to receive it first
		w.ranks[s.Rank].drain()
	}
}
