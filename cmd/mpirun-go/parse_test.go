package main

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/launch"
	"github.com/ompi-go/ompi-go/internal/launch/node"
	"github.com/ompi-go/ompi-go/internal/launch/place"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

func jobOf(line string) (launch.Job, error) {
	c, err := parse(strings.Fields(line))
	if err != nil {
		return launch.Job{}, err
	}
	return c.resolve()
}

func TestCommandLine(t *testing.T) {
	got, err := jobOf("--allow-run-as-root -H a:2,b -N 2 --map-by node:PE=2 -x A=1 -env B 2 --timeout=1.5 -tag-output " +
		"first -n 9 : --np=3 --host c -genv C 3 -wdir /d -- -second")
	policy := place.Policy{ByNode: true, PerNode: 2, Width: 2}
	want := launch.Job{
		Programs: []launch.Program{
			{
				Args: []string{"first", "-n", "9"}, Env: []string{"A=1", "C=3", "B=2"},
				Placement: place.Request{Hosts: []place.Host{{Name: "a", Slots: 2}, {Name: "b", Slots: 1}}, Policy: policy},
			},
			{
				Args: []string{"-second"}, Env: []string{"A=1", "C=3"}, Dir: "/d",
				Placement: place.Request{Ranks: 3, Hosts: []place.Host{{Name: "c", Slots: 1}}, Policy: policy},
			},
		},
		Binding: node.Binding{To: hw.Core, Width: 2}, TagOutput: true, Timeout: 1500 * time.Millisecond,
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v, %v\nwant %+v", got, err, want)
	}
}

func TestBadCommandLines(t *testing.T) {
	for line, want := range map[string]string{
		"":                           "no program to run",
		"-n 2":                       "no program to run",
		"a :":                        "no program to run",
		"-n":                         "-n needs N",
		"-n 0 a":                     `-n: "0" is not a number from 1`,
		"-n prog":                    `"prog" is not a number`,
		"--mca btl":                  "--mca needs NAME VALUE",
		"--mca btl=tcp a":            `no program to run after the option "--mca btl=tcp a"`,
		"--frobnicate a":             "unknown option --frobnicate",
		"--tag-output=no a":          "takes no value",
		"--timeout -1 a":             "want seconds",
		"--timeout NaN a":            "want seconds",
		"--stdin all a":              "neither a rank nor none",
		"-x =1 a":                    "not the name of a variable",
		"--host -oProxyCommand=x a":  "not a host name",
		"--hostfile /no/such/file a": "cannot read the hostfile",
		"--map-by board a":           "none of slot, node",
		"--map-by node:SPAN a":       "modifier",
		"--bind-to l9cache a":        "none of none, hwthread",
		"-N 2 --map-by ppr:3:node a": "disagree",
		"a : --map-by slot:PE=2 b":   "the same for all programs",
	} {
		if _, err := jobOf(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", line, err, want)
		}
	}
	e2e.Mpirun(t, "--frobnicate").Run().Exits(usageCode, "mpirun-go: unknown option")
}

func TestManualNamesEveryOption(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(e2e.Root(t), "docs", "launching.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, o := range options() {
		for name := range strings.FieldsSeq(o.names) {
			if text := string(manual); !strings.Contains(text, "-"+name+"`") && !strings.Contains(text, "-"+name+" ") {
				t.Errorf("docs/launching.md does not mention %s", dashed(name))
			}
		}
	}
}
