//go:build cluster && linux

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

// quitUntil asks for reports until one matches all the patterns, since ranks take a while to get where they stay.
func quitUntil(t *testing.T, job *e2e.Cmd, patterns ...string) {
	t.Helper()
	var r e2e.Result
	for reports := 1; reports <= 10; reports++ {
		job.Signal(syscall.SIGQUIT)
		r = job.Await("hosts and process ids", reports)
		last := r.Stderr[strings.LastIndex(r.Stderr, "the job goes on"):]
		if !slices.ContainsFunc(patterns, func(p string) bool { return !regexp.MustCompile(p).MatchString(last) }) {
			return
		}
	}
	t.Fatalf("no report has all of %q\n%s", patterns, r)
}

func TestHangReportFindsACProgramOutsideMPI(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("only there are blocked threads unwound")
	}
	release := filepath.Join(t.TempDir(), "release")
	job := mpirun(t, "-n", "5", compile(t, "mpicc.mpich", "outside.c"), release).Start()
	job.Await("ready", 5)
	const fromMain = `, from main at guest/outside.c:\d+\n`
	quitUntil(t, job,
		`rank 0: not waiting in MPI: \w*poll, in polls at guest/outside.c:\d+`+fromMain,
		`rank 1: not waiting in MPI: \w*pthread_mutex_lock, in locks at guest/outside.c:\d+`+fromMain,
		`rank 2: not waiting in MPI: running, in spins at guest/outside.c:\d+`+fromMain,
		`rank 3: not waiting in MPI: \w*write\n`,
		`rank 4: not waiting in MPI: running, in misleads at `)
	if err := os.WriteFile(release, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	job.Wait().OK()
}

func TestHangReportFindsPythonOutsideMPI(t *testing.T) {
	const script = `from mpi4py import MPI
import time
def sleeps(): time.sleep(1000)
def spins():
  while True: pass
print("ready", flush=True)
[sleeps, spins][MPI.COMM_WORLD.rank]()`
	job := mpirun(t, "-n", "2", python(t), "-c", script).Start()
	job.Await("ready", 2)
	quitUntil(t, job, `rank 0: not waiting in MPI: \w*sleep, in sleeps at <string>:3\n`, `rank 1: not waiting in MPI: running, in spins at <string>:5\n`)
}
