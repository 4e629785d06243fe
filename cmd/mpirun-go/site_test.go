package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

// atSite runs a script as each rank, in a folder, with pretend hosts behind the remote shell.
func atSite(t *testing.T, dir, options, script string) *e2e.Cmd {
	t.Helper()
	agent, _ := filepath.Abs("testdata/fakessh")
	cmd := shell(t, script, strings.Fields(options)...).Setenv("OMPI_MCA_plm_rsh_agent="+agent, "HOST=here")
	cmd.Dir = dir
	return cmd
}

const rankAndHost = "echo $PMI_RANK $HOST"

// The package internal/testing/e2e/cluster has Slurm itself.
func TestAllocationsGiveHostsSlotsAndEnvironment(t *testing.T) {
	t.Parallel()
	own, _ := os.Hostname()
	dir := folderOf(t, "nodefile", own+"\na\na\nb\n", "pe", own+" 1 q UNDEFINED\na 2 q UNDEFINED\nb 1 q UNDEFINED\n", "default", "unused\n")
	for _, variables := range [][]string{
		{"PBS_JOBID=1.server", "PBS_NODEFILE=nodefile"},
		{"LSB_JOBID=1", "LSB_MCPU_HOSTS=" + own + " 1 a 2 b 1"},
		{"JOB_ID=1", "PE_HOSTFILE=pe"},
		{"SLURM_JOB_ID=1", "SLURM_JOB_NODELIST=n1,a,b", "SLURMD_NODENAME=n1", "SLURM_TASKS_PER_NODE=1,2,1", "OMPI_MCA_plm=rsh"},
	} {
		run := func(options, script string) e2e.Result {
			return atSite(t, dir, options, script).Setenv(variables...).Setenv("MODULE=loaded", "OMPI_MCA_orte_default_hostfile=default").Run()
		}
		run("", rankAndHost+" $MODULE $OMPI_UNIVERSE_SIZE").OK().Prints("0 here loaded 4", "1 a loaded 4", "2 a loaded 4", "3 b loaded 4")
		run("--host b,a -genvnone", rankAndHost+" $MODULE").OK().Prints("0 b", "1 a", "2 a")
		run("--host c", rankAndHost).Exits(0, "allocation does not have c").Prints("0 c")
		run("-n 5 --nooversubscribe", "true").Exits(1, "leaves room for 4")
	}
	atSite(t, dir, "", "echo started").Setenv("PBS_JOBID=1", "PBS_NODEFILE=gone").Run().Exits(1, "the PBS allocation: cannot read").Prints()
	for _, option := range []string{"--mca ras ^tm", "-rmk user"} {
		atSite(t, dir, "-n 1 "+option, rankAndHost).Setenv("PBS_JOBID=1", "PBS_NODEFILE=gone").Run().OK().Prints("0 here")
	}
	atSite(t, dir, "--mca orte_allocation_required 1", "true").Run().Exits(1, "there is no allocation")
}

func TestDefaultHostsUnderEachName(t *testing.T) {
	t.Parallel()
	const hosts = "a slots=2\nb slots=1\n"
	dir := folderOf(t, "hosts", hosts, "four/openmpi-default-hostfile", hosts, "five/prte-default-hostfile", hosts,
		"five/openmpi-default-hostfile", "# as it is installed\n", "other", "c:1\n")
	for _, variable := range []string{
		"OMPI_MCA_orte_default_hostfile=hosts", "PRTE_MCA_prte_default_hostfile=hosts", "HYDRA_HOST_FILE=hosts", "I_MPI_HYDRA_HOST_FILE=hosts",
		"OPAL_SYSCONFDIR=four", "OPAL_SYSCONFDIR=five", "OMPI_MCA_orte_default_dash_host=a:2,b",
	} {
		atSite(t, dir, "", rankAndHost).Setenv(variable).Run().OK().Prints("0 a", "1 a", "2 b")
	}
	atSite(t, dir, "--default-hostfile hosts -n 1", rankAndHost).Run().OK().Prints("0 a")
	atSite(t, dir, "--hostfile other", rankAndHost).Setenv("OMPI_MCA_orte_default_hostfile=gone").Run().OK().Prints("0 c")
	atSite(t, dir, "--default-hostfile none -n 1", rankAndHost).Setenv("OPAL_SYSCONFDIR=four").Run().OK().Prints("0 here")
	atSite(t, dir, "", "echo started").Setenv("OMPI_MCA_orte_default_hostfile=gone").Run().Exits(1, "the default hostfile", "gone").Prints()
}

