package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

// These tests reach pretend hosts through a script. The package internal/launch/cluster uses real sshd.
func onHosts(hosts string, args ...string) []string {
	return append([]string{"--mca", "plm_rsh_agent", "no-such-shell : testdata/fakessh", "--host", hosts}, args...)
}

func TestRanksOnSeveralHosts(t *testing.T) {
	const layout = " [0 1 2 0 2]"
	e2e.Mpirun(t, onHosts("a:2,localhost,b:2", "--map-by", "node", rankProgram(t), "exchange")...).
		Run().OK().Prints("0"+layout, "1"+layout, "2"+layout, "3"+layout, "4"+layout)
	shell(t, `echo $HOST $OMPI_COMM_WORLD_RANK $OMPI_COMM_WORLD_LOCAL_RANK/$OMPI_COMM_WORLD_LOCAL_SIZE`, onHosts("a,b,down", "-N", "2", "-n", "3")...).
		Run().OK().Prints("a 0 0/2", "a 1 1/2", "b 2 0/1")
}

func TestAppNumAndUniverseSize(t *testing.T) {
	universe := e2e.Build(t, "./mpi/testdata/universe")
	e2e.Mpirun(t, onHosts("localhost,a,b:5", "--mca", "btl_tcp_if_include", "127.0.0.0/8", "-n", "1", universe, ":", "-n", "2", universe)...).
		Run().OK().Prints("0: program 0, universe 7", "1: program 1, universe 7", "2: program 1, universe 7")
	e2e.Mpirun(t, "--host", "localhost", "-n", "2", universe).Run().OK().Prints("0: program 0, universe 2", "1: program 0, universe 2")
	e2e.Command(t, universe).Run().OK().Prints("0: program unknown, universe unknown")
}

func TestHostWithoutACountIsAskedForItsCPUs(t *testing.T) {
	hostfile := writeFile(t, filepath.Join(t.TempDir(), "hosts"), "a\nb slots=1\n")
	cpus := len(e2e.Mpirun(t, "echo", "x").Run().OK().Lines())
	shell(t, "echo $HOST", "--mca", "plm_rsh_agent", "testdata/fakessh", "--hostfile", hostfile).
		Run().OK().Prints(append(slices.Repeat([]string{"a"}, cpus), "b")...)
}

func TestArgumentsAndVariablesArriveUnchanged(t *testing.T) {
	args := []string{"two words", `"double" 'single'`, "$HOME `id` * ; \\", "", "new\nline", "\xff", "-n"}
	want := ""
	for _, arg := range args {
		want += fmt.Sprintf("<%s>", arg)
	}
	if r := e2e.Mpirun(t, onHosts("a", append([]string{"printf", "<%s>"}, args...)...)...).Run().OK(); r.Stdout != want {
		t.Errorf("want %q\n%s", want, r)
	}
	shell(t, `echo "$SET|$PASSED|$MANY_1|$LEFT|$OMPI_MCA_plm_rsh_timeout"`, onHosts("a", "-x", `SET=a 'b' =c`, "-x", "PASSED", "-x", "MANY_*", "-x", "UNSET")...).
		Setenv("PASSED=$d", "MANY_1=e", "LEFT=behind", "OMPI_MCA_plm_rsh_timeout=77").
		Run().Exits(0, "-x UNSET: the variable is not set").Prints(`a 'b' =c|$d|e||77`)
}

func TestRemoteStandardInput(t *testing.T) {
	checkStdinRoundTrip(t, e2e.Mpirun(t, onHosts("a,b", "cat")...))
}

func TestRemoteSignals(t *testing.T) { checkSignalsArePassedOn(t, onHosts("a,b")...) }

func TestRemoteFailureNamesItsHost(t *testing.T) {
	e2e.Mpirun(t, onHosts("a,b", rankProgram(t), "abort", "7", "no input")...).Run().Exits(7, "rank 1 on b aborted the job with code 7: no input")
	e2e.Mpirun(t, onHosts("a,b", "--mca", "odls_base_sigkill_timeout", "60", rankProgram(t), "listen")...).
		Run().Exits(3).Prints("{Rank:1 Reason:exited with code 3}")
	e2e.Mpirun(t, onHosts("a", "no-such-program")...).Run().Exits(127, "on a: no-such-program: no such program")
}

