package mpitest

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// rankT is the testing.TB of one rank. It names the rank in all that it reports,
// and ends the job, not the test's own goroutine.
type rankT struct {
	testing.TB
	job  *testJob
	rank int
}

func line(args ...any) string { return strings.TrimSuffix(fmt.Sprintln(args...), "\n") }

func (t *rankT) Log(args ...any) {
	t.Helper()
	t.TB.Logf("rank %d: %s", t.rank, line(args...))
}

func (t *rankT) Logf(format string, args ...any) {
	t.Helper()
	t.Log(fmt.Sprintf(format, args...))
}

// Error keeps quiet once a rank has ended the job: what follows is only the echo of that.
func (t *rankT) Error(args ...any) {
	t.Helper()
	if t.job.world.Cause() == nil {
		t.TB.Errorf("rank %d: %s", t.rank, line(args...))
	}
}

func (t *rankT) Errorf(format string, args ...any) {
	t.Helper()
	t.Error(fmt.Sprintf(format, args...))
}

func (t *rankT) Fail() {
	t.Helper()
	t.Error("failed")
}

func (t *rankT) Fatal(args ...any) {
	t.Helper()
	t.Error(args...)
	t.stop("failed")
}

func (t *rankT) Fatalf(format string, args ...any) {
	t.Helper()
	t.Fatal(fmt.Sprintf(format, args...))
}

func (t *rankT) FailNow() {
	t.Helper()
	t.Fatal("failed")
}

func (t *rankT) Skip(args ...any) {
	t.Helper()
	t.Log(args...)
	t.SkipNow()
}

func (t *rankT) Skipf(format string, args ...any) {
	t.Helper()
	t.Skip(fmt.Sprintf(format, args...))
}

func (t *rankT) SkipNow() {
	if t.job.world.Cause() == nil {
		t.job.skipped.Store(true)
	}
	t.stop("skipped the test")
}

func (t *rankT) stop(why string) {
	t.job.world.Abort(fmt.Errorf("rank %d %s", t.rank, why))
	runtime.Goexit()
}