func TestSitesFileApplies(t *testing.T) {
	t.Parallel()
	realTopology(t)
	dir := folderOf(t, "hosts", "a slots=2\nb slots=1\n", "openmpi-mca-params.conf", readFile(t, "testdata/site-mca-params.conf"))
	r := atSite(t, dir, "", "echo $HOST").Setenv("OPAL_SYSCONFDIR="+dir).Run().
		Exits(0, "[b] Rank 1 bound to package[0][core:L0]\n", "[a] Rank 2 bound to package[0][core:L1]\n",
			"pml = ucx: ompi-go lacks", "osc = ucx: ompi-go lacks", `did you mean "btl_tcp_eager_limit"`).
		Prints("[1,0]<stdout>: a", "[1,1]<stdout>: b", "[1,2]<stdout>: a")
	if strings.Count(r.Stderr, "mpirun-go: warning: ") != 3 {
		t.Errorf("want three warnings\n%s", r)
	}
	atSite(t, dir, "-n 4", "true").Setenv("OPAL_SYSCONFDIR="+dir).Run().Exits(1, "4 ranks do not fit")
}

func TestWhatHasNoEffectDrawsOneWarning(t *testing.T) {
	t.Parallel()
	ring := e2e.Build(t, "./internal/launch/testdata/ring")
	for _, c := range []struct{ variable, options, want string }{
		{"OMPI_MCA_hwloc_base_mem_alloc_policy=local_only", "", "this has no effect in ompi-go: memory is not bound"},
		{"PRTE_MCA_iof_xml_output=1", "", "output is plain text"},
		{"OMPI_MCA_mpi_abort_print_stack=true", "", "Abort ends the job at once"},
		{"OMPI_MCA_rmaps_base_maping_policy=node", "", `did you mean "rmaps_base_mapping_policy"`},
		{"OMPI_MCA_orte_tga_output=1", "", `did you mean "orte_tag_output"`},
		{"", "-npersocket 2 --map-by slot", "the mapping slot replaces ppr:2:package"},
		{"", "-membind interleave:0", "--membind interleave:0: this has no effect in ompi-go"},
		{"OMPI_MCA_mca_base_param_file_prefix=site.conf", "", "name the files with --tune"},
		{"", "--mca btl_openib_eager_limit 4k", "a parameter of Open MPI that ompi-go does not have"},
		{"HYDRA_BINDING=core", "", "the variable HYDRA_BINDING has no effect in ompi-go: use -bind-to"},
		{"HYDRA_BOOTSTRAP=slurm", "", ""},
		{"", "--mca btl_tcp_if_include no0,127.0.0.0/8", `ompi-go: warning: rank 0: btl tcp: "no0" in btl_tcp_if_include matches nothing`},

		{"OMPI_MCA_btl_openib_eager_limit=4k", "", ""},
		{"OMPI_MCA_orte_abort_on_non_zero_status=1", "--mca mpi_abort_print_stack 0 --mca mtl ^ofi --mca plm isolated", ""},
		{"", "--mca btl_tcp_if_exclude docker0,no0 --mca plm_rsh_no_tree_spawn 1 --mca orte_keep_fqdn_hostnames t --pmixmca gds hash", ""},
		{"PRTE_MCA_iof_xml_output=1", "--quiet", ""},
		{"", "--hetero-nodes --tmpdir /tmp -demux poll -usize INFINITE", ""},
	} {
		r := mpirunIn(t, "", "-n 2 "+c.options+" "+ring).Setenv(strings.Fields(c.variable)...).Run().Exits(0, c.want)
		if want := min(1, len(c.want)); strings.Count(r.Stderr, "\n") != want || strings.Count(r.Stderr, "-go: warning: ") != want {
			t.Errorf("with %s, want %d warnings\n%s", c.variable, want, r)
		}
	}
}

