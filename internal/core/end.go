package core

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/ompi-go/ompi-go/framework/fdlimit"
	"github.com/ompi-go/ompi-go/internal/base/collective"
	"github.com/ompi-go/ompi-go/internal/check"
	"github.com/ompi-go/ompi-go/internal/rte/control"
	"github.com/ompi-go/ompi-go/mpierr"
)

// listen passes on the launcher's news of the job.
func (j *Instance) listen() {
	if j.process.world == nil && j.StallReport > 0 { // mpitest watches all its ranks at once
		j.listeners.Go(j.watchForStalls)
	}
	if j.process.world == nil && j.outsideReport > 0 {
		j.listeners.Go(j.watchForAbsence)
	}
	if j.process.world == nil && j.Checks.Deadlocks {
		j.listeners.Go(j.watchForDeadlocks)
	}
	switch {
	case j.process.world != nil:
		j.listeners.Go(j.listenToWorld)
	case j.process.control != nil:
		j.process.listenFor(j)
	}
}

func (j *Instance) listenToWorld() {
	select {
	case <-j.ended:
	case <-j.process.world.Aborted():
		cause := mpierr.New(mpierr.ProcAborted, "%w", j.process.world.Cause())
		j.Progress.Post(func() {
			for peer := range j.Router.Peers() {
				j.Router.Lose(peer, cause)
			}
		})
	}
}

// Finalize gives back a reference, which is that of s unless s is nil. The last
// one waits until all ranks have given back theirs or have failed, and closes the
// instance. Any other waits for nobody. Call it without the lock.
func (j *Instance) Finalize(s Session) error {
	p := j.process
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.instance != j {
		return errAbandoned
	}
	if p.references--; p.references == 0 {
		return j.leave()
	}
	if s != nil {
		j.release(s)
	}
	j.Progress.Lock()
	defer j.Progress.Unlock()
	if s != nil {
		s.Withdraw()
	}
	j.sessions = slices.DeleteFunc(slices.Clone(j.sessions), Session.Done)
	return nil
}

var errAbandoned = mpierr.New(mpierr.Session, "another session has taken this rank out of the job")

// release ends what a session, or any if it is nil, offers to other jobs. Those may be waiting at a port.
func (j *Instance) release(s Session) {
	j.Names.release(s)
	j.Ports.release(s)
}

func (j *Instance) leave() error {
	j.release(nil)
	j.Recorder.Finish()
	j.Progress.Lock()
	var err, finishErr error
	afterDeadlock := j.stillness.deadlock != nil
	if !afterDeadlock {
		finishErr = finishPMLs(j.PMLs)
		if err = j.Failures.Leave(); err == nil {
			j.warnOfLeftovers()
		}
	}
	deadlock := j.stillness.deadlock // the job must not end well
	j.Progress.Unlock()
	if afterDeadlock && j.process.control == nil { // another launcher may take a mere exit for success
		time.Sleep(deadlockLinger)
		j.fatal(deadlock)
	}
	if deadlock != nil {
		return cmp.Or(deadlock, j.close(false))
	}
	return cmp.Or(err, finishErr, j.Recorder.Report(), j.close(!j.Failures.Excluded()))
}

// Fence waits for all ranks through the launcher, so it needs no BTL. Call it
// without the lock.
func (j *Instance) Fence() error { return j.process.launcher.Fence() }

// Abandon leaves the job at once, whoever else has a reference. To the other ranks this one has failed.
func (j *Instance) Abandon() error {
	p := j.process
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.instance != j {
		return nil
	}
	j.Recorder.Linger()
	return j.close(false)
}

func (j *Instance) close(orderly bool) error {
	var errs []error
	j.release(nil)
	j.Recorder.Close()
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
		for _, f := range slices.Backward(j.opened) {
			errs = append(errs, f.close(j))
		}
		j.memory.Close(orderly)
		j.Progress.Poll()
		j.Progress.Unlock()
		j.Progress.Close()
		j.closeSessions()
	}
	errs = append(errs, j.exporter.Close(), j.awaitHosted(orderly))
	if j.Config != nil {
		j.Plugins.Close()
	}
	close(j.ended)
	errs = append(errs, j.process.closed(orderly))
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
	if j.process.world != nil {
		j.process.world.Abort(fmt.Errorf("rank %d: %w", j.Rank, cause))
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
	if j.process.world != nil {
		j.process.world.Abort(fmt.Errorf("rank %d: %w", j.Rank, reason))
		runtime.Goexit()
	}
	j.exporter.Abort()
	j.Recorder.Linger()
	if j.Failures != nil && j.Failures.Recovery && j.Failures.Excluded() { // the others go on without this rank
		_, _ = fmt.Fprintf(j.Logs, "ompi-go: rank %d: %v\n", j.Rank, reason)
		os.Exit(code)
	}
	if j.process.control == nil && j.otherReports {
		time.Sleep(reportWait)
	}
	if errors.Is(reason, check.ErrDeadlock) {
		time.Sleep(deadlockLinger)
	}
	j.abortProcess(code, reason)
}

// slurmTransit is the time that output gets to travel from a node to srun, which stops reading when it hears
// of an abort. Nothing tells when it has arrived, and TCP may hold a short write back for 200 ms.
const slurmTransit = 300 * time.Millisecond

func (j *Instance) abortProcess(code int, reason error) {
	_, followsPeer := errors.AsType[peerError](reason)
	followsPeer = followsPeer || errors.Is(reason, mpierr.ProcFailed) || errors.Is(reason, collective.ErrElsewhere)
	if j.process.control == nil || j.process.control.Send(control.Aborting{Code: code, Reason: reason.Error(), PeerFailed: followsPeer}) != nil {
		_, _ = fmt.Fprintf(j.Logs, "ompi-go: rank %d: %v\n", j.Rank, reason)
		if j.process.launcher != nil {
			drainOutput()
			if os.Getenv("SLURM_STEP_ID") != "" {
				time.Sleep(slurmTransit)
			}
			j.process.launcher.Abort(code)
		}
	}
	os.Exit(code)
}
