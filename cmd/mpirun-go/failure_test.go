package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

func TestFailingRankEndsTheJob(t *testing.T) {
	rank := rankProgram(t)
	asRank1 := func(script string) []string {
		return []string{"bash", "-c", `if [ $PMI_RANK = 1 ]; then ` + script + `; fi; exec sleep 1000`}
	}
	for name, c := range map[string]struct {
		args []string
		code int
		text string
	}{
		"exit code":         {asRank1("exit 3"), 3, "rank 1 exited with code 3\n"},
		"signal":            {asRank1("kill -KILL $$"), 137, "rank 1 was killed by SIGKILL"},
		"no finalize":       {[]string{rank, "unfinished"}, 1, "rank 1 exited without calling Finalize"},
		"never joins":       {[]string{rank, "absent"}, 1, "rank 1 exited while other ranks waited"},
		"abort":             {[]string{rank, "abort", "7"}, 7, "rank 1 aborted the job with code 7\n"},
		"abort with reason": {[]string{rank, "abort", "7", "no input"}, 7, "rank 1 aborted the job with code 7: no input\n"},
		"abort with 256":    {[]string{rank, "abort", "256"}, 1, "code 256"},
		"news overtaken":    {[]string{rank, "overtaken"}, 3, "rank 1 exited with code 3\n"},
		"not PMI":           {asRank1("echo hello >&$PMI_FD"), 1, `rank 1 broke the protocol: "hello"`},
		"endless PMI line":  {asRank1("head -c 9000 /dev/zero >&$PMI_FD"), 1, "rank 1 broke the protocol: a PMI line is longer"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := e2e.Mpirun(t, append([]string{"-n", "3"}, c.args...)...).Run().Exits(c.code, c.text)
			if strings.Count(r.Stderr, "\n") != 1 {
				t.Errorf("want the cause alone\n%s", r)
			}
		})
	}
}

func TestSurvivorsAreToldWhoDied(t *testing.T) {
	const news = "{Rank:1 Reason:exited with code 3}"
	e2e.Mpirun(t, "--mca", "odls_base_sigkill_timeout", "60", "-n", "3", rankProgram(t), "listen").Run().Exits(3).Prints(news, news)
}

func TestFailureAfterFinalizeLetsOthersFinish(t *testing.T) {
	e2e.Mpirun(t, "--mca", "odls_base_sigkill_timeout", "60", "-n", "2", rankProgram(t), "late").Run().Exits(3).Prints("result")
}

func TestProgramThatCannotStart(t *testing.T) {
	dir := t.TempDir()
	garbage := writeFile(t, filepath.Join(dir, "garbage"), "\x00\x01")
	noInterpreter := writeFile(t, filepath.Join(dir, "script"), "#!/no/such/shell\n")
	e2e.Mpirun(t, "-n", "1", "echo", "started", ":", "-n", "2", "no-such-program").Run().Exits(127, "no-such-program: no such program in PATH").Prints()
	e2e.Mpirun(t, "testdata/sum.c").Run().Exits(126, "sum.c is not executable")
	e2e.Mpirun(t, garbage).Run().Exits(126, "built for another machine")
	e2e.Mpirun(t, noInterpreter).Run().Exits(126, "its interpreter")
	e2e.Mpirun(t, "--wdir", "/no/such/folder", "true").Run().Exits(1, "/no/such/folder does not exist")
	e2e.Mpirun(t, "-n", "2", "--stdin", "2", "true").Run().Exits(1, "last rank is 1")
	e2e.Command(t, "sh", "-c", `ulimit -n 64; "$0" -n 64 sleep 1000`, e2e.Build(t, "./cmd/mpirun-go")).Run().Exits(1, "raise ulimit -n")
}

// family is a rank that names itself and a child, and ignores polite signals.
const family = `trap '' TERM INT; sleep 1000 & echo pid $!; echo pid $$; wait`

