// Package core is what a rank owns once, however many sessions it has. A Process
// talks to the launcher. Its Instance opens, starts and closes the frameworks, and
// has the lock, the process table and the contexts. A Session is a view of that.
//
// The first [Start] opens the instance, together with all ranks, and later ones only add
// a reference. The last [Instance.Finalize] waits for all ranks and closes it, and a
// Start after that opens a new one. [Instance.Abandon] and [Instance.Abort] wait for no rank.
package core

import (
	"cmp"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/proc"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/internal/base/collective"
	"github.com/ompi-go/ompi-go/internal/base/fileio"
	"github.com/ompi-go/ompi-go/internal/base/onesided"
	"github.com/ompi-go/ompi-go/internal/base/routing"
	"github.com/ompi-go/ompi-go/internal/callsite"
	"github.com/ompi-go/ompi-go/internal/check"
	"github.com/ompi-go/ompi-go/internal/ft"
	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/metrics"
	"github.com/ompi-go/ompi-go/internal/profile"
	"github.com/ompi-go/ompi-go/internal/rte"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/internal/rte/modex"
	"github.com/ompi-go/ompi-go/internal/shmem/initshm"
	"github.com/ompi-go/ompi-go/params/mca"
)

// Options are what a program may say about its start.
type Options struct {
	Params     []mca.Setting
	Components []framework.Factory
	Logs       io.Writer // nil means standard error
	Name       string    // sessions pair up only with those of the same name

	// Final says that no session is expected after those that are open together with this one.
	Final bool

	// Process, if not nil, stands in for the program's own, and must be closed by its owner.
	Process *Process

	// Launcher, if not nil, wraps the launcher's client, as for a test.
	Launcher func(rte.Client) rte.Client

	// Sources, if not nil, replaces the process's environment as the source of
	// parameters. Params still come on top.
	Sources *mca.Sources

	// World, if not nil, makes this the given Rank of a job inside the process,
	// which reads no file and no environment unless Sources says so.
	World *inproc.World
	Rank  int

	// Carrier, if not nil, shares memory among the ranks of World in place of its heap.
	Carrier initshm.Carrier

	// Started, if not nil, is told of the Instance as soon as it can be inspected.
	Started func(*Instance)

	// Callers, if not nil, finds the call sites of a program in another language.
	Callers callsite.Foreign

	// Asleep, if not nil, reports whether no thread of a program in another language could make a call.
	Asleep func() bool

	// Hosts asks mpitest to pretend that rank i runs on Hosts[i].
	Hosts []int

	// Binding, if not nil, pretends where each rank is bound, for the NUMA subgroups.
	Binding func(rank int) hw.Binding
}

// sources returns where the parameters come from. The world is nil in a real process.
func (o Options) sources(world *inproc.World) mca.Sources {
	var sources mca.Sources
	switch {
	case o.Sources != nil:
		sources = *o.Sources
	case world != nil:
		sources.NoFiles = true
	default:
		sources.Environ = os.Environ()
	}
	sources.Program = slices.Concat(sources.Program, o.Params)
	return sources
}

// Instance is one rank's part in a running job. Its exported fields do not change after Start.
type Instance struct {
	*Config
	framework.Host // with no Log

	Router   *routing.Router
	PML      pml.Module
	PMLNames []string // the components that make up PML, outermost first
	Contexts *Contexts
	Logs     io.Writer
	Sites    callsite.Finder

	Failures    *ft.Watcher
	Collectives *collective.Runtime
	Windows     *onesided.Manager
	Files       *fileio.Manager
	Ports       Ports
	Names       Names
	Checker     *check.Checker // nil unless a check is on

	Recorder *profile.Recorder // nil unless somebody has asked for a profile or a trace
	Errors   metrics.Errors    // those that calls have returned
	Metrics  metrics.Source
	exporter *metrics.Exporter // nil unless somebody has asked for the metrics

	process *Process
	options Options
	job     identity
	modex   modex.Store // the launcher's, with this opening's keys
	carrier initshm.Carrier
	memory  *initshm.Memory
	opened  []frameworkEntry // those that must be closed

	addProcs func(job proc.Job, size int) (first int, err error)
	addNodes func(job *node.Topology)

	// The lock guards these.
	closed    bool
	sessions  []Session
	attached  map[string]uint64 // how many there have been, by name
	lost      []int
	abandoned ft.ContextSet

	otherReports bool // the start failed, and another rank is the one to say why

	Waits     *progress.Observer
	watch     watch
	stillness stillness
	search    deadlockSearch
	causes    causes
	psets     psets
	spawns    spawns
	ended     chan struct{}
	listeners sync.WaitGroup
}

func newInstance(p *Process, opts Options) *Instance {
	j := &Instance{process: p, options: opts, Logs: cmp.Or[io.Writer](opts.Logs, os.Stderr), ended: make(chan struct{})}
	j.Rank, j.attached = p.rank(), map[string]uint64{}
	j.Ports.instance, j.Names.instance = j, j
	return j
}
