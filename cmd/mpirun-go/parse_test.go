package main

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/launch"
	"github.com/ompi-go/ompi-go/internal/launch/place"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

func jobOf(line string) (launch.Job, error) {
	c, err := parse(strings.Fields(line))
	if err != nil {
		return launch.Job{}, err
	}
	return c.resolve([]string{"OMPI_MCA_mca_base_param_files=none", "OMPI_MCA_orte_default_hostfile=none"})
}

func TestCommandLine(t *testing.T) {
	job, err := jobOf("--allow-run-as-root -H a:2,b -N 2 --map-by node:PE=2 -x A=1 -env B 2 --timeout=1.5 -tag-output " +
		"first -n 9 : --np=3 --host c -genv C=3 --bind-to core -wdir /d -- -second")
	if err != nil || job.Timeout != 1500*time.Millisecond || !job.Settings.Output.Tag {
		t.Fatalf("got %+v, %v", job, err)
	}
	for i, p := range job.Programs {
		job.Programs[i].Env = slices.DeleteFunc(p.Env, func(entry string) bool { return strings.HasPrefix(entry, "OMPI_") })
	}
	policy := place.Policy{ByNode: true, PerHost: 2, Width: 2, Binding: place.Binding{Given: true, To: hw.Core}}
	want := []launch.Program{
		{
			Args: []string{"first", "-n", "9"}, Env: []string{"A=1", "C=3", "B=2"},
			Placement: place.Request{Hosts: []place.Host{{Name: "a", Slots: 2}, {Name: "b", Slots: 1}}, Policy: policy},
		},
		{
			Args: []string{"-second"}, Env: []string{"A=1", "C=3"}, Dir: "/d",
			Placement: place.Request{Ranks: 3, Hosts: []place.Host{{Name: "c", Slots: 1}}, Policy: policy},
		},
	}
	if !reflect.DeepEqual(job.Programs, want) {
		t.Errorf("got  %+v\nwant %+v", job.Programs, want)
	}
}

func TestBadCommandLines(t *testing.T) {
	for line, want := range map[string]string{
		"":                                   "no program to run",
		"-n 2":                               "no program to run",
		": a":                                "no program to run",
		"-n":                                 "-n needs N",
		"-n -1 a":                            `-n: "-1" is not a number from 1`,
		"a : -n 2 : b":                       "no program to run",
		"--report a":                         "unknown option --report",
		"-n prog":                            `"prog" is not a number`,
		"--mca btl":                          "--mca needs NAME VALUE",
		"--mca btl=tcp a":                    `no program to run after the option "--mca btl=tcp a"`,
		"--frobnicate a":                     "unknown option --frobnicate",
		"--tag-output=no a":                  "takes no value",
		"--timeout -1 a":                     "want seconds",
		"--timeout NaN a":                    "want seconds",
		"--stdin some a":                     "neither a rank nor all nor none",
		"-x =1 a":                            "not the name of a variable",
		"--host -oProxyCommand=x a":          "not a host name",
		"--hostfile /no/such/file a":         "cannot read the hostfile",
		"--map-by dist a":                    "none of slot, node",
		"--map-by node:WIDE a":               "modifier",
		"--bind-to l9cache a":                "none of none, hwthread",
		"-N 2 --map-by ppr:3:node a":         "disagree",
		"--map-by ppr:2 a":                   "ppr needs a number and a part",
		"--map-by slot=2 a":                  "takes no value",
		"--map-by core:ordered a":            "ORDERED needs a list of CPUs",
		"--map-by rankfile a":                "needs the file",
		"--map-by seq a":                     "needs a hostfile or --host",
		"--rank-by rack a":                   "none of slot, node, fill",
		"--cpu-set 3-1 a":                    "not a list such as",
		"--rankfile /no/such/file a":         "cannot read the rankfile",
		"--display topo a":                   "none of allocation, bindings",
		"--output xml a":                     "none of tag",
		"--output file= a":                   "needs a path",
		"-outfile-pattern %p a":              "a pattern has %r",
		"--runtime-options continuous a":     "none of donotlaunch",
		"--with-ft cr a":                     "none of ulfm",
		"-launcher sge a":                    "none of ssh",
		"--app /dev/null":                    "names no program",
		"--app testdata/command-lines.txt a": `"a" cannot follow it`,
		"--app testdata/command-lines.txt":   "command-lines.txt:2: --hostfile: cannot read the hostfile",
	} {
		if _, err := jobOf(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", line, err, want)
		}
	}
	e2e.Mpirun(t, "--frobnicate").Run().Exits(usageCode, "mpirun-go: unknown option")
}

func TestManualNamesEveryOption(t *testing.T) {
	text := readFile(t, e2e.Root(t), "docs", "launching.md") + readFile(t, e2e.Root(t), "docs", "placement.md")
	for _, o := range options() {
		for name := range strings.FieldsSeq(o.names) {
			if !strings.Contains(text, "-"+name+"`") && !strings.Contains(text, "-"+name+" ") {
				t.Errorf("neither docs/launching.md nor docs/placement.md mentions %s", dashed(name))
			}
		}
	}
}
