// Package launch runs a job for mpirun-go.
//
// [Run] builds what needs building, places the ranks (package place) and gives each host its part
// (package node), directly or through ssh or srun. From then on one goroutine, the supervisor, takes the
// hosts' events, joins their PMI servers, serves the control channel, and decides when and why the
// job ends. Only output goes around it, so that a reader that stalls cannot delay a signal or
// a timeout.
package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ompi-go/ompi-go/internal/launch/node"
	"github.com/ompi-go/ompi-go/internal/launch/place"
	"github.com/ompi-go/ompi-go/internal/launch/plm"
	"github.com/ompi-go/ompi-go/internal/launch/ras"
	"github.com/ompi-go/ompi-go/internal/metrics"
)

// A Job is what the command line asks for.
type Job struct {
	Programs    []Program
	Allocation  ras.Allocation // or the default hosts
	SpawnPolicy place.Policy   // for the jobs that it spawns
	Universe    int            // 0 is the slots of its hosts

	StdinRank int              // the rank that reads standard input, or NoRank or AllRanks
	Preload   bool             // ship the programs and the agent to other hosts
	Prefix    string           // where other hosts have ompi-go
	KeepEnv   bool             // pass on no variable unasked, even in an allocation
	Library   *node.Library    // the C library, for the programs that need it; nil for none
	Metrics   *metrics.Address // where to serve the job's metrics; nil for nowhere
	Verbose   bool
	Settings  plm.Settings

	Timeout     time.Duration // 0 is none
	ReportState bool          // at that time, report even on ranks that have not called Init
	StackTraces bool          // at that time, have the ranks print their stacks

	agent func() (string, error) // returns the path of mpirun-go
}

// Values of Job.StdinRank.
const (
	NoRank   = -1 // standard input stays unread
	AllRanks = -2 // each rank gets all of it
)

func (j *Job) readsStdin(rank int) bool { return j.StdinRank == rank || j.StdinRank == AllRanks }

// dry reports whether the ranks are only to be placed.
func (j *Job) dry() bool { return j.Settings.DryRun || j.Settings.Hosts.Simulated != nil }

// A Program is one part of "A : B".
type Program struct {
	Args      []string // an executable or a Go package, and its arguments
	Env       []string // NAME=VALUE entries for its ranks
	Dir       string   // "" is the launcher's working folder
	Placement place.Request

	dirHint bool // a host that lacks Dir need not refuse
	appNum  *int // if not its place among the programs
}

// A Failure says why a job did not succeed, and with which code the launcher exits.
type Failure struct {
	Code int
	Text string // may be empty, when there is nothing to add to the code
}

func (f *Failure) Error() string { return f.Text }

// Run runs a job on the process's standard streams and signals, and returns when no rank is left.
// It prints why a job failed; the error is a *Failure with only the code.
func Run(job Job) error {
	signals := make(chan os.Signal, 32)
	for _, sig := range []os.Signal{
		syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2,
		syscall.SIGTSTP, syscall.SIGCONT,
	} {
		if !signal.Ignored(sig) { // As under nohup.
			signal.Notify(signals, sig)
		}
	}
	if !signal.Ignored(syscall.SIGPIPE) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // The write that causes it reports it.
	}
	s := newSupervisor(job)
	err := s.listenForScrapes()
	if err == nil {
		err = s.interruptible(signals, s.prepare)
	}
	if err == nil && !job.dry() {
		err = s.supervise(signals)
	}
	s.release()
	// The last writes may block, and there is nothing left to clean up: let signals kill again.
	signal.Stop(signals)
	return s.sayLastWords(err)
}

// interruptible runs work, and cancels it on a signal that ends a job.
func (s *supervisor) interruptible(signals <-chan os.Signal, work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	done := make(chan error, 1)
	go func() { done <- work(ctx) }()
	for {
		finished := done
		if s.suspension.due != nil {
			finished = nil // No rank may start and then run on while the launcher is stopped.
		}
		select {
		case <-s.suspension.due:
			s.suspension.stop(signals)
		case err := <-finished:
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			return err
		case sig := <-signals:
			switch sig, _ := sig.(syscall.Signal); {
			case endsJob(sig):
				s.ending.interrupted = true
				cancel(interruption(sig))
			case sig == syscall.SIGTSTP:
				s.suspension.request()
			case sig == syscall.SIGCONT:
				s.suspension.cancel()
			}
		}
	}
}

func endsJob(sig syscall.Signal) bool {
	return sig == syscall.SIGHUP || sig == syscall.SIGINT || sig == syscall.SIGTERM
}

func interruption(sig syscall.Signal) *Failure {
	return &Failure{signalCode + int(sig), fmt.Sprintf("ended the job on %s", unix.SignalName(sig))}
}

// The exit codes that are the launcher's own.
const (
	failureCode = 1
	timeoutCode = 110 // Open MPI's: Linux's ETIMEDOUT
	signalCode  = 128 // plus the signal's number
)

// ExitCode returns the code to exit with after Run returned err.
func ExitCode(err error) int {
	if err == nil {
		return 0
	}
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure.Code
	}
	return failureCode
}
