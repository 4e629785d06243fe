package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

// info runs the real command in a folder that is both the user's home and the
// system's configuration, and holds the given files.
func info(t *testing.T, files map[string]string, args ...string) *e2e.Cmd {
	t.Helper()
	cmd := e2e.Command(t, e2e.Build(t, "./cmd/ompi-info-go"), args...)
	cmd.Dir = t.TempDir()
	if err := os.Mkdir(filepath.Join(cmd.Dir, ".openmpi"), 0o750); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(cmd.Dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return cmd.Setenv("HOME=.", "OPAL_SYSCONFDIR=.")
}

const (
	userFile   = ".openmpi/mca-params.conf"
	systemFile = "openmpi-mca-params.conf"
)

func shows(t *testing.T, r e2e.Result, texts ...string) {
	t.Helper()
	for _, text := range texts {
		text, absent := strings.CutPrefix(text, "!")
		if strings.Contains(r.Stdout, text) == absent {
			t.Errorf("%q in the output: want %v\n%s", text, !absent, r)
		}
	}
}

func decode[T any](t *testing.T, r e2e.Result) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(r.Stdout), &value); err != nil {
		t.Fatalf("%v\n%s", err, r)
	}
	return value
}

func TestListing(t *testing.T) {
	for args, texts := range map[string][]string{
		"":                            {"\n                 MCA pml: ob1 (v", ", priority 20) usable\n", "Sysconfdir: .\n", "!parameter"},
		"--mca btl ^vader":            {") not usable: excluded by btl = ^shm\n"},
		"-s -a --mca btl ^sm":         {`parameter "btl_self_priority"`, "!MCA btl: shm", "!btl_shm_priority"},
		"--all":                       {`parameter "plm_rsh_agent"`, `parameter "btl_base_verbose" (current value: "error", data source: default, level: 8 dev/detail, type: int)`},
		"--param btl sm":              {"MCA btl shm: ---", `"btl_shm_eager_limit"`, "!btl_self", "!Package"},
		"--param btl,pml base":        {`"btl_base_verbose"`, `parameter "pml"`, "!ob1_"},
		"--param all all --level=2":   {`parameter "btl"`, "!btl_base_verbose"},
		"--param btl all -t size_t":   {"btl_shm_eager_limit", `!"btl_shm_priority"`},
		"--param btl openib":          {"!MCA"},
		"--path sysconfdir -parsable": {"path:sysconfdir:.\n", "!mca:"},
		"-V":                          {"ompi-go v"},
		"--version --parsable":        {"ompi:version:full:"},
		"--help":                      {"--explain NAME"},
	} {
		shows(t, info(t, nil, strings.Fields(args)...).Run().OK(), texts...)
	}
}

func TestParsable(t *testing.T) {
	files := map[string]string{userFile: "\nbtl_vader_eager_limit = 1k\nplm_rsh_agent = rsh : ssh\nbtl = ^sm"}
	r := info(t, files, "--all", "--parsable").Run().OK()
	const vader = "mca:btl:vader:param:btl_vader_eager_limit:"
	shows(t, r,
		"mca:pml:ob1:version:\"mca:1.0.0\"\nmca:pml:ob1:version:\"api:1.0.0\"\nmca:pml:ob1:version:\"component:",
		"mca:btl:shm:usable:false\n",
		"mca:btl:shm:param:btl_shm_eager_limit:synonym:name:btl_sm_eager_limit\n",
		"mca:btl:shm:param:btl_shm_exclusivity:synonym_of:name:btl_shm_priority\n",
		"mca:btl:base:param:btl_base_verbose:enumerator:value:-1:none\n",
		"mca:mpi:base:param:mpi_yield_when_idle:enumerator:value:1:true\n",
		"mca:plm:rsh:param:plm_rsh_agent:value:\"rsh : ssh\"\n",
		vader+"value:1024\n"+vader+"source:file ("+userFile+":2)\n"+vader+"status:read-only\n"+vader+"level:4\n"+vader+"help:",
		vader+"deprecated:no\n"+vader+"type:size_t\n"+vader+"synonym_of:name:btl_shm_eager_limit\n"+vader+"disabled:true\n")
}

func TestJSON(t *testing.T) {
	l := decode[listing](t, info(t, nil, "--json", "--param", "pml", "ob1", "--mca", "pml_ob1_priority", "0x10").Run().OK())
	if len(l.Components) != 1 || l.Components[0].Priority != 16 || !l.Components[0].Usable {
		t.Errorf("components: %+v", l.Components)
	}
	if p := l.Parameters[0]; p.Name != "pml_ob1_priority" || p.Value != "16" || p.Default != "20" || p.Source != "command line" {
		t.Errorf("got %+v", p)
	}
}

func TestRefusals(t *testing.T) {
	for args, want := range map[string]string{
		"--nonsense":                 `unknown option "--nonsense"`,
		"btl":                        `unknown option "btl"`,
		"--param btl":                "--param needs FRAMEWORK COMPONENT",
		"--param btl --parsable":     "--param needs FRAMEWORK COMPONENT",
		"--param blt all":            `there is no framework "blt"; there are abi, btl, `,
		"--param pml ob2":            `pml has no component "ob2"; there are base, `,
		"--level 10":                 "not a number from 1 to 9",
		"--all=1":                    "--all takes no value",
		"--type float":               `"float" is not int`,
		"--path libdir":              "no libdir",
		"-n 4":                       "-n is only for --select",
		"--select --explain btl":     "cannot be combined with --select",
		"--select --all":             "cannot be combined",
		"--explain btl --parsable":   "use --json",
		"--explain btl_base_verbos":  `did you mean "btl_base_verbose"?`,
		"--check missing":            "no such file",
		"--check debug --mca btl sm": "do not apply",
		"--tune missing":             "tune file missing does not exist",
		"--mca btl smh":              `did you mean "shm"?`,
		"--select --mca btl smh":     `did you mean "shm"?`,
	} {
		info(t, nil, strings.Fields(args)...).Run().Exits(1, want).Prints()
	}
	shows(t, info(t, nil, "--mca", "pml", "^ob1").Run().Exits(1, "no PML"), "excluded by pml = ^ob1")
}

