package launch

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/launch/node"
	"github.com/ompi-go/ompi-go/internal/launch/place"
	"github.com/ompi-go/ompi-go/internal/rte/pmi"
)

const localhost = place.Localhost

// reportDelay bounds how stale the launcher's view of a rank that fares well can be.
const reportDelay = 100 * time.Millisecond

// prepare does all that comes before the first rank starts: it builds, places and connects.
func (w *world) prepare(ctx context.Context) error {
	for _, p := range w.job.Programs {
		w.pool = append(w.pool, p.Placement.Hosts...)
	}
	if w.job.dry() {
		return w.place(ctx)
	}
	for i, p := range w.job.Programs {
		program, err := w.describe(ctx, p)
		if err != nil {
			return err
		}
		program.AppNum = *cmp.Or(p.appNum, &i)
		w.programs = append(w.programs, program)
	}
	if err := w.place(ctx); err != nil {
		return err
	}
	if w.job.StdinRank >= w.size() {
		return fmt.Errorf("--stdin names rank %d, but the job's last rank is %d", w.job.StdinRank, w.size()-1)
	}
	if err := w.connect(ctx, w.layout.Hosts); err != nil {
		return err
	}
	if w.spawn == nil {
		w.pool = w.layout.Pool
		if err := w.printer.createFiles(w.rankHosts()); err != nil {
			return err
		}
	}
	return w.writeSpecs()
}

// place lays the ranks out, which may mean asking hosts for their hardware.
func (w *world) place(ctx context.Context) (err error) {
	site := place.Site{Survey: func(names []string) (all []place.Hardware, err error) {
		if w.job.Settings.Hosts.Simulated == nil {
			if err := w.connect(ctx, names); err != nil {
				return nil, err
			}
		}
		for _, name := range names {
			all = append(all, w.hardware(name))
		}
		return all, nil
	}}
	if w.spawn != nil {
		site.Running = w.spawn.running
	}
	var requests []place.Request
	for _, p := range w.job.Programs {
		requests = append(requests, p.Placement)
	}
	if w.layout, err = place.Assign(site, requests); err != nil {
		return err
	}
	w.narrate("placed %d ranks; hosts in use: %d of %d", w.size(), len(w.layout.Hosts), len(w.layout.Pool))
	return w.display(ctx)
}

// hardware is for a host that has been reached.
func (w *world) hardware(name string) place.Hardware {
	if t := w.job.Settings.Hosts.Simulated; t != nil {
		return place.Hardware{CPUs: len(t.CPUs), Topology: func() hw.Topology { return *t }}
	}
	return w.hosts[name].hardware
}

// rankHosts returns the name of each rank's host.
func (w *world) rankHosts() []string {
	hosts, names := make([]string, len(w.layout.Hosts)), make([]string, w.size())
	for n, name := range w.layout.Hosts {
		hosts[n] = w.hosts[name].name
	}
	for rank, n := range w.layout.Nodes {
		names[rank] = hosts[n]
	}
	return names
}

func (w *world) onOneHost() bool {
	return !slices.ContainsFunc(w.pool, func(h place.Host) bool { return h.Name != localhost })
}

// describe turns a program of the command line into one that a host can start.
func (w *world) describe(ctx context.Context, p Program) (node.Program, error) {
	program := node.Program{Path: p.Args[0], Args: p.Args, Env: p.Env, DirHint: p.Dir == "" || p.dirHint}
	here, err := os.Getwd()
	if err != nil {
		return program, fmt.Errorf("there is no working folder: %w", err)
	}
	if program.Dir = p.Dir; !filepath.IsAbs(p.Dir) {
		program.Dir = filepath.Join(here, p.Dir)
	}
	path, err := node.Find(program.Path, program.Dir, os.Getenv("PATH"))
	if err != nil {
		// The shell completed the path from here, so it may be meant from here though --wdir is elsewhere.
		if path, err = node.Find(program.Path, here, ""); err == nil {
			program.Path = path
		}
	}
	// Some file systems call every file executable, Go sources too.
	if err == nil && !strings.HasSuffix(path, ".go") || !isGoPackage(p.Args[0]) {
		return program, nil
	}
	program.Path, err = w.builder.build(ctx, p.Args[0], !w.onOneHost())
	program.Args = append([]string{program.Path}, p.Args[1:]...)
	return program, err
}

