package mca_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

// launch runs two ranks of testdata/rank, which has a component that the launcher does not know.
func launch(s site, env, options, args []string) e2e.Result {
	s.t.Helper()
	program := e2e.Build(s.t, "./params/mca/testdata/rank")
	cmd := e2e.Mpirun(s.t, slices.Concat([]string{"-n", "2", "--wdir", "/"}, options, []string{program}, args)...)
	cmd.Dir = s.dir
	return cmd.Setenv(s.environ(env...)...).Run()
}

func once(t *testing.T, r e2e.Result, text string) {
	t.Helper()
	if strings.Count(r.Stderr, text) != 1 {
		t.Errorf("want %q once\n%s", text, r)
	}
}

// Each step adds the next stronger source.
func TestOrderOfSourcesInsideRanks(t *testing.T) {
	s := newSite(t)
	var env, options, args []string
	ranksSee := func(want string) {
		t.Helper()
		value, source, _ := strings.Cut(want, " from ")
		r := launch(s, append(env, "OMPI_MCA_mpi_show_mca_params=all"), options, args).OK().Prints("rank 0: "+value, "rank 1: "+value)
		once(t, r, "btl_tcq_lanes="+value+" ("+source+")\n")
	}
	ranksSee("0 from default")
	ranksSee("1 from file (" + s.write(systemFile, "btl_tcq_lanes = 1") + ":1)")
	ranksSee("2 from file (" + s.write(userFile, "\nbtl_tcq_ways = 2") + ":2)")
	s.write("my.toml", "[btl.tcq]\n\nlanes = 3")
	options = []string{"--tune", "my.toml"}
	ranksSee("3 from file (my.toml:3)")
	env = []string{"OMPI_MCA_btl_tcq_ways=4"}
	ranksSee("4 from environment")
	options = append(options, "--mca", "btl_tcq_lanes", "5")
	ranksSee("5 from command line")
	args = []string{"btl_tcq_ways", "6"}
	ranksSee("6 from program")
	ranksSee("7 from file (" + s.write(overrideFile, "btl_tcq_lanes = 7") + ":1)")
}

func TestLauncherAcceptsTheProgramsComponent(t *testing.T) {
	s := newSite(t)
	s.write(userFile, `--mca btl self,sm,tcq -x GREETING=", hello"`)
	if r := launch(s, nil, nil, nil).OK().Prints("rank 0: 0, hello", "rank 1: 0, hello"); r.Stderr != "" {
		t.Errorf("want silence\n%s", r)
	}
}

func TestFaultsAreReportedOnce(t *testing.T) {
	for line, want := range map[string]string{
		"pml ob1":                 `cannot read "pml ob1"`,
		"pml_ob1_priority = high": "pml_ob1_priority = high: not a number; allowed: an integer",
		"btl_tcq_lanes = many":    "btl_tcq_lanes = many: not a number",
		"btl = self,smh":          `btl = self,smh: there is no btl component "smh" (did you mean "shm"?)`,
	} {
		s := newSite(t)
		path := s.write(userFile, "\n"+line)
		once(t, launch(s, nil, nil, nil).Exits(1).Prints(), path+":2: "+want)
	}
}

func TestProgramsOwnFaultIsReturnedToIt(t *testing.T) {
	launch(newSite(t), nil, nil, []string{"btl_tcq_lanes", "many"}).Exits(1, "Init returned: ", `WithParam("btl_tcq_lanes", "many")`)
}

func TestWarningsAndValuesAreShownOnce(t *testing.T) {
	s := newSite(t)
	s.write(userFile, "pml = ucx\nbtl_base_verbos = 1\nbtl_tcq_lane = 2\nmpi_show_mca_params = enviro")
	r := launch(s, nil, []string{"--mca", "btl_sm_eager_limit", "1k"}, nil).OK()
	for _, text := range []string{
		"lacks Open MPI's ucx", `did you mean "btl_base_verbose"?`, `did you mean "btl_tcq_lanes"?`, "btl_shm_eager_limit=1024 (command line)\n",
	} {
		once(t, r, text)
	}
}

func TestVerboseLogsEveryChoice(t *testing.T) {
	launch(newSite(t), nil, []string{"--tune", "debug"}, nil).Exits(0,
		`msg="not taken" framework=btl component=tcq rank=1 reason="it only has a parameter"`,
		"msg=taken framework=btl component=shm rank=0 peer=1", "msg=taken framework=pml component=ob1 rank=0")
}
