package launch

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ompi-go/ompi-go/internal/launch/node"
	"github.com/ompi-go/ompi-go/internal/launch/place"
	"github.com/ompi-go/ompi-go/internal/rte/pmi"
)

// localhost is the one name that all names of the launcher's own host become.
const localhost = "localhost"

// reportDelay bounds how stale the launcher's view of a rank that fares well can be.
const reportDelay = 100 * time.Millisecond

// prepare does all that comes before the first rank starts: it builds, places and connects.
func (w *world) prepare(ctx context.Context) error {
	requests := make([]place.Request, len(w.job.Programs))
	for i, p := range w.job.Programs {
		requests[i] = p.Placement
		requests[i].Hosts = mergeLocal(p.Placement.Hosts)
		w.pool = append(w.pool, requests[i].Hosts...)
	}
	for i, p := range w.job.Programs {
		program, err := w.describe(ctx, p)
		if err != nil {
			return err
		}
		program.AppNum = *cmp.Or(p.appNum, &i)
		w.programs = append(w.programs, program)
	}
	if err := w.countSlots(ctx, requests); err != nil {
		return err
	}
	used := map[string]int{}
	if w.spawn != nil {
		used = w.spawn.used
	} else {
		w.pool = poolOf(requests)
	}
	var err error
	if w.layout, err = place.AssignBeside(used, requests); err != nil {
		return err
	}
	if w.job.StdinRank >= len(w.layout.Nodes) {
		return fmt.Errorf("--stdin names rank %d, but the job's last rank is %d", w.job.StdinRank, len(w.layout.Nodes)-1)
	}
	if err := w.connect(ctx, w.layout.Hosts); err != nil {
		return err
	}
	return w.writeSpecs()
}

// poolOf returns each host of the requests once.
func poolOf(requests []place.Request) (pool []place.Host) {
	seen := map[string]bool{}
	for _, r := range requests {
		for _, h := range r.Hosts {
			if !seen[h.Name] {
				pool, seen[h.Name] = append(pool, h), true
			}
		}
	}
	return pool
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

func mergeLocal(hosts []place.Host) []place.Host {
	hosts = slices.Clone(hosts)
	own := sync.OnceValue(ownNames)
	for i, h := range hosts {
		name := strings.ToLower(h.Name)
		if address, err := netip.ParseAddr(name); err == nil {
			name = address.String()
		}
		if name == localhost || slices.Contains(own(), name) {
			hosts[i].Name = localhost
		}
	}
	return place.Merge(hosts)
}

// ownNames lists this host's names and addresses. It asks no name server, which could stall a launch.
func ownNames() []string {
	full := strings.ToLower(displayName(localhost))
	short, _, _ := strings.Cut(full, ".")
	names := []string{full, short, "127.0.0.1", "::1"}
	addresses, _ := net.InterfaceAddrs() // Without them, ssh still reaches this host.
	for _, address := range addresses {
		if prefix, err := netip.ParsePrefix(address.String()); err == nil {
			names = append(names, prefix.Addr().String())
		}
	}
	return names
}

func displayName(host string) string {
	if host == localhost {
		if name, err := os.Hostname(); err == nil {
			return name
		}
	}
	return place.Machine(host)
}

// countSlots gives a slot for each CPU to the hosts that have no count, which means asking them.
func (w *world) countSlots(ctx context.Context, requests []place.Request) error {
	var uncounted []*place.Host
	var names []string
	for _, r := range requests {
		for i := range r.Hosts {
			if h := &r.Hosts[i]; h.Slots == 0 {
				uncounted, names = append(uncounted, h), append(names, h.Name)
			}
		}
	}
	if err := w.connect(ctx, names); err != nil {
		return err
	}
	for _, h := range uncounted {
		h.Slots = w.hosts[h.Name].cpus
	}
	return nil
}

// ships reports whether other hosts are sent what they need.
func (w *world) ships() bool { return w.job.Preload || w.builder.folder() != "" }

// connect reaches, all at once, those of the named hosts that are not yet reached.
// The first to fail calls the others off.
func (w *world) connect(ctx context.Context, names []string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	shell := sync.OnceValues(func() (*remoteShell, error) { return newRemoteShell(w.job, w.ships()) })
	var dials sync.WaitGroup
	for _, name := range names {
		if w.hosts[name] != nil {
			continue
		}
		h := &host{name: displayName(name)}
		w.hosts[name] = h
		emit := func(e node.Event) { w.receive(h, e) }
		if name == localhost {
			h.link, h.cpus = localLink{node.New(emit, directStdin())}, node.CPUs()
			continue
		}
		dials.Go(func() {
			sh, err := shell()
			if err == nil {
				h.link, h.cpus, err = sh.dial(ctx, name, emit)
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
		Universe: w.layout.Slots, OursOnly: w.job.Library.Named(),
	}
	if w.spawn != nil {
		job.Parent = w.spawn.port
	}
	programs, library := sync.OnceValues(w.remotePrograms), sync.OnceValues(w.remoteLibrary)
	for n, name := range w.layout.Hosts {
		spec := &node.Spec{
			Job: job, Programs: w.programs, Binding: w.job.Binding, Library: w.job.Library, OneHost: w.onOneHost(),
			OutputTimeout: w.job.Settings.OutputTimeout, ReportDelay: reportDelay,
		}
		if name == localhost {
			spec.Scratch = w.builder.folder()
		} else {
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
		specs[n].Ranks = append(specs[n].Ranks, node.Rank{Rank: rank, Program: w.layout.Programs[rank], Stdin: rank == w.job.StdinRank})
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
