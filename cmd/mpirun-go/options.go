package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/internal/launch/place"
	"github.com/ompi-go/ompi-go/internal/launch/plm"
	"github.com/ompi-go/ompi-go/internal/metrics"
)

// An option is one flag. Any of its names may be written with one dash or two.
type option struct {
	names  string // separated by spaces; the first two are shown
	values string // what follows it, separated by spaces
	help   string // "" hides it
	apply  action
}

type action = func(c *commandLine, values []string) error

// A group is the options under one heading of the help text.
type group struct {
	title   string
	options []option
}

// groups declares every flag, in the order of the help text.
func groups() []group {
	return []group{
		{"Ranks and hosts", hostOptions()},
		{"Placement", placementOptions()},
		{"Programs and their environment", programOptions()},
		{"Input and output", streamOptions()},
		{"The job", jobOptions()},
	}
}

// options lists all flags.
func options() (all []option) {
	for _, g := range groups() {
		all = append(all, g.options...)
	}
	return append(all, ignoredOptions()...)
}

func hostOptions() []option {
	return []option{
		{"n np c", "N", "start N ranks (default: one on each slot)", setRanks},
		{"N npernode", "N", "start N ranks on each host", perHost(false)},
		{"ppn perhost", "N", "", perHost(true)},
		{"H host hosts", "A,B:N", "run on these hosts, with one slot or N", func(c *commandLine, v []string) error {
			hosts, err := place.ParseList(v[0])
			c.part.hosts = append(c.part.hosts, hosts...)
			return err
		}},
		{"f hostfile machinefile", "FILE", "run on the hosts in FILE: lines of HOST slots=N, or HOST:N", readHostfile},
		{"default-hostfile", "FILE", "", setText(func(s *plm.Settings, path string) { s.Hosts.DefaultFile = path })},
		{"nolocal skip-launch-node", "", "start no rank on this host", turnOn(func(c *commandLine) { c.placement.NoLocal = true })},
		{"nooversubscribe", "", "refuse more ranks than slots", turnOn(func(c *commandLine) { c.placement.Oversubscribe = place.Refused })},
		{"oversubscribe", "", "", turnOn(func(c *commandLine) { c.placement.Oversubscribe = place.Allowed })},
		{"prefix", "DIR", "other hosts have ompi-go under DIR: its bin and lib come first there", setPrefix},
		{"launcher bootstrap", "NAME", "", setLauncher},
		{"launcher-exec bootstrap-exec", "PROGRAM", "", parameter("plm_rsh_agent")},
		{"rmk", "NAME", "", setResourceManager},
		{"iface", "NAME", "", parameter("btl_tcp_if_include")},
	}
}

func placementOptions() []option {
	return []option{
		{"map-by", "POLICY", "slot (default), node, a PART or ppr:N:PART; then :PE=N, :SPAN and more", mapBy("%s")},
		{"rank-by", "ORDER", "number the ranks by slot, node, fill, span or a PART", direct(func(d *place.Directives, v string) { d.RankBy = v })},
		{"bind-to", "PART", "none, hwthread, core, l1cache, l2cache, l3cache, numa or package", bindTo("%s")},
		{"cpu-set cpu-list", "LIST", "use only these cores of each host, such as 0-3,8", direct(func(d *place.Directives, v string) { d.CPUSet = v })},
		{"rankfile rf", "FILE", "place each rank as FILE says: lines of rank N=HOST slot=LIST", direct(func(d *place.Directives, v string) { d.Rankfile = v })},
		{"use-hwthread-cpus", "", "count hardware threads, not cores, for PE=N and lists of CPUs", turnOn(func(c *commandLine) { c.placement.HWThreads = true })},
		{"report-bindings", "", "show each rank's CPUs", set(func(s *plm.Settings) { s.Display.Bindings = true })},
		{"display-map display-devel-map print-rank-map", "", "show where each rank runs", set(func(s *plm.Settings) { s.Display.Map = true })},
		{"display-allocation display-devel-allocation", "", "show the hosts and their slots", set(func(s *plm.Settings) { s.Display.Allocation = true })},
		{"display", "LIST", "", setChecked(func(s *plm.Settings, list string) error { return s.Display.Add(list) })},
		{"do-not-launch", "", "show where each rank would run, and start none", set(func(s *plm.Settings) { s.DryRun = true })},

		// Open MPI's older spellings.
		{"pernode", "", "", turnOn(func(c *commandLine) { c.part.placement.PerHost = 1 })},
		{"npersocket", "N", "", mapBy("ppr:%s:package")},
		{"ppr", "N:PART", "", mapBy("ppr:%s")},
		{"bynode", "", "", mapBy("node")},
		{"byslot", "", "", mapBy("slot")},
		{"bycore", "", "", mapBy("core")},
		{"bind-to-core", "", "", bindTo("core")},
		{"bind-to-socket", "", "", bindTo("package")},
		{"cpus-per-proc cpus-per-rank", "N", "", func(c *commandLine, v []string) (err error) {
			c.part.placement.Width, err = place.ParseCount(v[0])
			return err
		}},
	}
}

