package core

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/proc"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/internal/ft"
	"github.com/ompi-go/ompi-go/internal/rte/modex"
	"github.com/ompi-go/ompi-go/internal/shmem/initshm"
	"github.com/ompi-go/ompi-go/internal/shmem/memfd"
	"github.com/ompi-go/ompi-go/mpierr"
)

// open joins the job, in three stages with a barrier of the launcher's between them.
// A rank opens its components and publishes; it checks what rank 0 published, and
// adds the first procs; and it starts the components.
func (j *Instance) open() (err error) {
	p, opts := j.process, j.options
	j.identify()
	if j.Config, err = configure(opts.sources(p.world), opts.Components, j.Logs); err != nil {
		j.refuseForLauncher(opts)
		return j.fence(1, mpierr.New(mpierr.Arg, "%w", err))
	}
	if j.Rank == 0 {
		for _, warning := range j.Params.Warnings() {
			_, _ = fmt.Fprintln(j.Logs, "ompi-go: warning:", warning)
		}
		j.Params.Show(j.Logs)
	}
	j.Topology, j.addNodes = node.NewGrowingTopology(j.Rank, p.hosts, j.cut)
	waiting := j.waiting()
	j.Progress, j.Waits = progress.NewObserved(waiting)
	j.Progress.Lock()
	defer j.Progress.Unlock()
	j.Sites.Foreign = opts.Callers
	j.Waits.NoteCallers(j.Sites.Caller)

	if err := j.fence(1, j.publish()); err != nil {
		return err
	}
	if err := j.fence(2, j.join()); err != nil {
		return err
	}
	j.listen()
	if opts.Started != nil {
		opts.Started(j)
	}
	if err := j.start(); err != nil {
		return err
	}
	if j.rebalances(waiting) {
		j.memory.Rebalance()
	}
	return nil
}

// refuseForLauncher ends the job if what mpirun-go was given is bad. The launcher
// could not tell, for only the program knows all its components; this way it still
// reports the fault once. A fault in the program's own options is left to the caller.
func (j *Instance) refuseForLauncher(opts Options) {
	if j.process.control == nil {
		return
	}
	opts.Params = nil
	if config, err := configureOnly(opts.sources(j.process.world), opts.Components, io.Discard); config != nil && err != nil {
		j.Abort(1, err)
	}
}

// identify sets up all that follows from the launcher's word alone.
func (j *Instance) identify() {
	p := j.process
	j.Rank, j.Size = p.rank(), p.launcher.Size()
	j.job = identity{p.launcher.Self().Job, p.openings}
	j.modex = modex.Prefixed(p.launcher, j.job.keyPrefix())
	j.Procs, j.addProcs = proc.NewTable(j.job.ID(), j.Size)
	j.Contexts, j.abandoned = newContexts(j.job.ID(), j.Rank, j.Size), ft.NewContextSet(j.Size)
	switch {
	case p.world == nil:
		j.carrier = memfd.NewCarrier()
	case j.options.Carrier != nil:
		j.carrier = j.options.Carrier
	default:
		j.carrier = p.world.Carrier(j.Rank)
	}
}

// fence ends a stage. A rank that failed in it still takes part, and leaves its
// reason for the others, who would otherwise wait for it in silence.
func (j *Instance) fence(stage int, failure error) error {
	key := "failed-" + strconv.Itoa(stage)
	if failure != nil {
		// Several ranks may put this key, so the value must be short enough to go in one piece.
		_ = j.modex.Share(key, fmt.Appendf(nil, "%d %.400s", mpierr.ClassOf(failure),
			fmt.Sprintf("rank %d could not start: %v", j.Rank, failure)))
		if j.Rank == 0 {
			_ = j.modex.Put(key, nil)
		}
	}
	if err := j.watchedFence("not all ranks have called it")(); err != nil {
		return cmp.Or(failure, err)
	}
	if failure != nil {
		_, firstFailed, _ := j.modex.Get(j.modex.Self().Peer(0), key)
		j.otherReports = firstFailed && j.Rank != 0
		return failure
	}
	value, failed, err := j.modex.Get(j.modex.Self().Peer(modex.AnyRank), key)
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

func (j *Instance) publish() error {
	j.memory = initshm.New(j.Rank, j.Topology, j.Progress, j.carrier, j.gone)
	j.Memory, j.Fatal = j.memory, j.fatal
	for _, f := range j.frameworks() {
		j.opened = append(j.opened, f)
		if err := f.open(j); err != nil {
			return err
		}
	}
	if err := j.checkTransports(); err != nil {
		return err
	}
	j.openChecks()
	j.Router.OnLost(j.lose)
	j.Failures.OnRevoke(j.revoked)
	if err := cmp.Or(j.openMetrics(), j.openRecorder()); err != nil {
		return err
	}
	if err := j.memory.Publish(j.modex); err != nil {
		return err
	}
	return j.publishChoices()
}

func (j *Instance) join() error {
	if err := j.checkChoices(); err != nil {
		return err
	}
	if err := j.publishProgram(); err != nil {
		return err
	}
	if err := j.memory.Join(j.modex); err != nil {
		return err
	}
	if j.usesAddresses() {
		if err := j.Router.Directory.CompareBTLs(); err != nil {
			return err
		}
	}
	j.Router.AddFirstProcs()
	return nil
}

// usesAddresses is false, on all ranks alike, if shared memory is likely to serve the whole job.
func (j *Instance) usesAddresses() bool {
	return j.Size > 1 && (j.Topology.Nodes() > 1 || j.memory.Off() != nil)
}

func (j *Instance) start() error {
	if j.usesAddresses() {
		if err := j.Router.Directory.LearnCommon(); err != nil {
			return err
		}
	}
	if err := j.memory.Start(); err != nil {
		return err
	}
	for _, f := range j.opened {
		if err := f.start(j); err != nil {
			return err
		}
	}
	j.exporter.Start()
	return j.Recorder.Start()
}
