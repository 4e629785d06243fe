package main

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/internal/shmem/memfd"
	"github.com/ompi-go/ompi-go/params/mca"
)

// trialRanks is the fewest ranks with which every component has work to do.
const trialRanks = 2

// maxRealRanks is the most ranks that share memory through the kernel. Each takes
// descriptors for its peers, of which one process has too few; more share the heap.
const maxRealRanks = 8

// rankSources passes config on to the ranks of a trial as a launcher does, so that
// they do not read a tune file again: it may be a pipe.
func rankSources(config *core.Config, environ []string) mca.Sources {
	return mca.Sources{Environ: slices.Concat(environ, config.Params.Export())}
}

// trial runs a job of n ranks inside this process, with this host's real shared
// memory and sockets, so that what it reports is what a job would find. It
// returns the first error.
func trial(n int, sources mca.Sources, logs io.Writer, rank func(core.Options) error) error {
	world := inproc.NewWorld(make([]int, n))

	var ranks sync.WaitGroup
	for i := range n {
		ranks.Go(func() {
			opts := core.Options{World: world, Rank: i, Sources: &sources, Logs: logs}
			if carrier := memfd.NewCarrier(); n <= maxRealRanks || carrier.Usable() != nil {
				opts.Carrier = carrier
			}
			if err := rank(opts); err != nil {
				world.Abort(err)
			}
		})
	}
	ranks.Wait()
	return world.Cause()
}

// survey finds out which components can run here. One that fails stops a job
// before the next is opened, so the trial is repeated without it.
// The error says why no job could start even then.
func (c *command) survey(config *core.Config) ([]registry.Status, error) {
	sources := rankSources(config, c.sources.Environ)
	refused := map[scope]registry.Status{}
	for {
		statuses, err := openAll(sources)
		if errors.Is(err, core.ErrNoTransport) { // Every component has been opened, and a job of one would run.
			c.warn(err.Error())
			err = nil
		}
		before := len(sources.Program)
		for i, s := range statuses {
			at := scope{s.Framework, s.Name}
			switch first, known := refused[at]; {
			case known:
				statuses[i] = first
			case s.Open || s.Excluded:
			case s.Reason != "":
				refused[at] = s
				sources.Program = append(sources.Program, mca.Setting{Name: s.Framework + "_" + s.Name + "_priority", Value: "-1"})
			case err != nil:
				statuses[i].Reason = "a job fails before it opens this"
			}
		}
		if err == nil || len(sources.Program) == before {
			slices.SortFunc(statuses, func(a, b registry.Status) int {
				return cmp.Or(cmp.Compare(a.Framework, b.Framework), cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.Name, b.Name))
			})
			return statuses, err
		}
	}
}

// openAll starts a trial, and returns what became of the components. One that
// any rank could not open counts as refused.
func openAll(sources mca.Sources) ([]registry.Status, error) {
	var byRank [trialRanks][]registry.Status
	err := trial(trialRanks, sources, io.Discard, func(opts core.Options) error {
		j, err := core.Start(opts)
		if err != nil {
			opts.World.Abort(err)
		}
		if j.Config != nil {
			byRank[opts.Rank] = j.Statuses()
		}
		_ = j.Fence()   // nobody leaves while another is still starting; an abort ends the wait
		_ = j.Abandon() // an orderly end needs a way between the ranks, which the lists may forbid
		return err
	})
	statuses := byRank[0]
	for _, others := range byRank[1:] {
		for i := range min(len(statuses), len(others)) {
			if statuses[i].Reason == "" && others[i].Reason != "" {
				statuses[i] = others[i]
			}
		}
	}
	return statuses, err
}