func programOptions() []option {
	return []option{
		{"x", "NAME[=VALUE]", "set a variable in the ranks, or pass it on to other hosts; NAME* passes many", exportVariable},
		{"genvall envall", "", "pass all variables on to other hosts", set(func(s *plm.Settings) { s.ForwardEnv = true })},
		{"wdir wd", "DIR", "start the ranks in DIR", func(c *commandLine, v []string) error {
			c.part.dir = v[0]
			return nil
		}},
		{"path", "DIRS", "", func(c *commandLine, v []string) error {
			c.part.path = v[0]
			return nil
		}},
		{"app configfile", "FILE", "read the programs and their options from FILE, one on each line", readAppFile},
		{"mca gmca omca prtemca pmixmca", "NAME VALUE", "set a parameter; ompi-info-go --all lists them", func(c *commandLine, v []string) error {
			return parameter(v[0])(c, v[1:])
		}},
		{"tune am", "FILE", "read parameters from FILE, or from a built-in profile such as debug", func(c *commandLine, v []string) error {
			c.sources.TuneFiles = append(c.sources.TuneFiles, v[0])
			return nil
		}},
		{"abi", "NAME", "the MPI that a script or an interpreter loads: mpich, openmpi or standard; none leaves ours out", setABI},
		{"s preload-binary", "", "ship the program and mpirun-go itself to the other hosts", turnOn(func(c *commandLine) { c.job.Preload = true })},

		// Open MPI 5's and Hydra's ways to write -x.
		{"set-env", "NAME=VALUE", "", exportVariable},
		{"genv", variableValues, "", func(c *commandLine, v []string) error { return addVariable(&c.sharedEnv, v[0], v[1]) }},
		{"env", variableValues, "", func(c *commandLine, v []string) error { return addVariable(&c.part.env, v[0], v[1]) }},
		{"genvlist", "NAMES", "", func(c *commandLine, v []string) error { return c.passVariables(&c.sharedEnv, v[0]) }},
		{"envlist", "NAMES", "", func(c *commandLine, v []string) error { return c.passVariables(&c.part.env, v[0]) }},
		{"genvnone envnone", "", "", turnOn(func(c *commandLine) { c.job.KeepEnv = true })},
	}
}

func streamOptions() []option {
	return []option{
		{"stdin", "RANK", "give standard input to RANK (default 0), to all or to none", setStdin},
		{"l tag-output prepend-rank", "", "start each line of output with its rank", set(func(s *plm.Settings) { s.Output.Tag = true })},
		{"timestamp-output", "", "start each line of output with the time", set(func(s *plm.Settings) { s.Output.Timestamp = true })},
		{"merge-stderr-to-stdout", "", "send the ranks' standard error to standard output", set(func(s *plm.Settings) { s.Output.Merge = true })},
		{"output-filename", "STEM", "copy each rank's output to STEM.1.RANK.out and .err", output("file=")},
		{"output-directory", "DIR", "copy it to DIR/1/rank.RANK/stdout and stderr", output("dir=")},
		{"output", "LIST", "", setChecked(setOutput)},
		{"prepend-pattern", "PATTERN", "", setPattern(func(o *plm.Output) *plm.Pattern { return &o.Prefix }, false)},
		{"outfile-pattern", "PATTERN", "", setPattern(func(o *plm.Output) *plm.Pattern { return &o.Files[0] }, true)},
		{"errfile-pattern", "PATTERN", "", setPattern(func(o *plm.Output) *plm.Pattern { return &o.Files[1] }, true)},
	}
}