func TestHostThatCannotBeReached(t *testing.T) {
	for hosts, want := range map[string][]string{
		"localhost,a,mute,down": {"cannot start ranks on down", "Connection refused", "without asking anything"},
		"bare":                  {"mpirun-go: not found", "--preload-binary"},
		"old":                   {"another version of mpirun-go"},
	} {
		e2e.Mpirun(t, onHosts(hosts, "echo", "started")...).Run().Exits(1, want...).Prints()
	}
	e2e.Mpirun(t, onHosts("mute", "--mca", "plm_rsh_timeout", "50ms", "true")...).Run().Exits(1, "on mute: no answer within 50ms")
	e2e.Mpirun(t, "--mca", "plm_rsh_agent", "no-such-shell", "--host", "a", "true").Run().Exits(1, "without no-such-shell")
}

func TestLostAgentEndsTheJob(t *testing.T) {
	job := shell(t, `echo pid $$; echo $HOST $PPID.; exec sleep 1000`, onHosts("a,b")...).Start()
	started := job.Await(".", 2)
	var agent int
	if _, err := fmt.Sscanf(started.Stdout[strings.Index(started.Stdout, "b "):], "b %d", &agent); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Kill(agent, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	job.Wait().Exits(1, "on b: lost the connection")
	started.AwaitDeaths()
}

func TestRecoveryOutlivesAHost(t *testing.T) {
	args := onHosts("a:2,b:2", "--enable-recovery", "sh", "-c", `echo $HOST $PPID.; exec "$0" wait never 3`, e2e.Build(t, "./mpi/testdata/mortal"))
	job := e2e.Mpirun(t, args...).Start()
	started := job.Await("pid", 4)
	var agent int
	if _, err := fmt.Sscanf(started.Stdout[strings.Index(started.Stdout, "b "):], "b %d", &agent); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Kill(agent, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	if r := job.Wait().Exits(0, "on b: lost the connection", "the job goes on"); strings.Count(r.Stdout, "process failed") != 2 {
		t.Error(r)
	}
	started.AwaitDeaths()
}

func TestShippedFilesAndRanksGoWhenTheLauncherIsKilled(t *testing.T) {
	tmp := t.TempDir()
	job := e2e.Mpirun(t, onHosts("a,b", "--preload-binary", rankProgram(t), "wait")...).Setenv("TMPDIR=" + tmp).Start()
	started := job.Await("pid", 2)
	agents, _ := filepath.Glob(tmp + "/*/mpirun-go")
	programs, _ := filepath.Glob(tmp + "/*/*/rank")
	if len(agents) != 2 || len(programs) != 2 {
		t.Errorf("the hosts were sent %q and %q", agents, programs)
	}
	job.Signal(syscall.SIGKILL)
	started.AwaitDeaths()
	expectEmpty(t, tmp)
}

func TestGoPackageIsShippedUnasked(t *testing.T) {
	source := writeFile(t, filepath.Join(t.TempDir(), "where.go"),
		`package main; import "os"; func main() { path, _ := os.Executable(); os.Stdout.WriteString(path + "\n") }`)
	r := e2e.Mpirun(t, onHosts("localhost,a,b", source)...).Run().OK()
	if copies := slices.Compact(r.Lines()); len(copies) != 3 {
		t.Errorf("want a copy on each host\n%s", r)
	}
}

// A report on the ranks, which a stall brings about too, makes the agent write to their sockets.
func TestAgentOutlivesARanksClosedSockets(t *testing.T) {
	job := e2e.Mpirun(t, onHosts("a", rankProgram(t), "deaf")...).Start()
	job.Await("pid", 1)
	job.Signal(syscall.SIGQUIT)
	job.Await("no answer on a", 1)
	job.Signal(syscall.SIGTERM)
	job.Wait().Exits(128+int(syscall.SIGTERM), "ended the job on SIGTERM")
}
