package core

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/ompi-go/ompi-go/framework/fdlimit"
	"github.com/ompi-go/ompi-go/internal/base/collective"
	"github.com/ompi-go/ompi-go/internal/check"
	"github.com/ompi-go/ompi-go/internal/rte"
	"github.com/ompi-go/ompi-go/internal/rte/control"
	"github.com/ompi-go/ompi-go/mpierr"
)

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
		j.fatal(reason)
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

// RawAbort returns the descriptor of the connection to the launcher, or 0, and
// what to write there to end the job with a code. It is for where Go cannot run.
func (j *Instance) RawAbort(code int) (socket int, message []byte) {
	if launcher, ok := j.process.launcher.(rte.Remote); ok {
		return launcher.Socket(), launcher.AbortMessage(code)
	}
	return 0, nil
}
