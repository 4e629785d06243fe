package core

import (
	"fmt"
	"os"
	"runtime"

	"github.com/ompi-go/ompi-go/internal/rte"
	"github.com/ompi-go/ompi-go/internal/rte/control"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/mpierr"
	"github.com/ompi-go/ompi-go/params/mca"
)

// connectLauncher joins the job of whatever has started a real process.
func (p *Process) connectLauncher(parameters mca.Sources) (err error) {
	p.environ = os.Environ()
	if p.launcher, err = rte.Connect(p.environ, parameters); err != nil {
		return err
	}
	if p.launcher == nil {
		p.launcher = inproc.NewWorld([]int{0}).Launcher(0)
		return nil
	}
	// Other launchers bind a rank to one CPU, and do not add a Go processor for progress as mpirun-go does.
	if runtime.NumCPU() == 1 && runtime.GOMAXPROCS(0) == 1 && os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(2)
	}
	if p.control, err = control.Connect(p.environ); p.control != nil {
		_ = p.control.Send(control.Hello{PID: os.Getpid()}) // The start will notice a launcher that is gone.
	}
	return err
}

// openRTEs repeats the choice that the process has made, for the statuses and the log.
// A job inside a process shows what that process is offered.
func openRTEs(j *Instance) error {
	environ := j.process.environ
	if j.process.world != nil {
		environ = j.options.sources(j.process.world).Environ
	}
	rte.Open(j.RTEs, j.Host, environ)
	return nil
}

// startRTEs passes the launcher's news to j from now on.
func startRTEs(j *Instance) error {
	if launcher, ok := j.process.launcher.(rte.Notifier); ok {
		launcher.Watch(launcherNews{j})
	}
	return nil
}

// launcherNews takes what any launcher says unasked, over PMIx or mpirun-go's control channel.
type launcherNews struct{ j *Instance }

func (n launcherNews) RankDied(rank int, cause error) {
	if j := n.j; rank >= 0 && rank < j.Size {
		j.Progress.Post(func() { j.Failures.Died(rank, cause) })
	}
}

// LauncherLost ends the process, which nobody else would now.
func (n launcherNews) LauncherLost(cause error) {
	_, _ = fmt.Fprintf(n.j.Logs, "ompi-go: rank %d ends: %v\n", n.j.Rank, cause)
	os.Exit(1)
}

// listen starts the goroutines that watch for hangs, and that take the launcher's news of the job.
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

// Fence waits for all ranks through the launcher, so it needs no BTL. Call it
// without the lock.
func (j *Instance) Fence() error { return j.process.launcher.Fence() }

// AppNum asks the launcher which of the job's programs this rank runs.
func (j *Instance) AppNum() (int, bool) { return j.process.launcher.AppNum() }

// UniverseSize asks the launcher how many ranks the job's hosts have room for.
func (j *Instance) UniverseSize() (int, bool) { return j.process.launcher.UniverseSize() }
