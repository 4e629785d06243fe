package core

import (
	"io"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/coll"
	fileapi "github.com/ompi-go/ompi-go/framework/io"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/internal/base/collective"
	"github.com/ompi-go/ompi-go/internal/base/fileio"
	"github.com/ompi-go/ompi-go/internal/base/onesided"
	"github.com/ompi-go/ompi-go/internal/base/routing"
	"github.com/ompi-go/ompi-go/internal/ft"
	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/rte"
)

// frameworks lists them all, each after those that it builds on. They are
// registered, opened and started in this order, and closed in the reverse.
func (c *Config) frameworks() []frameworkEntry {
	return []frameworkEntry{
		entry(rte.Framework, &c.RTEs, steps{open: openRTEs, start: startRTEs}),
		entry(btl.Framework, &c.BTLs, steps{openBTLs, startBTLs, func(j *Instance) error { return j.Router.Close() }}),
		entry(pml.Framework, &c.PMLs, steps{open: openPMLs}),
		entry(coll.Framework, &c.Colls, steps{openColls, startColls, func(j *Instance) error { return j.Collectives.Close() }}),
		entry(osc.Framework, &c.OSCs, steps{open: openOSCs, close: func(j *Instance) error { return j.Windows.Close() }}),
		entry(fileapi.Framework, &c.IOs, steps{open: openIOs}),
	}
}

type frameworkEntry struct {
	name     string
	register func(factories []framework.Factory, c *Config, logs io.Writer) error
	stack    func() stack
	steps
}

// steps are a framework's part in the life of an instance, under its lock. Close follows
// even an open that has failed. Where start or close is nil, the stack's own serves.
type steps struct {
	open, start, close func(*Instance) error
}

// stack is a registry.Stack of any framework.
type stack interface {
	Statuses() []registry.Status
	Grow(procs int)
}

func entry[C framework.Component](f framework.Framework[C], home **registry.Stack[C], s steps) frameworkEntry {
	if s.start == nil {
		s.start = func(*Instance) error { return (*home).Start() }
	}
	if s.close == nil {
		s.close = func(*Instance) error { return (*home).Close() }
	}
	register := func(factories []framework.Factory, c *Config, logs io.Writer) (err error) {
		*home, err = registry.Register(f, factories, c.Params, logs)
		return err
	}
	return frameworkEntry{f.Name, register, func() stack { return *home }, s}
}

func openBTLs(j *Instance) (err error) {
	if j.Router, err = routing.Open(j.BTLs, j.Host, j.modex); err != nil {
		return err
	}
	if j.Launch.Recovery {
		j.Router.EnableRecovery()
	}
	j.Router.OnLost(j.memory.Lose)
	j.Failures = ft.New(ft.Host{
		Rank: j.Rank, Size: j.Size, Procs: j.Procs, Topology: j.Topology, Engine: j.Progress, Router: j.Router, Memory: j.memory,
		Recovery: j.Launch.Recovery,
	})
	return nil
}

func startBTLs(j *Instance) error {
	err := j.Router.Start()
	if err == nil {
		j.Failures.Start()
	}
	return err
}

func openPMLs(j *Instance) (err error) {
	j.PML, j.PMLNames, err = choosePML(j.PMLs, j.Host, j.Router.Router)
	return err
}

func openColls(j *Instance) (err error) {
	j.Collectives, err = collective.Open(j.Colls, j.Host, j.Router.Router, j.PML)
	return err
}

func startColls(j *Instance) error {
	if pretend := j.options.Binding; pretend != nil {
		return j.Collectives.Start(pretend(j.Rank))
	}
	return j.Collectives.Start(hw.Current())
}

func openOSCs(j *Instance) (err error) {
	j.Windows, err = onesided.Open(j.OSCs, j.Host, j.Router.Router, j.carrier.InHeap())
	return err
}

func openIOs(j *Instance) (err error) {
	j.Files, err = fileio.NewManager(j.IOs, j.Host, j.syncOnClose)
	return err
}
