package core

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ompi-go/ompi-go/mpierr"
)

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
		j.closed = true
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