func TestDebiansFileLoadsInSilence(t *testing.T) {
	const debian = "btl_base_warn_component_unused=0\nmtl = ^ofi\nbtl = ^uct,openib,ofi\npml = ^ucx\nosc = ^ucx,pt2pt\n"
	if r := info(t, map[string]string{systemFile: debian}, "--select").Run().OK(); r.Stderr != "" {
		t.Error(r)
	}
}

func TestExplain(t *testing.T) {
	files := map[string]string{systemFile: "btl_sm_priority = bad", userFile: "btl_shm_priority = 1\nbtl_vader_exclusivity = 2"}
	shows(t, info(t, files, "--explain", "btl_sm_exclusivity").Setenv("OMPI_MCA_btl_sm_priority=1k").Run().OK(), `btl_shm_priority = "1024"`, `
  override file         -
  command line          -
  environment    wins   OMPI_MCA_btl_sm_priority=1k (in the environment)
  tune file             -
  user file      loses  .openmpi/mca-params.conf:2: btl_vader_exclusivity = 2
  user file      loses  .openmpi/mca-params.conf:1: btl_shm_priority = 1
  system file    loses  openmpi-mca-params.conf:1: btl_sm_priority = bad
  default        loses  "65536"
`)
	delete(files, userFile)
	e := decode[explanations](t, info(t, files, "--json", "--explain", "btl_shm_priority").Run().Exits(1, "not a number"))
	won := slices.DeleteFunc(e[0].Layers, func(l layer) bool { return !l.Won })
	if want := (layer{Layer: "system file", Set: true, Won: true, Name: "btl_sm_priority", Value: "bad", File: systemFile, Line: 1}); !slices.Equal(won, []layer{want}) {
		t.Errorf("got %+v", won)
	}
}

func TestCheck(t *testing.T) {
	files := map[string]string{
		userFile: "not read",
		"good":   "btl = sm\nmtl = ^ofi\nbtl = self,sm\npml = ucx\nbtl_base_verbos = 1",
		"bad":    "pml_ob1_priority = high\nbtl = smh",
		"broken": "pml ob1\n\nbtl self\nmpi_spin_time = long\nbtl = \"smh\" x\nbtl_base_verbos = 1",
	}
	info(t, files, "--check", "good").Run().OK().Prints(
		"warning: good:4: pml = ucx: ompi-go lacks Open MPI's ucx; choosing among all of its own",
		"unused: good:1: btl = sm: replaced by good:3: btl = self,sm",
		"unused: good:2: mtl = ^ofi: a parameter of Open MPI that ompi-go does not have",
		`unused: good:5: btl_base_verbos = 1: there is no such parameter (did you mean "btl_base_verbose"?)`,
		"good: settings 2, unused 3, warnings 1, errors 0")
	r := info(t, files, "--check", "bad", "--check", "broken").Setenv("OMPI_MCA_pml_ob1_priority=1").Run().Exits(1, "bad or broken")
	shows(t, r, "error: bad:1: ", "error: bad:2: ", "error: broken:1: ", "error: broken:3: ",
		"error: broken:4: mpi_spin_time = long: not a duration", "error: broken:5: ", "!broken:5: btl = smh", "unused: broken:6: ")
}

func TestCheckReadsOtherFiles(t *testing.T) {
	files := map[string]string{
		"site":  "orte_default_hostfile = hosts\ncoll_tuned_dynamic_rules_filename = rules\norte_rankfile = ranks\norte_xml_output = 1",
		"ucx":   "pml = ucx\nbtl = ^vader,tcp,openib",
		"rack":  "rmaps_base_mapping_policy = rack",
		"hosts": "# ours\na slots=2\nb slot=2",
		"rules": "1\n2 1\n1 1\n0 99 0 0",
		"ranks": "rank 0=a slot=0\nrank 0=b slot=0",
		"json":  `{"collectives": {}, "author": "x"}`,
		"list":  "a:2\n[fd00::1]:2",
	}
	faults := []string{`hosts:3: unknown option "slot"`, "rules:4: allreduce has no algorithm 99", "ranks:2: rank 0 is placed"}
	shows(t, info(t, files, "--check", "site").Run().Exits(1), append(faults, "orte_xml_output = 1: this has no effect", "errors 3")...)
	shows(t, info(t, files, "--check", "hosts", "--check", "rules", "--check", "ranks").Run().Exits(1), faults...)
	shows(t, info(t, files, "--check", "ucx", "--check", "rack").Run().Exits(1, "ucx or rack"), "error: no transport is left", `rack:1: rmaps_base_mapping_policy = rack: "rack" is none of`)
	shows(t, info(t, files, "--check", "json", "--check", "list").Run().OK(), `warning: json:1: the key "author"`, "list: hostfile, warnings 0, errors 0")
}
