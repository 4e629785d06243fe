package launch

import (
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
func (s *supervisor) prepare(ctx context.Context) error {
	if err := s.listenForScrapes(); err != nil {
		return err
	}
	requests := make([]place.Request, len(s.job.Programs))
	for i, p := range s.job.Programs {
		requests[i] = p.Placement
		requests[i].Hosts = mergeLocal(p.Placement.Hosts)
		s.builder.static = s.builder.static || slices.ContainsFunc(requests[i].Hosts, func(h place.Host) bool { return h.Name != localhost })
	}
	for _, p := range s.job.Programs {
		program, err := s.describe(ctx, p)
		if err != nil {
			return err
		}
		s.programs = append(s.programs, program)
	}
	if err := s.countSlots(ctx, requests); err != nil {
		return err
	}
	var err error
	if s.layout, err = place.Assign(requests); err != nil {
		return err
	}
	if s.job.StdinRank >= len(s.layout.Nodes) {
		return fmt.Errorf("--stdin names rank %d, but the job's last rank is %d", s.job.StdinRank, len(s.layout.Nodes)-1)
	}
	if err := s.connect(ctx, s.layout.Hosts); err != nil {
		return err
	}
	return s.writeSpecs()
}

// describe turns a program of the command line into one that a host can start.
func (s *supervisor) describe(ctx context.Context, p Program) (node.Program, error) {
	program := node.Program{Path: p.Args[0], Args: p.Args, Env: p.Env, DirHint: p.Dir == ""}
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
	program.Path, err = s.builder.build(ctx, p.Args[0])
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
func (s *supervisor) countSlots(ctx context.Context, requests []place.Request) error {
	var uncounted []*place.Host
	var names []string
	for _, r := range requests {
		for i := range r.Hosts {
			if h := &r.Hosts[i]; h.Slots == 0 {
				uncounted, names = append(uncounted, h), append(names, h.Name)
			}
		}
	}
	if err := s.connect(ctx, names); err != nil {
		return err
	}
	for _, h := range uncounted {
		h.Slots = s.hosts[h.Name].cpus
	}
	return nil
}

// ships reports whether other hosts are sent what they need.
func (s *supervisor) ships() bool { return s.job.Preload || s.builder.dir != "" }

// connect reaches, all at once, those of the named hosts that are not yet reached.
// The first to fail calls the others off.
func (s *supervisor) connect(ctx context.Context, names []string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	shell := sync.OnceValues(func() (*remoteShell, error) { return newRemoteShell(s.job.Settings, s.ships()) })
	var dials sync.WaitGroup
	for _, name := range names {
		if s.hosts[name] != nil {
			continue
		}
		h := &host{name: displayName(name)}
		s.hosts[name] = h
		emit := func(e node.Event) { s.receive(h, e) }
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
func (s *supervisor) writeSpecs() error {
	specs := make([]*node.Spec, len(s.layout.Hosts))
	job := pmi.Job{
		Name: "ompi-go-" + rand.Text(), Size: len(s.layout.Nodes), Mapping: pmi.FormatMapping(s.layout.Nodes),
		Universe: s.layout.Slots, OursOnly: s.job.Library != nil,
	}
	programs, library := sync.OnceValues(s.remotePrograms), sync.OnceValues(s.remoteLibrary)
	for n, name := range s.layout.Hosts {
		spec := &node.Spec{
			Job: job, Programs: s.programs, Binding: s.job.Binding, Library: s.job.Library,
			OutputTimeout: s.job.Settings.OutputTimeout, ReportDelay: reportDelay,
		}
		if name == localhost {
			spec.Scratch = s.builder.dir
		} else {
			var err error
			if spec.Programs, err = programs(); err != nil {
				return err
			}
			if spec.Library, err = library(); err != nil {
				return err
			}
		}
		specs[n], s.hosts[name].spec, s.hosts[name].index = spec, spec, n
	}
	for rank, n := range s.layout.Nodes {
		specs[n].Ranks = append(specs[n].Ranks, node.Rank{Rank: rank, Program: s.layout.Programs[rank], Stdin: rank == s.job.StdinRank})
	}
	return nil
}

// remotePrograms adds the executables that other hosts need: all of them if the user asked, and
// otherwise those just built, which exist nowhere else.
func (s *supervisor) remotePrograms() ([]node.Program, error) {
	programs := slices.Clone(s.programs)
	for i, p := range programs {
		if !s.job.Preload && !s.builder.made(p.Path) {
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
