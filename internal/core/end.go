package core

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/ompi-go/ompi-go/framework/fdlimit"
	"github.com/ompi-go/ompi-go/internal/base/collective"
	"github.com/ompi-go/ompi-go/internal/rte/control"
	"github.com/ompi-go/ompi-go/mpierr"
)

// listen passes on the launcher's news of the job.
func (j *Instance) listen() {
	if j.world == nil && j.StallReport > 0 { // mpitest watches all its ranks at once
		j.listeners.Go(j.watchForStalls)
	}
	switch {
	case j.world != nil:
		j.listeners.Go(j.listenToWorld)
	case j.control != nil:
		j.listeners.Go(j.listenToControl)
	}
}

func (j *Instance) listenToWorld() {
	select {
	case <-j.ended:
	case <-j.world.Aborted():
		cause := mpierr.New(mpierr.ProcAborted, "%w", j.world.Cause())
		j.Progress.Post(func() {
			for peer := range j.Size {
				j.Router.Lose(peer, cause)
			}
		})
	}
}

func (j *Instance) listenToControl() {
	for {
		message, err := j.control.Receive()
		if errors.Is(err, control.ErrClosed) {
			return
		}
		if err != nil {
			_, _ = fmt.Fprintf(j.Logs, "ompi-go: rank %d ends: %v\n", j.Rank, err)
			os.Exit(1)
		}
		if scrape, ok := message.(control.Scrape); ok {
			j.exporter.Scraped(scrape)
		}
		if question, ok := message.(control.Inspect); ok {
			j.listeners.Go(func() { j.answer(question) })
		}
		if died, ok := message.(control.RankDied); ok && died.Rank >= 0 && died.Rank < j.Size {
			j.Progress.Post(func() { j.Failures.Died(died.Rank, errors.New("it "+died.Reason)) })
		}
	}
}

// Finalize waits until all ranks have called it or have failed, and leaves the
// job. Call it without the lock.
func (j *Instance) Finalize() error {
	j.Progress.Lock()
	finishErr := finishPMLs(j.PMLs)
	err := j.Failures.Leave()
	if err == nil {
		j.warnOfLeftovers()
	}
	j.Progress.Unlock()
	return cmp.Or(err, finishErr, j.close(!j.Failures.Excluded()))
}

// Fence waits for all ranks through the launcher, so it needs no BTL. Call it
// without the lock.
func (j *Instance) Fence() error { return j.launcher.Fence() }

// Abandon leaves the job at once. To the other ranks this one has failed.
func (j *Instance) Abandon() error { return j.close(false) }

func (j *Instance) close(orderly bool) error {
	var errs []error
	if j.Progress != nil {
		j.Progress.Lock()
		j.Metrics.Closed = true
		j.watch.closed = true
		if !orderly {
			j.Router.Abandon()
		}
		if j.Failures != nil {
			j.Failures.Close()
		}
		if j.Windows != nil {
			errs = append(errs, j.Windows.Close())
		}
		if j.Collectives != nil {
			errs = append(errs, j.Collectives.Close())
		}
		errs = append(errs, j.PMLs.Close(), j.Router.Close())
		j.memory.Close(orderly)
		j.Progress.Poll()
		j.Progress.Unlock()
		j.Progress.Close()
	}
	errs = append(errs, j.exporter.Close())
	if j.Config != nil {
		j.Plugins.Close()
	}
	close(j.ended)
	if orderly {
		errs = append(errs, j.launcher.Finalize())
	}
	if j.control != nil {
		errs = append(errs, j.control.Close())
	}
	j.listeners.Wait()
	return errors.Join(errs...)
}

// gone hears from the node's shared memory of a rank that cannot be reached.
func (j *Instance) gone(peer int, cause error) {
	if fdlimit.Exhausted(cause) {
		j.fatal(cause)
		return
	}
	j.Router.Lose(peer, cause)
}

// fatal is Abort for any goroutine. Inside a process it returns.
func (j *Instance) fatal(cause error) {
	if j.world != nil {
		j.world.Abort(fmt.Errorf("rank %d: %w", j.Rank, cause))
		return
	}
	j.abortProcess(1, cause)
}

// reportWait is how long a rank keeps quiet about a failed start under a launcher
// that would print every rank's report. By then one rank's has ended the job.
const reportWait = 5 * time.Second

// Abort ends the whole job with an exit code, for a reason that the user is
// shown. It does not return: a rank inside a process ends its goroutine.
func (j *Instance) Abort(code int, reason error) {
	if j.world != nil {
		j.world.Abort(fmt.Errorf("rank %d: %w", j.Rank, reason))
		runtime.Goexit()
	}
	j.exporter.Abort()
	if j.Failures != nil && j.Failures.Recovery && j.Failures.Excluded() { // the others go on without this rank
		_, _ = fmt.Fprintf(j.Logs, "ompi-go: rank %d: %v\n", j.Rank, reason)
		os.Exit(code)
	}
	if j.control == nil && j.otherReports {
		time.Sleep(reportWait)
	}
	j.abortProcess(code, reason)
}

func (j *Instance) abortProcess(code int, reason error) {
	_, followsPeer := errors.AsType[peerError](reason)
	followsPeer = followsPeer || errors.Is(reason, mpierr.ProcFailed) || errors.Is(reason, collective.ErrElsewhere)
	if j.control == nil || j.control.Send(control.Aborting{Code: code, Reason: reason.Error(), PeerFailed: followsPeer}) != nil {
		_, _ = fmt.Fprintf(j.Logs, "ompi-go: rank %d: %v\n", j.Rank, reason)
		if j.launcher != nil {
			drainOutput()
			j.launcher.Abort(code)
		}
	}
	os.Exit(code)
}
