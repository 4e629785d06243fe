package btltest

import (
	"errors"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/proc"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/internal/base/routing"
	"github.com/ompi-go/ompi-go/internal/shmem/initshm"
)

// rank is an instance with nothing but the BTL in it. The instance's lock guards it.
type rank struct {
	job    *job
	rank   int
	engine *progress.Engine
	memory *initshm.Memory
	router *routing.Router
	spy    *spy

	placing    bool           // Place gives memory
	onPlace    func(peer int) // if not nil
	onDelivery func(peer int) // if not nil
	placed     [ranks][]byte  // what Place gave for each peer's next frame, with its guards
	takenBack  [][]byte       // the same for peers that were dropped, overwritten
	abandoning bool
	closed     bool
}

func newRank(j *job, number int) *rank {
	return &rank{job: j, rank: number, engine: progress.New(progress.Options{InProcess: true})}
}

func (r *rank) locked(f func()) {
	r.engine.Lock()
	defer r.engine.Unlock()
	f()
}

// start takes the steps that an instance takes, perhaps only as far as Open.
func (r *rank) start(addProcs bool) error {
	r.engine.Lock()
	defer r.engine.Unlock()
	launcher := r.job.world.Launcher(r.rank)
	host := framework.Host{Rank: r.rank, Size: ranks, Topology: node.NewTopology(r.rank, make([]int, ranks), r.job.cut), Progress: r.engine}
	r.memory = initshm.New(r.rank, host.Topology, r.engine, r.job.world.Carrier(r.rank),
		func(peer int, cause error) { r.router.Lose(peer, cause) })
	host.Memory = r.memory
	host.Procs, _ = proc.NewTable(1, ranks)
	host.Fatal = func(cause error) { r.job.report("rank %d called Fatal: %w", r.rank, cause) }

	_, stack, err := r.job.load()
	if err != nil {
		return err
	}
	entry := stack.Entries()[0]
	r.spy = &spy{Component: entry.Component, rank: r}
	entry.Component = r.spy
	if r.router, err = routing.Open(stack, host, launcher); err != nil {
		return err
	}
	if len(stack.Usable()) == 0 {
		return errors.New(stack.Explain())
	}
	for _, kind := range kinds() {
		r.router.Handle(kind, r)
	}
	r.router.OnLost(r.memory.Lose)
	r.router.OnLost(r.lost)
	if !addProcs {
		return nil
	}
	for _, step := range []func() error{
		func() error { return r.memory.Publish(launcher) },
		launcher.Fence,
		func() error { return r.memory.Join(launcher) },
		func() error { r.router.AddFirstProcs(); return nil },
		launcher.Fence,
		r.memory.Start,
		stack.Start,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// limits returns those that the checks go by for a peer that can be reached.
func (r *rank) limits(peer int) btl.Limits {
	limits := r.router.Link(peer).Limits()
	limits.Frame, limits.Loan = min(limits.Frame, largestPayload), min(limits.Loan, largestPayload)
	if limits.Loan <= limits.Frame || !r.spy.lends[peer] {
		limits.Loan = 0
	}
	return limits
}

func (r *rank) close() {
	if r.closed {
		return
	}
	r.closed = true
	if r.router != nil {
		if r.abandoning {
			r.router.Abandon()
		}
		if err := r.router.Close(); err != nil && !r.job.excused(r.rank) {
			r.job.report("Close failed in rank %d: %w", r.rank, err)
		}
	}
	r.memory.Close(!r.abandoning)
	r.engine.Poll()
}

// excused reports whether the check has given a rank's Close a reason to fail.
func (j *job) excused(rank int) (found bool) {
	j.update(func() {
		for to := range ranks {
			found = found || j.streams[rank][to].cut
		}
		found = found || len(j.findings) > 0
	})
	return found
}

// lost hears that the router has given a peer up, after DelProcs.
func (r *rank) lost(peer int, err error) {
	j := r.job
	if memory := r.placed[peer]; memory != nil {
		overwrite(memory)
		r.placed[peer], r.takenBack = nil, append(r.takenBack, memory)
	}
	j.update(func() {
		out := j.stream(route{r.rank, peer})
		out.lost = true
		if !j.mayLose[r.rank][peer] {
			j.note("rank %d lost rank %d, which is alive: %w", r.rank, peer, err)
		}
		if out.loans > 0 {
			j.note("DelProcs has not returned %d loans %v", out.loans, route{r.rank, peer})
		}
	})
}
