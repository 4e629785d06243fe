package core

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/internal/base/collective"
	"github.com/ompi-go/ompi-go/internal/base/onesided"
	"github.com/ompi-go/ompi-go/internal/base/routing"
	"github.com/ompi-go/ompi-go/internal/ft"
	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/rte"
	"github.com/ompi-go/ompi-go/internal/rte/control"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/internal/rte/modex"
	"github.com/ompi-go/ompi-go/internal/rte/pmi"
	"github.com/ompi-go/ompi-go/internal/shmem/initshm"
	"github.com/ompi-go/ompi-go/internal/shmem/memfd"
	"github.com/ompi-go/ompi-go/mpierr"
	"github.com/ompi-go/ompi-go/params/mca"
)

// Start joins the job. If it fails on one rank, it fails on all. It returns a
// Instance even then, whose only use is Abort or Abandon.
//
// There are three stages, with a barrier of the launcher's between them. A rank
// opens its components and publishes; it checks what rank 0 published, and adds
// the first procs; and it starts the components.
func Start(opts Options) (*Instance, error) {
	j := &Instance{Logs: cmp.Or[io.Writer](opts.Logs, os.Stderr), world: opts.World, ended: make(chan struct{})}
	if err := j.connect(opts); err != nil {
		return j, err
	}
	hosts, err := j.launcher.Nodes()
	if err != nil {
		return j, err
	}
	if j.Config, err = configure(j.sources(opts), opts.Components, j.Logs); err != nil {
		j.refuseForLauncher(opts)
		return j, j.fence(1, mpierr.New(mpierr.Arg, "%w", err))
	}
	if j.Rank == 0 {
		for _, warning := range j.Params.Warnings() {
			_, _ = fmt.Fprintln(j.Logs, "ompi-go: warning:", warning)
		}
		j.Params.Show(j.Logs)
	}
	j.Topology = node.NewTopology(j.Rank, hosts, j.cut)
	waiting := j.waiting()
	j.Progress, j.Waits = progress.NewObserved(waiting)
	j.Progress.Lock()
	defer j.Progress.Unlock()

	if err := j.fence(1, j.open()); err != nil {
		return j, err
	}
	if err := j.fence(2, j.join()); err != nil {
		return j, err
	}
	j.listen()
	if opts.Started != nil {
		opts.Started(j)
	}
	if err := j.start(opts); err != nil {
		return j, err
	}
	if j.rebalances(waiting) {
		j.memory.Rebalance()
	}
	return j, nil
}

// refuseForLauncher ends the job if what mpirun-go was given is bad. The launcher
// could not tell, for only the program knows all its components; this way it still
// reports the fault once. A fault in the program's own options is left to the caller.
func (j *Instance) refuseForLauncher(opts Options) {
	if j.control == nil {
		return
	}
	opts.Params = nil
	if config, err := inspect(j.sources(opts), opts.Components, io.Discard); config != nil && err != nil {
		j.Abort(1, err)
	}
}

// connect finds the launcher. With none, the process is a job of one.
func (j *Instance) connect(opts Options) error {
	if j.world != nil {
		j.launcher, j.carrier = j.world.Launcher(opts.Rank), cmp.Or[initshm.Carrier](opts.Carrier, j.world.Carrier(opts.Rank))
	} else {
		client, err := pmi.Connect(os.Environ())
		if err != nil {
			return err
		}
		j.launcher, j.carrier = inproc.NewWorld([]int{0}).Launcher(0), memfd.NewCarrier()
		if client != nil {
			j.launcher = rte.PMI{Client: client}
			if j.control, err = control.Connect(os.Environ()); err != nil {
				return err
			}
		}
	}
	j.Rank, j.Size = j.launcher.Self().Rank, j.launcher.Size()
	return nil
}

func (j *Instance) sources(opts Options) mca.Sources {
	var sources mca.Sources
	switch {
	case opts.Sources != nil:
		sources = *opts.Sources
	case j.world != nil:
		sources.NoFiles = true
	default:
		sources.Environ = os.Environ()
	}
	sources.Program = slices.Concat(sources.Program, opts.Params)
	return sources
}

// fence ends a stage. A rank that failed in it still takes part, and leaves its
// reason for the others, who would otherwise wait for it in silence.
func (j *Instance) fence(stage int, failure error) error {
	key := "failed-" + strconv.Itoa(stage)
	if failure != nil {
		// Several ranks may put this key, so the value must be short enough to go in one piece.
		_ = j.launcher.Share(key, fmt.Appendf(nil, "%d %.400s", mpierr.ClassOf(failure),
			fmt.Sprintf("rank %d could not start: %v", j.Rank, failure)))
		if j.Rank == 0 {
			_ = j.launcher.Put(key, nil)
		}
	}
	if err := j.launcher.Fence(); err != nil {
		return cmp.Or(failure, err)
	}
	if failure != nil {
		_, firstFailed, _ := j.launcher.Get(j.launcher.Self().Peer(0), key)
		j.otherReports = firstFailed && j.Rank != 0
		return failure
	}
	value, failed, err := j.launcher.Get(j.launcher.Self().Peer(modex.AnyRank), key)
	if !failed {
		return err
	}
	j.otherReports = true
	number, reason, _ := strings.Cut(string(value), " ")
	class, _ := strconv.Atoi(number)
	return mpierr.New(mpierr.Class(class), "%w", peerError(reason))
}

// peerError is another rank's reason for not starting.
type peerError string

func (e peerError) Error() string { return string(e) }

func (j *Instance) open() (err error) {
	j.memory = initshm.New(j.Rank, j.Topology, j.Progress, j.carrier, j.gone)
	j.Memory, j.Fatal = j.memory, j.fatal
	if j.Router, err = routing.Open(j.BTLs, j.Host, j.launcher); err != nil {
		return err
	}
	if j.Launch.Recovery {
		j.Router.EnableRecovery()
	}
	j.Router.OnLost(j.memory.Lose)
	j.Failures = ft.New(ft.Host{
		Rank: j.Rank, Size: j.Size, Topology: j.Topology, Engine: j.Progress, Router: j.Router, Memory: j.memory,
		Recovery: j.Launch.Recovery,
	})
	if j.PML, j.PMLNames, err = choosePML(j.PMLs, j.Host, j.Router.Router); err != nil {
		return err
	}
	if j.Collectives, err = collective.Open(j.Colls, j.Host, j.Router.Router, j.PML); err != nil {
		return err
	}
	if j.checkCollectives {
		j.Collectives.CheckCalls()
	}
	if j.Windows, err = onesided.Open(j.OSCs, j.Host, j.Router.Router, j.carrier.InHeap()); err != nil {
		return err
	}
	if err := j.openMetrics(); err != nil {
		return err
	}
	if err := j.memory.Announce(j.launcher); err != nil {
		return err
	}
	return j.publishChoices()
}

func (j *Instance) join() error {
	if err := j.checkChoices(); err != nil {
		return err
	}
	if err := j.memory.Join(j.launcher); err != nil {
		return err
	}
	j.Router.AddFirstProcs()
	return nil
}

func (j *Instance) start(opts Options) error {
	binding := hw.Current()
	if opts.Binding != nil {
		binding = opts.Binding(j.Rank)
	}
	startCollectives := func() error { return j.Collectives.Start(binding) }
	startWatch := func() error { j.Failures.Start(); return nil }
	for _, start := range []func() error{j.memory.Start, j.BTLs.Start, startWatch, j.PMLs.Start, startCollectives, j.OSCs.Start} {
		if err := start(); err != nil {
			return err
		}
	}
	j.exporter.Start()
	return nil
}