func TestJobWithNoTransportDoesNotStart(t *testing.T) {
	t.Parallel()
	idle := e2e.Build(t, "./internal/launch/testdata/idle")
	r := e2e.Mpirun(t, "-n", "3", "--tune", "testdata/ucx-only.conf", idle).Run().Exits(1, "no transport is left between ranks", "tcp: excluded by btl").Prints()
	if strings.Count(r.Stderr, "no transport") != 1 {
		t.Errorf("want one report\n%s", r)
	}
	e2e.Mpirun(t, onHosts("a,b", "--mca", "btl", "self,vader", idle)...).Run().Exits(1, "no transport is left between the job's 2 nodes").Prints()
}

func TestWrapperSeesAndChangesOptions(t *testing.T) {
	t.Parallel()
	ring := e2e.Build(t, "./internal/launch/testdata/ring")
	shell(t, "echo $OMPI_MCA_pml_ob1_priority; OMPI_MCA_osc=am exec "+ring, "-n", "1", "-x", "OMPI_MCA_pml_ob1_priority=6",
		"--mca", "pml_ob1_priority", "7", "--mca", "osc", "rdma", "--mca", "mpi_show_mca_params", "enviro").
		Run().Exits(0, "pml_ob1_priority=7 (command line)", "osc=am (environment)").Prints("7")
}

func TestPrefix(t *testing.T) {
	t.Parallel()
	prefix := folderOf(t, "bin/tool", "#!/bin/sh\necho $VIA $LD_LIBRARY_PATH\n",
		"bin/mpirun-go", "#!/bin/sh\nVIA=prefix exec "+e2e.Build(t, "./cmd/mpirun-go")+" \"$@\"\n")
	e2e.Mpirun(t, onHosts("a", "--prefix", prefix, "-x", "LD_LIBRARY_PATH=/own", "tool")...).Run().OK().Prints("prefix " + prefix + "/lib:/own")
	e2e.Mpirun(t, "-n", "1", "--path", "/nowhere:"+prefix+"/bin", "-x", "VIA=path", "-x", "LD_LIBRARY_PATH=", "tool").Run().OK().Prints("path")
}

func TestHydrasOptions(t *testing.T) {
	t.Parallel()
	dir := folderOf(t, "config", "-n 1 -env A 1 sh -c 'echo $A$B$HOST' : -n 1 sh -c 'echo $A$B'\r\n-n 1 -host b sh -c 'echo $A$B$HOST'\r\n",
		"ssh", "#!/bin/sh\necho \"$@\" >&2\n", "ports", "a slots=1 port=2222\n")
	run := func(options, script string) e2e.Result {
		return atSite(t, dir, options, script).Setenv("A=a", "B=b").Run().OK()
	}
	run("-hosts a, -genvall", "echo $A$B$HOST").Prints("aba")
	run("-hosts a,b -ppn 2 -n 5", rankAndHost).Prints("0 a", "1 a", "2 b", "3 b", "4 a")
	run("-hosts a,b -ppn 2 -n 1 true : -n 3", rankAndHost).Prints("1 a", "2 b", "3 b")
	run("-hosts a -genvlist B", "echo $A$B").Prints("b")
	run("-n 1 -iface eth7 -usize 9", "echo $OMPI_MCA_btl_tcp_if_include $OMPI_UNIVERSE_SIZE").Prints("eth7 9")
	run("-hosts a,b -prepend-pattern %h/%r%%", "echo x").Prints("a/0%x", "b/1%x")
	r := run("-hosts a:2,b -outfile-pattern log/%h", "echo $PMI_RANK; echo e >&2").Exits(0, "e\ne\ne\n").Prints()
	if a, b := readFile(t, dir, "log/a"), readFile(t, dir, "log/b"); a != "0\n1\n" && a != "1\n0\n" || b != "2\n" {
		t.Errorf("the files have %q and %q\n%s", a, b, r)
	}
	agent, _ := filepath.Abs("testdata/fakessh")
	mpirunIn(t, dir, "-launcher ssh -launcher-exec "+agent+" -hosts a:2 -genv B 2 -configfile config").Run().OK().Prints("12a", "2", "2b")
	mpirunIn(t, dir, "-launcher-exec ./ssh -f ports true").Run().Exits(1, "-p 2222 -T -x")
	mpirunIn(t, dir, "-launcher fork -hosts a true").Run().Exits(1, "cannot reach a, since the parameter plm is isolated")
}

