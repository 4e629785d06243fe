package core

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/internal/rte"
	"github.com/ompi-go/ompi-go/internal/rte/control"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Process is what outlasts an Instance: the connection to the launcher, which
// most launchers give a process only once. It has at most one open instance, whose
// references it counts. The zero Process connects with its first Start.
//
// Opening and closing are collective, so all ranks must let the count fall to
// zero equally often.
type Process struct {
	mu         sync.Mutex // held while an instance opens or closes; taken before the instance's lock
	instance   *Instance
	references int
	openings   int
	err        error // why it opens no more
	singleUse  bool  // nobody will call Close, so it finalizes with each instance

	launcher rte.Client
	control  *control.Conn // nil unless the launcher is mpirun-go
	world    *inproc.World // nil in a real process
	environ  []string      // as it was before the process joined
	hosts    []int         // of each rank

	recipient atomic.Pointer[Instance] // of mpirun-go's messages: the latest to have started
	listeners sync.WaitGroup

	parent     string // the port of those who have spawned the job, or ""
	joinParent sync.Once

	resume func() error // undoes suspend; nil unless the process is suspended
}

// launched is the Process that all starts share in a program that a launcher has started. It is the
// library's one global, since there is but one connection. With no launcher, each start is a job of its own.
var launched struct {
	sync.Mutex
	process *Process
}

// Start returns a reference to the instance of the process, which it opens if there
// is none. If that fails on one rank, it fails on all. It returns an Instance even
// then, whose only use is Abort or Abandon.
func Start(opts Options) (*Instance, error) {
	switch {
	case opts.Process != nil:
		return opts.Process.start(opts)
	case opts.World != nil:
		return (&Process{singleUse: true}).start(opts)
	}
	launched.Lock()
	defer launched.Unlock()
	p := cmp.Or(launched.process, &Process{singleUse: true})
	j, err := p.start(opts)
	if _, alone := p.launcher.(*inproc.Launcher); p.launcher != nil && !alone {
		launched.process = p
	}
	return j, err
}

func (p *Process) start(opts Options) (*Instance, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.err != nil:
		return newInstance(p, opts), p.err
	case p.instance == nil:
		p.instance = newInstance(p, opts)
		if p.err = p.connect(opts); p.err == nil {
			p.err = p.instance.open()
		}
		p.openings++
	default:
		if err := p.instance.options.checkCovers(opts); err != nil {
			return newInstance(p, opts), err
		}
	}
	p.references++
	return p.instance, p.err
}

// checkCovers returns an error if later asks for what an instance that has o cannot give any more.
func (o Options) checkCovers(later Options) error {
	const cure = "give it to the first of the sessions that are open together"
	for _, setting := range later.Params {
		if !slices.Contains(o.Params, setting) {
			return mpierr.New(mpierr.Arg, "%s = %s comes too late; %s", setting.Name, setting.Value, cure)
		}
	}
	for _, f := range later.Components {
		same := func(g framework.Factory) bool {
			return g.Framework() == f.Framework() && g.Info().Name == f.Info().Name
		}
		if !slices.ContainsFunc(o.Components, same) {
			return mpierr.New(mpierr.Arg, "the %s component %s comes too late; %s", f.Framework(), f.Info().Name, cure)
		}
	}
	return nil
}

// connect finds the launcher. With none, the process is a job of one.
func (p *Process) connect(opts Options) (err error) {
	if p.launcher != nil {
		return p.rejoin()
	}
	if p.world = opts.World; p.world != nil {
		p.launcher = p.world.Launcher(opts.Rank)
	} else if err := p.connectLauncher(opts.sources(nil)); err != nil {
		return err
	}
	if opts.Launcher != nil {
		p.launcher = opts.Launcher(p.launcher)
	}
	if p.hosts, err = p.launcher.Nodes(); err != nil {
		return err
	}
	return p.findParent()
}

// rank is 0 until the launcher has told.
func (p *Process) rank() int {
	if p.launcher == nil {
		return 0
	}
	return p.launcher.Self().Rank
}

// listenFor passes mpirun-go's messages to j from now on.
func (p *Process) listenFor(j *Instance) {
	if p.recipient.Swap(j) == nil {
		p.control.Resume()
		p.listeners.Go(p.listen)
	}
}

func (p *Process) listen() {
	for {
		message, err := p.control.Receive()
		if errors.Is(err, control.ErrClosed) {
			return
		}
		j := p.recipient.Load()
		if err != nil {
			launcherNews{j}.LauncherLost(err)
		}
		switch m := message.(type) {
		case control.Scrape:
			j.exporter.Scraped(m)
		case control.Inspect:
			p.listeners.Go(func() { _ = p.control.Send(j.inspected(m)) }) // the next Receive sees to a launcher that is gone
		case control.SpawnFailed:
			j.spawns.failed(m)
		case control.RankDied:
			launcherNews{j}.RankDied(m.Rank, errors.New("it "+m.Reason))
		}
	}
}

// closed is told that the instance has closed.
func (p *Process) closed(orderly bool) error {
	j := p.instance
	p.instance, p.references = nil, 0
	if orderly && !p.singleUse {
		return nil
	}
	if launcher, ok := p.launcher.(rte.PMI); ok && orderly {
		return p.suspend(launcher, j)
	}
	return p.leave(orderly)
}

var errLeft = mpierr.New(mpierr.Session, "this process has left its job, and its launcher lets it join only once; "+
	"keep one session open for as long as others may follow")

// Close tells the launcher that the process ends in good order. It may be called again.
func (p *Process) Close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.instance != nil:
		return mpierr.New(mpierr.Session, "%d sessions of this process have not been finalized", p.references)
	case p.err != nil:
		return nil //nolint:nilerr // it has left already
	}
	return p.leave(p.launcher != nil)
}

func (p *Process) leave(orderly bool) (err error) {
	p.err = errLeft
	if orderly {
		err = p.launcher.Finalize()
	}
	if p.control != nil {
		err = errors.Join(err, p.control.Close())
	}
	p.listeners.Wait()
	return err
}
