package main

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

// hereAndThere runs check with the options for one rank on this host, and for one on another.
func hereAndThere(t *testing.T, check func(t *testing.T, options ...string)) {
	t.Parallel()
	for name, options := range map[string][]string{"here": {"-n", "1"}, "there": onHosts("a", "-n", "1")} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			check(t, options[:len(options):len(options)]...)
		})
	}
}

func bash(t *testing.T, script string, options ...string) *e2e.Cmd {
	t.Helper()
	return e2e.Mpirun(t, append(options, "bash", "-c", script)...)
}

// pipe returns a pipe that the test reads when it likes, or never.
func pipe(t *testing.T) (r, w *os.File) {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = r.Close(), w.Close() })
	return r, w
}

// withDescriptor is for f.Fd, which would make the pipe blocking.
func withDescriptor(t *testing.T, f *os.File, use func(fd int) error) {
	t.Helper()
	raw, err := f.SyscallConn()
	if err != nil {
		t.Fatal(err)
	}
	if failed := raw.Control(func(fd uintptr) { err = use(int(fd)) }); failed != nil || err != nil {
		t.Fatal(failed, err)
	}
}

func awaitFull(t *testing.T, w *os.File) {
	t.Helper()
	e2e.Eventually(t, "the pipe is full", func() (full bool) {
		withDescriptor(t, w, func(fd int) error {
			n, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}, 0)
			full = n == 0 && err == nil
			return nil
		})
		return full
	})
}

func TestOutputFilterMayFinish(t *testing.T) {
	scripts := map[string]string{"that holds the output": `exec seq 1000 > >(sleep 2; cat >"$OUT")`}
	if runtime.GOOS == "linux" {
		scripts["that only reads a pipe"] = `exec seq 1000 > >(exec >"$OUT" 2>&1; sleep 2; cat)`
		scripts["in the rank's own group"] = `exec timeout 1000 bash -c 'exec seq 1000 > >(sleep 2; cat >"$OUT")'`
	}
	for name, script := range scripts {
		t.Run(name, func(t *testing.T) {
			hereAndThere(t, func(t *testing.T, options ...string) {
				out := filepath.Join(t.TempDir(), "out")
				bash(t, script, append(options, "-x", "OUT="+out)...).Run().OK()
				if text, err := os.ReadFile(out); strings.Count(string(text), "\n") != 1000 {
					t.Errorf("the filter wrote %d bytes, %v", len(text), err)
				}
			})
		})
	}
}

func TestStragglerIsKilledAndNamed(t *testing.T) {
	hereAndThere(t, func(t *testing.T, options ...string) {
		r := bash(t, `sleep 1000 & echo pid $!`, append(options, "--mca", "odls_base_output_timeout", "100ms")...).Run()
		r.Exits(0, "killed ", "("+strings.TrimSpace(r.Stdout)+"), still holding the job's output 100ms after the last rank").AwaitDeaths()
	})
}

func TestChildThatHasItsRanksInputIsNoFilter(t *testing.T) {
	t.Parallel()
	const script = `sleep 1000 <&0 >/dev/null 2>&1 & echo pid $!`
	r := bash(t, script, "-n", "3", "--stdin", "all", "--mca", "odls_base_output_timeout", "5s").Run().OK()
	if r.AwaitDeaths(); r.Stderr != "" {
		t.Errorf("the job waited for a child that holds no output\n%s", r)
	}
}

func TestFilterIsNotBlamedForASlowReader(t *testing.T) {
	t.Parallel()
	r, w := pipe(t)
	job := bash(t, `head -c 1000000 /dev/zero &`, "-n", "1", "--mca", "odls_base_output_timeout", "2s")
	job.Stdout = w
	job.Start()
	awaitFull(t, w)
	_ = w.Close()
	time.Sleep(3 * time.Second)
	if text, err := io.ReadAll(r); len(text) != 1000000 {
		t.Errorf("read %d bytes, %v\n%s", len(text), err, job.Wait())
	}
	job.Wait().OK()
}

func TestDaemonDoesNotHoldTheJob(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs setsid")
	}
	hereAndThere(t, func(t *testing.T, options ...string) {
		r := bash(t, `setsid sleep 200 & echo $!`, append(options, "--mca", "odls_base_output_timeout", "1h")...).Run().OK()
		pid, err := strconv.Atoi(strings.TrimSpace(r.Stdout))
		if err != nil || !e2e.Alive(pid) {
			t.Fatalf("the daemon is gone\n%s", r)
		}
		_ = syscall.Kill(pid, syscall.SIGKILL)
	})
}

func TestRemoteRankMayLeaveInputUnread(t *testing.T) {
	t.Parallel()
	// Each rank lives on for a while after its input is closed, so that the agent meets SIGPIPE.
	for _, script := range []string{`head -n 1; exec <&-; sleep 0.3`, `head -n 1; exec "$RANK" late <&-`} {
		job := shell(t, script, onHosts("a", "-x", "RANK="+rankProgram(t))...)
		job.Stdin = strings.NewReader(strings.Repeat("line\n", 1<<20))
		if r := job.Run().OK(); !strings.HasPrefix(r.Stdout, "line\n") {
			t.Error(r)
		}
	}
	if r := shell(t, `(yes; echo $? >&2) | head -n 1`, onHosts("a")...).Run().OK(); r.Stderr != "141\n" {
		t.Errorf("a rank's own SIGPIPE must still end it\n%s", r)
	}
}

func TestOutputMayTurnNonblocking(t *testing.T) {
	t.Parallel()
	r, w := pipe(t)
	input, feed := pipe(t)
	job := shell(t, `echo ready >&2; read -r go; head -c 1000000 /dev/zero`, "-n", "1")
	job.Stdin, job.Stdout = input, w
	job.Start().Await("ready", 1)
	withDescriptor(t, w, func(fd int) error { return unix.SetNonblock(fd, true) })
	_ = feed.Close()
	awaitFull(t, w)
	_ = w.Close()
	text, _ := io.ReadAll(r)
	if job.Wait().OK(); len(text) != 1000000 {
		t.Errorf("read %d bytes", len(text))
	}
}

func TestUnreadOutputDoesNotHoldTheLauncher(t *testing.T) {
	start := func(t *testing.T, script string, options ...string) *e2e.Cmd {
		_, w := pipe(t)
		job := shell(t, script, options...)
		job.Stdout, job.Stderr = w, w
		go func() { _, _ = w.Write(make([]byte, 1<<20)) }()
		awaitFull(t, w)
		return job.Start()
	}
	t.Run("timeout", func(t *testing.T) {
		hereAndThere(t, func(t *testing.T, options ...string) {
			start(t, "exec yes", append(options, "--timeout", "0.5")...).Wait().Exits(110)
		})
	})
	t.Run("timeout after a failure", func(t *testing.T) {
		t.Parallel()
		if r := start(t, "exit 3", "-n", "1", "--timeout", "2").Wait(); r.Code != 3 && r.Code != 110 {
			t.Error(r)
		}
	})
	t.Run("signal", func(t *testing.T) {
		t.Parallel()
		start(t, "kill -TERM $PPID; exec yes", "-n", "1").Wait().Exits(143)
	})
}
