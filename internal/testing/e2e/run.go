package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// Patience is how long a command may take, or a condition stay false, before that counts as a hang.
const Patience = 90 * time.Second

// A Cmd is a command whose output is kept, and which cannot outlive its test.
// Set the fields of the exec.Cmd (Dir, Stdin, Env) before Start or Run.
type Cmd struct {
	*exec.Cmd
	t              testing.TB
	stdout, stderr Output
	done           chan struct{}
}

// Command prepares a program to run in the environment that Environ gives.
func Command(t testing.TB, program string, args ...string) *Cmd {
	t.Helper()
	c := &Cmd{Cmd: exec.Command(program, args...), t: t, done: make(chan struct{})}
	c.Env, c.Stdout, c.Stderr = Environ(t), &c.stdout, &c.stderr
	c.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	c.WaitDelay = 5 * time.Second
	return c
}

// Mpirun prepares a run of mpirun-go.
func Mpirun(t testing.TB, args ...string) *Cmd {
	t.Helper()
	return Command(t, Build(t, "./cmd/mpirun-go"), args...)
}

// Setenv adds NAME=VALUE entries to the command's environment.
func (c *Cmd) Setenv(entries ...string) *Cmd {
	c.Env = append(c.Env, entries...)
	return c
}

// Run starts the command and waits for it.
func (c *Cmd) Run() Result {
	c.t.Helper()
	return c.Start().Wait()
}

// Start starts the command. Its process group is killed if it still runs when the test ends.
func (c *Cmd) Start() *Cmd {
	c.t.Helper()
	if err := c.Cmd.Start(); err != nil {
		c.t.Fatal(err)
	}
	go func() {
		_ = c.Cmd.Wait() // ProcessState tells how it ended.
		close(c.done)
	}()
	c.t.Cleanup(c.kill)
	return c
}

func (c *Cmd) ended() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

func (c *Cmd) kill() {
	if !c.ended() {
		_ = syscall.Kill(-c.Process.Pid, syscall.SIGKILL)
		<-c.done
	}
}

// Signal sends a signal to the started command.
func (c *Cmd) Signal(sig os.Signal) {
	c.t.Helper()
	if err := c.Process.Signal(sig); err != nil {
		c.t.Fatalf("sending %v: %v\n%s", sig, err, c.result())
	}
}

// Await waits until standard output and standard error together hold text count times, and
// returns the output so far.
func (c *Cmd) Await(text string, count int) Result {
	c.t.Helper()
	for deadline := time.Now().Add(Patience); ; time.Sleep(2 * time.Millisecond) {
		ended, r := c.ended(), c.result()
		if strings.Count(r.Stdout, text)+strings.Count(r.Stderr, text) >= count {
			return r
		}
		if ended || time.Now().After(deadline) {
			c.t.Fatalf("waited in vain for %d of %q\n%s", count, text, r)
		}
	}
}

// Wait waits for the started command, and fails the test if it hangs.
func (c *Cmd) Wait() Result {
	c.t.Helper()
	select {
	case <-c.done:
	case <-time.After(Patience):
		c.kill()
		c.t.Fatalf("still running after %v\n%s", Patience, c.result())
	}
	return c.result()
}

func (c *Cmd) result() Result {
	r := Result{t: c.t, args: c.Args, Code: -1}
	if c.ended() {
		r.Code = c.ProcessState.ExitCode()
		if status, ok := c.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
			r.Code = 128 + int(status.Signal())
		}
	}
	r.Stdout, r.Stderr = c.stdout.String(), c.stderr.String()
	return r
}

// A Result is what a command printed and how it ended.
type Result struct {
	Stdout, Stderr string
	Code           int // 128+N after signal N, and -1 while it runs

	t    testing.TB
	args []string
}

func (r Result) String() string {
	return fmt.Sprintf("command: %q\nexit code: %d\nstdout:\n%.8000s\nstderr:\n%.8000s", r.args, r.Code, r.Stdout, r.Stderr)
}

// OK fails the test unless the command exited with 0.
func (r Result) OK() Result {
	r.t.Helper()
	return r.Exits(0)
}

// Exits fails the test unless the command exited with code and its standard error holds every text.
func (r Result) Exits(code int, texts ...string) Result {
	r.t.Helper()
	if r.Code != code {
		r.t.Fatalf("want exit code %d\n%s", code, r)
	}
	for _, text := range texts {
		if !strings.Contains(r.Stderr, text) {
			r.t.Fatalf("want %q on standard error\n%s", text, r)
		}
	}
	return r
}

// Lines returns the lines of standard output, sorted, since ranks print in any order.
func (r Result) Lines() []string {
	if r.Stdout == "" {
		return nil
	}
	return slices.Sorted(strings.SplitSeq(strings.TrimSuffix(r.Stdout, "\n"), "\n"))
}

// Prints fails the test unless standard output is exactly these lines, in any order.
func (r Result) Prints(lines ...string) Result {
	r.t.Helper()
	if want := slices.Sorted(slices.Values(lines)); !slices.Equal(r.Lines(), want) {
		r.t.Fatalf("want the lines\n%s\n%s", strings.Join(want, "\n"), r)
	}
	return r
}

// AwaitDeaths waits until every process that printed a line "pid N" has ended.
func (r Result) AwaitDeaths() {
	r.t.Helper()
	pids := regexp.MustCompile(`(?m)^pid (\d+)$`).FindAllStringSubmatch(r.Stdout+"\n"+r.Stderr, -1)
	if pids == nil {
		r.t.Fatalf("no process printed its pid\n%s", r)
	}
	for _, match := range pids {
		pid, _ := strconv.Atoi(match[1])
		Eventually(r.t, "process "+match[1]+" has ended", func() bool { return !Alive(pid) })
	}
}

// Eventually waits for a condition, and fails the test if it stays false.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !condition(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited %v in vain until %s", Patience, what)
		}
	}
}

// Alive reports whether a process exists and is no zombie, which a container's init may never reap.
func Alive(pid int) bool {
	if stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); err == nil {
		return !bytes.HasPrefix(stat[bytes.LastIndexByte(stat, ')')+1:], []byte(" Z"))
	}
	return syscall.Kill(pid, 0) == nil
}

// Output collects what several goroutines write.
type Output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *Output) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

// String returns what has been written so far.
func (b *Output) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
