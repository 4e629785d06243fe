package proof

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/internal/testing/e2e/proof/usage"
)

const app = "./internal/testing/e2e/proof/testdata/app"

func TestNoPtraceRightsAreNeeded(t *testing.T) {
	r := e2e.Mpirun(t, "-n", "3", "--mca", "btl", "shm", e2e.Build(t, app), "confined").Run()
	if strings.Contains(r.Stdout, "no seccomp") {
		e2e.Missing(t, "seccomp")
	}
	wantSharedInSilence(t, r)
}

func TestNoRoomInDevShmIsNeeded(t *testing.T) {
	inNamespace := func(command ...string) e2e.Result {
		const script = `mount -t tmpfs -o ro,size=4k none /dev/shm && exec "$@"`
		return e2e.Command(t, e2e.Need(t, "unshare"), append([]string{"--map-root-user", "--mount", "sh", "-c", script, "sh"}, command...)...).Run()
	}
	if inNamespace("true").Code != 0 {
		e2e.Missing(t, "user and mount namespaces")
	}
	wantSharedInSilence(t, inNamespace(e2e.Build(t, "./cmd/mpirun-go"), "-n", "3", "--mca", "btl", "shm", e2e.Build(t, app), "share"))
}

func TestALimitOnFilesThatBarsTheRingsIsNamed(t *testing.T) {
	const script = `ulimit -f 1000 && exec "$0" -n 3 "$1" share`
	e2e.Command(t, "sh", "-c", script, e2e.Build(t, "./cmd/mpirun-go"), e2e.Build(t, app)).Run().Exits(1, "btl shm", "raise ulimit -f")
}

func wantSharedInSilence(t *testing.T, r e2e.Result) {
	t.Helper()
	if r.OK().Prints("shared", "shared", "shared").Stderr != "" {
		t.Errorf("want no warning\n%s", r)
	}
}

func TestCtrlCLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	job := e2e.Mpirun(t, "-n", "3", e2e.Build(t, app), "linger").Setenv("TMPDIR="+dir, "HOME="+dir, "XDG_RUNTIME_DIR="+dir)
	job.Dir = dir
	started := job.Start().Await("pid ", 3)
	for _, pid := range pids(started.Stdout) {
		mappings, err := usage.SharedMappings(pid)
		must(t, err)
		if len(mappings) == 0 || slices.ContainsFunc(mappings, func(m usage.Mapping) bool { return !strings.Contains(m.Path, "memfd:") }) {
			t.Errorf("want only memory with no name, got %v", mappings)
		}
	}
	must(t, syscall.Kill(-job.Process.Pid, syscall.SIGINT)) // a terminal signals the whole group
	job.Wait().Exits(128 + int(syscall.SIGINT))
	started.AwaitDeaths()
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

// A rank that kept the CPU while it waited would burn mpi_spin_time, or a time
// slice, on every lap. This counts CPU time, which a busy machine does not stretch.
func TestMoreRanksThanCoresYield(t *testing.T) {
	heavy(t)
	var allowed unix.CPUSet
	must(t, unix.SchedGetaffinity(0, &allowed))
	cpu := 0
	for !allowed.IsSet(cpu) {
		cpu++
	}
	r := e2e.Command(t, e2e.Need(t, "taskset"), "-c", strconv.Itoa(cpu),
		e2e.Build(t, "./cmd/mpirun-go"), "-n", "5", "--mca", "mpi_spin_time", "100ms", e2e.Build(t, app), "oversubscribed").Run().OK()
	used := numbers(r.Stdout, "microseconds")
	t.Logf("a lap costs the ranks %v µs", used)
	if len(used) != 5 || slices.Max(used) > 700 {
		t.Errorf("the ranks do not make way for each other\n%s", r)
	}
}

func TestARanksGoroutinesAreNotStarved(t *testing.T) {
	cpus := "cpus " + strconv.Itoa(runtime.NumCPU())
	e2e.Mpirun(t, "-n", "2", e2e.Build(t, app), "goroutines").Run().OK().Prints(cpus, cpus)

	// They run even if the waiter has the only thread and never sleeps.
	e2e.Mpirun(t, "-n", "2", "--mca", "mpi_spin_time", "1h", e2e.Build(t, app), "goroutines").Setenv("GOMAXPROCS=1").Run().OK().Prints(cpus, cpus)
}

func TestTheToolAndTheJobAgreeOnAValueThatIsSetInSeveralPlaces(t *testing.T) {
	const name = "btl_shm_eager_limit"
	tune := filepath.Join(t.TempDir(), "tune.conf")
	must(t, os.WriteFile(tune, []byte("btl_sm_eager_limit = 1000\n"), 0o600))
	inEnvironment := []string{"OMPI_MCA_btl_vader_eager_limit=2000"}
	for _, c := range []struct {
		env, args     []string
		value, source string
	}{
		{nil, []string{"--tune", tune}, "1000", "file"},
		{inEnvironment, []string{"--tune", tune}, "2000", "environment"},
		{inEnvironment, []string{"--mca", name, "3000", "--tune", tune}, "3000", "command line"},
	} {
		tool := e2e.Command(t, e2e.Build(t, "./cmd/ompi-info-go"), append(c.args, "--all", "--parsable")...).Setenv(c.env...).Run().OK()
		if !strings.Contains(tool.Stdout, name+":value:"+c.value+"\n") || !strings.Contains(tool.Stdout, name+":source:"+c.source) {
			t.Errorf("want %s from the %s\n%s", c.value, c.source, tool)
		}
		e2e.Mpirun(t, append(c.args, "--mca", "mpi_show_mca_params", "all", "-n", "2", e2e.Build(t, app), "goroutines")...).
			Setenv(c.env...).Run().Exits(0, name+"="+c.value+" ("+c.source)
	}
}
