package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/launch"
	"github.com/ompi-go/ompi-go/internal/launch/place"
	"github.com/ompi-go/ompi-go/params/mca"
)

// A commandLine is the arguments as written. The flag package cannot read them: --mca takes two
// values, and each program of "A : B" has options of its own.
type commandLine struct {
	job           launch.Job // without its programs
	sources       mca.Sources
	sharedEnv     []string
	bindingGiven  bool
	abi           string // the binary interface that the user has named
	help, version bool
	warnings      []string

	parts []part
	part  part // the one being read
}

// A part is one program and its options.
type part struct {
	args            []string
	ranks, perNode  int
	hosts, hostfile []place.Host
	policy          *place.Policy
	env             []string
	dir             string
}

func parse(args []string) (*commandLine, error) {
	c := &commandLine{}
	known := options()
	for {
		var err error
		for len(args) > 0 && strings.HasPrefix(args[0], "-") && args[0] != "--" {
			option := args
			if args, err = c.readOption(known, args); err != nil || c.help || c.version {
				return c, err
			}
			if len(args) == 0 && len(option) > 1 { // a value left out makes the option swallow the program
				return nil, fmt.Errorf("no program to run after the option %q: try mpirun-go -n 4 PROGRAM, or mpirun-go --help",
					strings.Join(option, " "))
			}
		}
		if len(args) > 0 && args[0] == "--" {
			args = args[1:]
		}
		end := slices.Index(args, ":")
		if end < 0 {
			end = len(args)
		}
		if end == 0 || args[0] == "" {
			return nil, errors.New("no program to run: try mpirun-go -n 4 PROGRAM, or mpirun-go --help")
		}
		c.part.args = args[:end]
		c.parts, c.part = append(c.parts, c.part), part{}
		if end == len(args) {
			return c, nil
		}
		args = args[end+1:]
	}
}

// readOption applies the option that args starts with, and returns the arguments after it.
func (c *commandLine) readOption(known []option, args []string) ([]string, error) {
	written, attached, hasAttached := strings.Cut(args[0], "=")
	name := strings.TrimPrefix(written[1:], "-")
	at := slices.IndexFunc(known, func(o option) bool { return slices.Contains(strings.Fields(o.names), name) })
	if at < 0 {
		return nil, fmt.Errorf("unknown option %s: mpirun-go --help lists the options", written)
	}
	o, rest := known[at], args[1:]
	count := len(strings.Fields(o.values))
	if hasAttached {
		if count == 0 {
			return nil, fmt.Errorf("%s takes no value", written)
		}
		rest = append([]string{attached}, rest...)
	}
	if len(rest) < count {
		return nil, fmt.Errorf("%s needs %s after it", written, o.values)
	}
	if err := o.apply(c, rest[:count]); err != nil {
		return nil, fmt.Errorf("%s: %w", written, err)
	}
	return rest[count:], nil
}

// resolve makes a job of the command line. The first program's hosts and placement are the
// defaults of the others.
func (c *commandLine) resolve() (launch.Job, error) {
	job, first := c.job, c.parts[0]
	for _, p := range c.parts {
		if p.hosts == nil && p.hostfile == nil {
			p.hosts = first.hosts
		}
		if p.hostfile == nil {
			p.hostfile = first.hostfile
		}
		if p.policy == nil && p.perNode == 0 {
			p.policy, p.perNode = first.policy, first.perNode
		}
		request, err := p.request()
		if err != nil {
			return job, err
		}
		job.Programs = append(job.Programs, launch.Program{
			Args: p.args, Env: slices.Concat(c.sharedEnv, p.env), Dir: p.dir, Placement: request,
		})
	}
	if text := os.Getenv("MPIEXEC_TIMEOUT"); text != "" && job.Timeout == 0 {
		var err error
		if job.Timeout, err = parseTimeout(text); err != nil {
			return job, fmt.Errorf("MPIEXEC_TIMEOUT is %q: %w", text, err)
		}
	}
	err := c.bind(&job)
	return job, err
}

func (p part) request() (r place.Request, err error) {
	r.Ranks, r.Policy = p.ranks, *cmp.Or(p.policy, &place.Policy{})
	if p.perNode != 0 && r.Policy.PerNode != 0 && p.perNode != r.Policy.PerNode {
		return r, fmt.Errorf("-N %d and --map-by ppr:%d:node disagree", p.perNode, r.Policy.PerNode)
	}
	r.Policy.PerNode = cmp.Or(p.perNode, r.Policy.PerNode)
	r.Hosts, err = place.Choose(p.hosts, p.hostfile)
	return r, err
}

// bind completes the binding from --map-by, whose PE=N, numa and package mean nothing to a free rank.
func (c *commandLine) bind(job *launch.Job) error {
	policy := job.Programs[0].Placement.Policy
	for _, p := range job.Programs[1:] {
		if other := p.Placement.Policy; other.Width != policy.Width || other.Across != policy.Across {
			return errors.New("--map-by: PE=N, numa and package must be the same for all programs")
		}
	}
	b := &job.Binding
	b.Width, b.Across = policy.Width, policy.Across
	switch {
	case c.bindingGiven:
	case b.Width > 0:
		b.To = hw.Core
	default:
		b.To = b.Across
	}
	if b.To == hw.NUMA || b.To == hw.Package {
		b.Width = 0 // PE counts CPUs, and the whole part has enough.
	}
	return nil
}