func TestNothingSurvives(t *testing.T) {
	for name, c := range map[string]struct {
		signal syscall.Signal
		code   int
	}{"killed": {syscall.SIGKILL, 137}, "terminated": {syscall.SIGTERM, 143}} {
		t.Run(name, func(t *testing.T) {
			job := shell(t, family, "-n", "3", "--mca", "odls_base_sigkill_timeout", "50ms").Start()
			started := job.Await("pid", 6)
			job.Signal(c.signal)
			job.Wait().Exits(c.code)
			started.AwaitDeaths()
		})
	}
	t.Run("finished", func(t *testing.T) {
		shell(t, `sleep 1000 >/dev/null 2>&1 & echo pid $!`, "-n", "2", "--mca", "odls_base_output_timeout", "1h").Run().OK().AwaitDeaths()
	})
	t.Run("in a group of its own", func(t *testing.T) {
		job := e2e.Mpirun(t, "-n", "2", "--mca", "odls_base_sigkill_timeout", "50ms", e2e.Need(t, "timeout"), "1000", "sh", "-c", family).Start()
		started := job.Await("pid", 4)
		job.Signal(syscall.SIGTERM)
		job.Wait().Exits(143)
		started.AwaitDeaths()
	})
}

func TestSignalsArePassedOn(t *testing.T) {
	checkSignalsArePassedOn(t, "-n", "2")
}

func checkSignalsArePassedOn(t *testing.T, options ...string) {
	t.Helper()
	const script = `trap 'echo got USR1' USR1; trap 'echo got TERM; exit' TERM; echo ready; while :; do sleep 0.05 & wait; done`
	job := shell(t, script, append(options, "--mca", "odls_base_sigkill_timeout", "60")...).Start()
	job.Await("ready", 2)
	job.Signal(syscall.SIGUSR1)
	job.Await("got USR1", 2)
	job.Signal(syscall.SIGTERM)
	job.Wait().Exits(143, "ended the job on SIGTERM").Prints("ready", "ready", "got USR1", "got USR1", "got TERM", "got TERM")
}

func TestStopAndContinue(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /proc")
	}
	hereAndThere(t, func(t *testing.T, options ...string) {
		const script = `trap 'echo alive' USR1; echo $$.; while :; do sleep 0.05 & wait; done`
		job := shell(t, script, options...).Start()
		rank, _, _ := strings.Cut(job.Await(".", 1).Stdout, ".")
		stopped := func(pid string) bool {
			stat, _ := os.ReadFile("/proc/" + pid + "/stat")
			return strings.Contains(string(stat), ") T ")
		}
		job.Signal(syscall.SIGTSTP)
		e2e.Eventually(t, "the launcher and the rank have stopped", func() bool { return stopped(strconv.Itoa(job.Process.Pid)) && stopped(rank) })
		job.Signal(syscall.SIGCONT)
		job.Signal(syscall.SIGUSR1)
		job.Await("alive", 1)
		for i, gap := range []time.Duration{20 * time.Millisecond, time.Millisecond, 50 * time.Microsecond, 0} {
			job.Signal(syscall.SIGTSTP)
			time.Sleep(gap)
			job.Signal(syscall.SIGCONT)
			time.Sleep(200 * time.Millisecond) // A launcher that is going to stop has done so.
			job.Signal(syscall.SIGUSR1)
			job.Await("alive", i+2)
		}
		job.Signal(syscall.SIGTERM)
		job.Wait().Exits(143)
	})
}

func TestSecondSignalKills(t *testing.T) {
	const script = `trap 'echo not yet' TERM; echo ready; while :; do sleep 0.05 & wait; done`
	job := shell(t, script, "-n", "1", "--mca", "odls_base_sigkill_timeout", "1h").Start()
	job.Await("ready", 1)
	job.Signal(syscall.SIGTERM)
	job.Await("not yet", 1)
	job.Signal(syscall.SIGTERM)
	job.Wait().Exits(143)
}

func TestTimeout(t *testing.T) {
	e2e.Mpirun(t, "-n", "2", "--timeout", "0.05", "sleep", "1000").Run().Exits(110, "time limit of 50ms")
	e2e.Mpirun(t, "-n", "2", "sleep", "1000").Setenv("MPIEXEC_TIMEOUT=50ms").Run().Exits(110)
	e2e.Mpirun(t, "-n", "2", "--timeout", "1000", "true").Run().OK()
}

func TestStalledReaderDoesNotKeepRanksAlive(t *testing.T) {
	unread, stdout, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer stdout.Close()
	job := shell(t, `echo pid $$ >&2; head -c 66000 /dev/zero; echo full >&2; exec yes`, "-n", "1")
	job.Stdout = stdout
	started := job.Start().Await("full", 1)
	job.Signal(syscall.SIGTERM)
	started.AwaitDeaths()
	_ = unread.Close()
	job.Wait().Exits(143)
}
