// Package core takes one rank into its job and out again: it talks to the
// launcher, and opens, starts and closes the frameworks in their order.
package core

import (
	"io"
	"sync"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/internal/base/collective"
	"github.com/ompi-go/ompi-go/internal/base/onesided"
	"github.com/ompi-go/ompi-go/internal/base/routing"
	"github.com/ompi-go/ompi-go/internal/ft"
	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/metrics"
	"github.com/ompi-go/ompi-go/internal/rte"
	"github.com/ompi-go/ompi-go/internal/rte/control"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/internal/shmem/initshm"
	"github.com/ompi-go/ompi-go/params/mca"
)

// Options are what a program may say about its start.
type Options struct {
	Params     []mca.Setting
	Components []framework.Factory
	Logs       io.Writer // nil means standard error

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

	// Hosts asks mpitest to pretend that rank i runs on Hosts[i].
	Hosts []int

	// Binding, if not nil, pretends where each rank is bound, for the NUMA subgroups.
	Binding func(rank int) hw.Binding
}

// Instance is one rank's part in a running job. Its fields do not change after Start.
type Instance struct {
	*Config
	framework.Host // with no Log

	Router   *routing.Router
	PML      pml.Module
	PMLNames []string // the components that make up PML, outermost first
	Logs     io.Writer

	Failures    *ft.Watcher
	Collectives *collective.Runtime
	Windows     *onesided.Manager

	Errors   metrics.Errors // those that calls have returned
	Metrics  metrics.Source
	exporter *metrics.Exporter // nil unless somebody has asked for the metrics

	launcher rte.Client
	control  *control.Conn // nil unless the launcher is mpirun-go
	world    *inproc.World // nil in a real process
	carrier  initshm.Carrier
	memory   *initshm.Memory

	otherReports bool // the start failed, and another rank is the one to say why

	Waits     *progress.Observer
	watch     watch
	causes    causes
	ended     chan struct{}
	listeners sync.WaitGroup
}