func jobOptions() []option {
	return []option{
		{"timeout", "SECONDS", "end the job after this long; 90s and 2h work too", func(c *commandLine, v []string) (err error) {
			c.job.Timeout, err = parseTimeout(v[0])
			return err
		}},
		{"check", "", "end the job at the first mistake in its use of MPI, and name the lines", func(c *commandLine, _ []string) error {
			return parameter("mpi_check")(c, []string{"true"})
		}},
		{"report-state-on-timeout", "", "", turnOn(func(c *commandLine) { c.job.ReportState = true })},
		{"get-stack-traces", "", "at that time, have each rank print its goroutines' stacks", turnOn(func(c *commandLine) { c.job.StackTraces = true })},
		{"enable-recovery disable-auto-cleanup", "", "keep the other ranks running when one dies", recovery("true")},
		{"disable-recovery", "", "", recovery("false")},
		{"with-ft", "ulfm", "", withFaultTolerance},
		{"runtime-options rtos", "LIST", "", setRuntimeOptions},
		{"usize", "N", "", func(c *commandLine, v []string) (err error) {
			if !strings.EqualFold(v[0], "system") && !strings.EqualFold(v[0], "infinite") {
				c.job.Universe, err = place.ParseCount(v[0])
			}
			return err
		}},
		{"profile", "", "end with a table of where the time went, and which ranks were late", func(c *commandLine, _ []string) error {
			return parameter("mpi_profile")(c, []string{"true"})
		}},
		{"trace", "FILE", "write a timeline of all ranks, for Perfetto, or as a picture if FILE ends in .svg", setTrace},
		{"metrics-listen", "ADDR", "serve the job's Prometheus metrics at PORT (on loopback) or HOST:PORT", func(c *commandLine, v []string) (err error) {
			c.job.Metrics, err = metrics.ParseAddress(v[0])
			return err
		}},
		{"report-pid", "FILE", "write mpirun-go's process id to FILE, or to - (stdout) or + (stderr)", func(c *commandLine, v []string) error {
			c.pidFile = v[0]
			return nil
		}},
		{"v verbose show-progress debug-daemons", "", "say how each host is reached", turnOn(func(c *commandLine) { c.job.Verbose = true })},
		{"q quiet", "", "leave out the warnings at the start", set(func(s *plm.Settings) { s.Quiet = true })},
		{"V version", "", "print the version", turnOn(func(c *commandLine) { c.version = true })},
		{"h help", "", "print this text", turnOn(func(c *commandLine) { c.help = true })},
	}
}

func usage() string {
	var b strings.Builder
	b.WriteString(`Usage: mpirun-go [OPTION]... PROGRAM [ARG]... [: [OPTION]... PROGRAM [ARG]...]...

Start the ranks of an MPI job. PROGRAM is an executable, or a Go package to build first.
In a job of Slurm, PBS, LSF or Grid Engine, they run on the hosts of its allocation.
`)
	for _, g := range groups() {
		fmt.Fprintf(&b, "\n%s:\n", g.title)
		for _, o := range slices.DeleteFunc(g.options, func(o option) bool { return o.help == "" }) {
			names := strings.Fields(o.names)
			names = names[:min(2, len(names))]
			if len(names[0]) > 1 {
				names = names[:1]
			}
			for i, name := range names {
				names[i] = dashed(name)
			}
			fmt.Fprintf(&b, "  %-25s %s\n", strings.Join(names, ", ")+" "+o.values, o.help)
		}
	}
	b.WriteString(`
Most other options of Open MPI's mpirun and of Hydra's mpiexec work too.

Examples:
  mpirun-go -n 4 ./examples/heat
  mpirun-go --host a:8,b:8 --preload-binary ./solver input.dat
  mpirun-go --map-by ppr:1:package:PE=8 --report-bindings ./solver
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