// ships reports whether other hosts are sent what they need.
func (w *world) ships() bool { return w.job.Preload || w.builder.folder() != "" }

// connect reaches, all at once, those of the named hosts that are not yet reached.
// The first to fail calls the others off.
func (w *world) connect(ctx context.Context, names []string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	shell := sync.OnceValues(func() (*remoteShell, error) { return newRemoteShell(w.job, w.ships()) })
	known := map[string]place.Host{}
	for _, h := range w.pool {
		known[h.Name] = h
	}
	var dials sync.WaitGroup
	for _, name := range names {
		if w.hosts[name] != nil {
			continue
		}
		h := &host{name: place.DisplayName(name)}
		w.hosts[name] = h
		emit := func(e node.Event) { w.receive(h, e) }
		if name == localhost {
			h.link = localLink{node.New(emit, w.directStdin())}
			h.hardware = place.Hardware{CPUs: node.CPUs(), Topology: sync.OnceValue(hw.Current().Topology)}
			continue
		}
		dials.Go(func() {
			r, err := w.job.routeTo(known[name])
			var sh *remoteShell
			if err == nil {
				w.narrate("reaching %s with %s", h.name, strings.Join(r.command, " "))
				sh, err = shell()
			}
			if h.env = r.rankEnv; err == nil {
				h.link, h.hardware, err = sh.dial(ctx, name, r, emit)
			}
			if err != nil {
				cancel(err)
			}
		})
	}
	dials.Wait()
	return context.Cause(ctx)
}

// writeSpecs gives each host that has ranks its part of the job.
func (w *world) writeSpecs() error {
	specs := make([]*node.Spec, len(w.layout.Hosts))
	job := pmi.Job{
		Name: "ompi-go-" + rand.Text(), Size: len(w.layout.Nodes), Mapping: pmi.FormatMapping(w.layout.Nodes),
		Universe: cmp.Or(w.job.Universe, w.layout.Slots), OursOnly: w.job.Library.Named(),
	}
	if w.spawn != nil {
		running := job.Size
		for _, affinities := range w.spawn.running {
			running += len(affinities)
		}
		job.Parent, job.Universe = w.spawn.port, cmp.Or(w.job.Universe, max(w.layout.Slots, running))
	}
	programs, library := sync.OnceValues(w.remotePrograms), sync.OnceValues(w.remoteLibrary)
	for n, name := range w.layout.Hosts {
		spec := &node.Spec{
			Job: job, Programs: w.programs, Library: w.job.Library, OneHost: w.onOneHost(),
			OutputTimeout: w.job.Settings.OutputTimeout, ReportDelay: reportDelay,
		}
		if name == localhost {
			spec.Scratch = w.builder.folder()
		} else {
			spec.Env, spec.Prefix = w.hosts[name].env, w.job.Prefix
			var err error
			if spec.Programs, err = programs(); err != nil {
				return err
			}
			if spec.Library, err = library(); err != nil {
				return err
			}
		}
		specs[n], w.hosts[name].spec, w.hosts[name].index = spec, spec, n
	}
	for rank, n := range w.layout.Nodes {
		specs[n].Ranks = append(specs[n].Ranks, node.Rank{
			Rank: rank, Program: w.layout.Programs[rank], CPUs: w.layout.Affinities[rank].Bound, Stdin: w.job.readsStdin(rank),
		})
	}
	return nil
}

// remotePrograms adds the executables that other hosts need: all of them if the user asked, and
// otherwise those just built, which exist nowhere else.
func (w *world) remotePrograms() ([]node.Program, error) {
	programs := slices.Clone(w.programs)
	for i, p := range programs {
		if !w.job.Preload && !w.builder.made(p.Path) {
			continue
		}
		path, err := node.Find(p.Path, p.Dir, os.Getenv("PATH"))
		if err == nil {
			programs[i].Image, err = os.ReadFile(path)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot ship the program: %w", err)
		}
	}
	return programs, nil
}