func TestWhatScriptsLeaveInACommandLine(t *testing.T) {
	t.Parallel()
	dir := folderOf(t, "one", "a:1\n", "two", "b:2\n", "config", "-n 1 echo x :\n:\n-n 1 echo y :\n")
	mpirunIn(t, dir, "-n 1 echo x : : -n 1 echo y :").Run().OK().Prints("x", "y")
	mpirunIn(t, dir, "-configfile config").Run().OK().Prints("x", "y")
	e2e.Mpirun(t, "-np", "   2", "--report-binding", "echo", "x").Run().Exits(0, "Rank 1 is not bound").Prints("x", "x")
	atSite(t, dir, "-np 0 -f one -f two", rankAndHost).Run().
		Exits(0, "warning: -n 0 starts a rank on each slot", "warning: the hostfile two replaces").Prints("0 b", "1 b")
}

// Older Kubeflow operators install such a script.
func TestRemoteShellThatPassesNoInput(t *testing.T) {
	t.Parallel()
	dir := folderOf(t, "kubexec", "#!/bin/sh\nshift\nexec sh -c \"$*\" </dev/null\n")
	mpirunIn(t, dir, "--mca plm_rsh_agent ./kubexec -H a echo started").Run().Exits(1, "plm_rsh_agent must pass standard input on").Prints()
}

func TestOutputFolders(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	r := atSite(t, dir, "-H a:10 --output tag-detailed,merge,dir=100%:nocopy", "echo out; printf err >&2").Run().OK().Prints()
	const out, err = "[1,3][a]<stdout>: out\n", "[1,3][a]<stderr>: err"
	if got := readFile(t, dir, "100%/1/rank.03/stdout"); got != out+err && got != err+"\n"+out || r.Stderr != "" {
		t.Errorf("rank 3's file has %q\n%s", got, r)
	}
	atSite(t, dir, "--output-directory /dev/null/x", "echo started").Run().Exits(1, "cannot create a file for the ranks' output").Prints()
}

// Rank 0 never reads, and rank 3 stops early. Neither may hold up the others.
func TestStandardInputForAll(t *testing.T) {
	t.Parallel()
	const script = `case $PMI_RANK in 0) until [ -e 1 ] && [ -e 2 ]; do sleep 0.02; done;; 3) head -c 1;; *) wc -c | tr -d ' '; touch $PMI_RANK;; esac`
	cmd := atSite(t, t.TempDir(), "--stdin all --host localhost:2,a:2", script)
	cmd.Stdin = strings.NewReader(strings.Repeat("x", 3<<20))
	cmd.Run().OK().Prints("3145728", "3145728", "x")
}

func TestRuntimeOptions(t *testing.T) {
	t.Parallel()
	if r := atSite(t, "", "-H a:2 --rtos donotlaunch", "echo started").Run().OK(); placed(t, r) != "a a" || strings.Contains(r.Stdout, "started") {
		t.Error(r)
	}
	atSite(t, "", "-H a --rtos fwd-env,donotlaunch=false", "echo $A").Setenv("A=a").Run().OK().Prints("a")
	atSite(t, "", "-n 1 --runtime-options timeout=0.05,report-state", "exec sleep 1000").Run().Exits(110, "time limit of 50ms", "has not called Init")
}
