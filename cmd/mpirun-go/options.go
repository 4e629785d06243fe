package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/ompi-go/ompi-go/internal/launch"
	"github.com/ompi-go/ompi-go/internal/launch/place"
	"github.com/ompi-go/ompi-go/internal/metrics"
	"github.com/ompi-go/ompi-go/params/mca"
)

// An option is one flag. Any of its names may be written with one dash or two.
type option struct {
	names  string // separated by spaces; the first two are shown
	values string // what follows it, separated by spaces
	help   string // "" hides it
	apply  func(c *commandLine, values []string) error
}

// options lists the flags in the order of the help text.
func options() []option {
	return []option{
		{"n np c", "N", "start N ranks (default: one on each slot)", func(c *commandLine, v []string) (err error) {
			c.part.ranks, err = place.ParseCount(v[0])
			return err
		}},
		{"H host hosts", "A,B:N", "run on these hosts, with one slot or N", func(c *commandLine, v []string) error {
			hosts, err := place.ParseList(v[0])
			c.part.hosts = append(c.part.hosts, hosts...)
			return err
		}},
		{"f hostfile machinefile", "FILE", "run on the hosts in FILE: lines of HOST slots=N, or HOST:N", func(c *commandLine, v []string) (err error) {
			c.part.hostfile, err = place.ReadFile(v[0])
			return err
		}},
		{"N npernode ppn", "N", "start N ranks on each host", func(c *commandLine, v []string) (err error) {
			c.part.perNode, err = place.ParseCount(v[0])
			return err
		}},
		{"map-by", "POLICY", "slot (default), node, numa, package or ppr:N:node; then :PE=N, :NOOVERSUBSCRIBE", setPolicy},
		{"bind-to", "PART", "none (default), hwthread, core, numa or package", func(c *commandLine, v []string) (err error) {
			c.job.Binding.To, err = place.ParseBinding(v[0])
			c.bindingGiven = true
			return err
		}},
		{"x", "NAME[=VALUE]", "set a variable in the ranks, or pass it on to other hosts; NAME* passes many", exportVariable},
		{"wdir wd", "DIR", "start the ranks in DIR", func(c *commandLine, v []string) error {
			c.part.dir = v[0]
			return nil
		}},
		{"mca gmca prtemca", "NAME VALUE", "set a parameter; ompi-info-go --all lists them", func(c *commandLine, v []string) error {
			c.sources.CommandLine = append(c.sources.CommandLine, mca.Setting{Name: v[0], Value: v[1]})
			return nil
		}},
		{"tune", "FILE", "read parameters from FILE, or from a built-in profile such as debug", func(c *commandLine, v []string) error {
			c.sources.TuneFiles = append(c.sources.TuneFiles, v[0])
			return nil
		}},
		{"abi", "NAME", "the MPI that a script or an interpreter loads: mpich, openmpi or standard; none leaves ours out", setABI},
		{"s preload-binary", "", "ship the program and mpirun-go itself to the other hosts", turnOn(func(c *commandLine) { c.job.Preload = true })},
		{"l tag-output prepend-rank", "", "start each line of output with its rank", turnOn(func(c *commandLine) { c.job.TagOutput = true })},
		{"stdin", "RANK", "give standard input to RANK (default 0), or to none", setStdin},
		{"timeout", "SECONDS", "end the job after this long; 90s and 2h work too", func(c *commandLine, v []string) (err error) {
			c.job.Timeout, err = parseTimeout(v[0])
			return err
		}},
		{"enable-recovery", "", "keep the other ranks running when one dies", turnOn(func(c *commandLine) {
			c.sources.CommandLine = append(c.sources.CommandLine, mca.Setting{Name: "mpi_ft_enable", Value: "true"})
		})},
		{"metrics-listen", "ADDR", "serve the job's Prometheus metrics at PORT (on loopback) or HOST:PORT", func(c *commandLine, v []string) (err error) {
			c.job.Metrics, err = metrics.ParseAddress(v[0])
			return err
		}},
		{"V version", "", "print the version", turnOn(func(c *commandLine) { c.version = true })},
		{"h help", "", "print this text", turnOn(func(c *commandLine) { c.help = true })},

		// Open MPI needs these to do what mpirun-go does anyway.
		{"oversubscribe allow-run-as-root use-hwthread-cpus", "", "", turnOn(func(*commandLine) {})},
		// Hydra's ways to write -x.
		{"genv", "NAME VALUE", "", func(c *commandLine, v []string) error { return addVariable(&c.sharedEnv, v[0], v[1]) }},
		{"env", "NAME VALUE", "", func(c *commandLine, v []string) error { return addVariable(&c.part.env, v[0], v[1]) }},
	}
}

func turnOn(set func(*commandLine)) func(*commandLine, []string) error {
	return func(c *commandLine, _ []string) error {
		set(c)
		return nil
	}
}

func setPolicy(c *commandLine, v []string) error {
	policy, err := place.ParsePolicy(v[0])
	c.part.policy = &policy
	return err
}

func exportVariable(c *commandLine, v []string) error {
	env := &c.part.env
	if len(c.parts) == 0 {
		env = &c.sharedEnv
	}
	name, value, ok := strings.Cut(v[0], "=")
	if prefix, many := strings.CutSuffix(name, "*"); many && !ok {
		for _, entry := range os.Environ() {
			if strings.HasPrefix(entry, prefix) {
				*env = append(*env, entry)
			}
		}
		return nil
	}
	if !ok {
		if value, ok = os.LookupEnv(name); !ok {
			c.warnings = append(c.warnings, fmt.Sprintf("-x %s: the variable is not set, so it is not passed on", name))
			return nil
		}
	}
	return addVariable(env, name, value)
}

func addVariable(env *[]string, name, value string) error {
	if name == "" || strings.Contains(name, "=") {
		return fmt.Errorf("%q is not the name of a variable", name)
	}
	*env = append(*env, name+"="+value)
	return nil
}

func setStdin(c *commandLine, v []string) error {
	if v[0] == "none" {
		c.job.StdinRank = launch.NoRank
		return nil
	}
	rank, err := strconv.ParseUint(v[0], 10, 31)
	if err != nil {
		return fmt.Errorf("%q is neither a rank nor none", v[0])
	}
	c.job.StdinRank = int(rank)
	return nil
}

func parseTimeout(text string) (time.Duration, error) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	timeout, err := time.ParseDuration(text)
	if err != nil || timeout < 0 {
		return 0, errors.New("want seconds, or a time such as 90s or 2h")
	}
	return timeout, nil
}

func usage() string {
	var b strings.Builder
	b.WriteString(`Usage: mpirun-go [OPTION]... PROGRAM [ARG]... [: [OPTION]... PROGRAM [ARG]...]...

Start the ranks of an MPI job. PROGRAM is an executable, or a Go package to build first.

`)
	for _, o := range options() {
		if o.help == "" {
			continue
		}
		names := strings.Fields(o.names)
		names = names[:min(2, len(names))]
		if len(names[0]) > 1 {
			names = names[:1]
		}
		for i, name := range names {
			names[i] = dashed(name)
		}
		fmt.Fprintf(&b, "  %-24s %s\n", strings.Join(names, ", ")+" "+o.values, o.help)
	}
	b.WriteString(`
Examples:
  mpirun-go -n 4 ./examples/heat
  mpirun-go --host a:8,b:8 --preload-binary ./solver input.dat
  mpirun-go -n 1 ./master : -n 7 ./worker
`)
	return b.String()
}

func dashed(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}
