package kit

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/params/mca"
)

// The timeout (Kit.patience) is counted in ticks, so that it stretches when the process is short of CPU.
const ticks = 50

var (
	errStalled = errors.New("stalled")
	errOver    = errors.New("the check is over")
)

type job struct {
	*Kit
	world *inproc.World
	ranks [Ranks]Rank
	steps atomic.Int64

	mu      sync.Mutex
	waiting int           // ranks in Meet
	met     chan struct{} // closed when the last one enters
}

func newJob(k *Kit) *job {
	return &job{Kit: k, world: inproc.NewWorld(make([]int, Ranks)), met: make(chan struct{})}
}

func (j *job) run(c Check) error {
	var all sync.WaitGroup
	for i := range j.ranks {
		r := &j.ranks[i]
		r.job, r.Rank = j, i
		r.Step("Init")
		all.Go(func() { r.run(c) })
	}
	ended := make(chan struct{})
	go func() {
		all.Wait()
		close(ended)
	}()
	if !j.await(ended, j.world.Aborted()) {
		j.world.Abort(j.stall())
	}
	j.await(ended, nil) // a call that never returns is left behind
	if cause := j.world.Cause(); !errors.Is(cause, errOver) {
		return cause
	}
	return nil
}

// await reports whether either channel is closed before the ranks stand still for too long.
func (j *job) await(ended, aborted <-chan struct{}) bool {
	for steps, idle := j.steps.Load(), 0; idle < ticks; idle++ {
		select {
		case <-ended:
			return true
		case <-aborted:
			return true
		case <-time.After(j.patience / ticks):
		}
		if now := j.steps.Load(); now != steps {
			steps, idle = now, 0
		}
	}
	return false
}

func (j *job) stall() error {
	var places []string
	for i := range j.ranks {
		places = append(places, fmt.Sprintf("rank %d in %s", i, *j.ranks[i].step.Load()))
	}
	return fmt.Errorf("%w, with %s", errStalled, strings.Join(places, "; "))
}

// Rank is one rank of a check.
type Rank struct {
	Rank     int
	Instance *core.Instance
	World    *mpi.Comm

	job  *job
	step atomic.Pointer[string]
}

func (r *Rank) run(c Check) {
	defer func() {
		if p := recover(); p != nil {
			r.Report("panic: %v\n%s", p, debug.Stack())
		}
	}()
	own, body := c.Rank(r)
	session, err := mpi.Init(slices.Concat([]mpi.Option{
		func(o *core.Options) {
			o.World, o.Rank, o.Logs = r.job.world, r.Rank, io.Discard
			o.Started = func(instance *core.Instance) { r.Instance = instance }
		},
		mpi.WithParam("topo_virtual_nodes", strconv.Itoa(c.Nodes)),
		mpi.WithParam("btl_tcp_if_include", "127.0.0.0/8"),
	}, own, r.job.options)...)
	if err != nil {
		r.job.world.Abort(err)
		return
	}
	r.World = session.World()
	defer func() {
		if p := recover(); p != nil {
			panic(p) // without Finalize, since the lock may be held
		}
		r.Step("Finalize")
		if err := session.Finalize(); err != nil {
			r.Report("%w", err)
		}
	}()
	if r.Rank == 0 {
		r.wantKnownSettings()
	}
	r.Meet()
	r.Step("the start of the check")
	body()
	r.Meet()
}

func (r *Rank) wantKnownSettings() {
	for _, name := range r.job.names {
		known := func(p mca.Parameter) bool { return p.Name == name || slices.Contains(p.Synonyms, name) }
		r.Want(slices.ContainsFunc(r.Instance.Params.Parameters(), known), "there is no parameter %s", name)
	}
}

// Step says what the rank does next, for findings, and that the job is moving.
func (r *Rank) Step(format string, args ...any) {
	r.step.Store(new(fmt.Sprintf(format, args...)))
	r.job.steps.Add(1)
}

// Report ends the job with a finding, unless it has one. Any goroutine may call it.
func (r *Rank) Report(format string, args ...any) {
	r.job.world.Abort(fmt.Errorf("rank %d, in %s: %w", r.Rank, *r.step.Load(), fmt.Errorf(format, args...)))
}

// Want is Report if ok is false, and then does not return. The caller must not hold the instance's lock.
func (r *Rank) Want(ok bool, format string, args ...any) {
	if !ok {
		r.Report(format, args...)
		runtime.Goexit()
	}
}

// Must wants all of errs to be nil.
func (r *Rank) Must(errs ...error) {
	for _, err := range errs {
		r.Want(err == nil, "%w", err)
	}
}

// Aborted is closed when the job ends early.
func (r *Rank) Aborted() <-chan struct{} { return r.job.world.Aborted() }

// End ends the job without a finding, for a check after which it cannot finalize.
func (r *Rank) End() {
	r.job.world.Abort(errOver)
	runtime.Goexit()
}

// Meet is a barrier that uses no component, and makes no progress itself.
func (r *Rank) Meet() {
	j, before := r.job, r.step.Load()
	r.Step("a wait for the other ranks")
	j.mu.Lock()
	met := j.met
	if j.waiting++; j.waiting == Ranks {
		j.waiting, j.met = 0, make(chan struct{})
		close(met)
	}
	j.mu.Unlock()
	select {
	case <-met:
		r.step.Store(before)
	case <-r.Aborted():
		runtime.Goexit()
	}
}

// Locked calls f with the instance's lock.
func (r *Rank) Locked(f func()) {
	r.Instance.Progress.Lock()
	defer r.Instance.Progress.Unlock()
	f()
}
