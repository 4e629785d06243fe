package core

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/internal/rte"
	"github.com/ompi-go/ompi-go/internal/rte/control"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/internal/rte/pmi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Process is what outlasts an Instance: the connection to the launcher, which
// lets a process join only once. It has at most one open instance, whose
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
	singleUse  bool  // it ends with its first instance

	launcher rte.Client
	control  *control.Conn // nil unless the launcher is mpirun-go
	world    *inproc.World // nil in a real process
	hosts    []int         // of each rank

	addressee atomic.Pointer[Instance] // of mpirun-go's messages: the latest to have started
	listeners sync.WaitGroup
}

// Start returns a reference to the instance of opts.Process, which it opens if there
// is none. If that fails on one rank, it fails on all. It returns an Instance even
// then, whose only use is Abort or Abandon.
func Start(opts Options) (*Instance, error) {
	p := opts.Process
	if p == nil {
		p = &Process{singleUse: true}
	}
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
		if err := p.instance.options.cover(opts); err != nil {
			return newInstance(p, opts), err
		}
	}
	p.references++
	return p.instance, p.err
}

// cover returns an error if later asks for what an instance that has o cannot give any more.
func (o Options) cover(later Options) error {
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
		return p.launcher.Fence() // so that no rank's last instance meets another's next
	}
	if p.world = opts.World; p.world != nil {
		p.launcher = p.world.Launcher(opts.Rank)
	} else if err := p.connectPMI(); err != nil {
		return err
	}
	if opts.Launcher != nil {
		p.launcher = opts.Launcher(p.launcher)
	}
	p.hosts, err = p.launcher.Nodes()
	return err
}

func (p *Process) connectPMI() error {
	client, err := pmi.Connect(os.Environ())
	switch {
	case err != nil:
	case client == nil:
		p.launcher = inproc.NewWorld([]int{0}).Launcher(0)
	default:
		p.launcher = rte.PMI{Client: client}
		p.control, err = control.Connect(os.Environ())
	}
	return err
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
	if p.addressee.Swap(j) == nil {
		p.listeners.Go(p.listen)
	}
}

func (p *Process) listen() {
	for {
		message, err := p.control.Receive()
		if errors.Is(err, control.ErrClosed) {
			return
		}
		j := p.addressee.Load()
		if err != nil {
			_, _ = fmt.Fprintf(j.Logs, "ompi-go: rank %d ends: %v\n", j.Rank, err)
			os.Exit(1)
		}
		switch m := message.(type) {
		case control.Scrape:
			j.exporter.Scraped(m)
		case control.Inspect:
			p.listeners.Go(func() { j.answer(m) })
		case control.RankDied:
			if m.Rank >= 0 && m.Rank < j.Size {
				j.Progress.Post(func() { j.Failures.Died(m.Rank, errors.New("it "+m.Reason)) })
			}
		}
	}
}

// closed is told that the instance has closed.
func (p *Process) closed(orderly bool) error {
	p.instance, p.references = nil, 0
	if orderly && !p.singleUse {
		return nil
	}
	return p.leave(orderly)
}

var errLeft = mpierr.New(mpierr.Session, "this process has left its job, and a launcher lets it join only once")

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
