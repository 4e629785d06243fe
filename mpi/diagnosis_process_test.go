package mpi_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

func stuck(t *testing.T) string { return e2e.Build(t, "./mpi/testdata/stuck") }

// stuckAt returns the place of the line of that program which ends in a comment.
func stuckAt(t *testing.T, comment string) string {
	source, err := os.ReadFile("testdata/stuck/main.go")
	must(t, err)
	i := slices.IndexFunc(strings.Split(string(source), "\n"), func(line string) bool { return strings.HasSuffix(line, " // "+comment) })
	return fmt.Sprintf(", at stuck/main.go:%d", i+1)
}

// quitUntil asks for reports until they have shown all the texts, since ranks take a while to get where they stay.
func quitUntil(t *testing.T, job *e2e.Cmd, texts ...string) {
	t.Helper()
	const heading = "the job goes on"
	var r e2e.Result
	for reports := 1; reports <= 20; reports++ {
		job.Signal(syscall.SIGQUIT)
		r = job.Await(heading, reports)
		last := r.Stderr[strings.LastIndex(r.Stderr, heading):]
		if !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(last, text) }) {
			return
		}
	}
	t.Fatalf("no report has all of %q\n%s", texts, r)
}

func TestReportOnSIGQUIT(t *testing.T) {
	t.Parallel()
	job := e2e.Mpirun(t, "-n", "5", stuck(t), "medley").Start()
	job.Await("ready", 5)
	quitUntil(t, job,
		"rank 0: polling with Iprobe from rank 1, tag 3, on world"+stuckAt(t, "probe"),
		"rank 1: on the Done channel of Irecv from rank 2, tag 4, on world"+stuckAt(t, "done"),
		"rank 2: in Barrier on world"+stuckAt(t, "barrier")+"; not yet called by ranks 0-1,3-4",
		"rank 3: not waiting in MPI: time.Sleep, in main.medley"+stuckAt(t, "sleep")[1:]+", from main.main.func1 at",
		"rank 4: in Finalize; not yet called by ranks 0-3",
		"cycle: rank 0 waits for rank 1, which waits for rank 2, which waits for rank 0")
	job.Signal(syscall.SIGTERM)
	job.Wait().Exits(128 + int(syscall.SIGTERM))
}

func TestReportOfAJobThatMoves(t *testing.T) {
	t.Parallel()
	job := e2e.Mpirun(t, "-n", "2", stuck(t), "endless").Start()
	job.Await("ready", 2)
	want := "rank 1: in RecvValue from rank 0, tag 6, on world" + stuckAt(t, "value") + "; still moving"
	reports := 0
	e2e.Eventually(t, "a report shows "+want, func() bool {
		job.Signal(syscall.SIGQUIT)
		reports++
		return strings.Contains(job.Await("the job goes on", reports).Stderr, want)
	})
}

func TestReportOfRanksInInit(t *testing.T) {
	t.Parallel()
	job := e2e.Mpirun(t, "-n", "3", "sh", "-c", `echo ready; exec "$0" late`, stuck(t)).Start()
	job.Await("ready", 3)
	e2e.Eventually(t, "two ranks to wait in Init", func() bool {
		job.Signal(syscall.SIGQUIT)
		return strings.Contains(job.Await("rank", 1).Stderr, "rank 0: running, and has not called Init\n  ranks 1-2: in Init")
	})
}

func TestReportAtTheTimeLimit(t *testing.T) {
	t.Parallel()
	e2e.Mpirun(t, "-n", "2", "--timeout", "3", "--mca", "mpi_spin_time", "1h", stuck(t), "ring").Run().Exits(110, "time limit of 3s",
		"rank 0: in Recv from rank 1, tag 7, on world"+stuckAt(t, "ring"), "cycle: rank 0 waits for rank 1, which waits for rank 0")
}

func TestReportOfAStall(t *testing.T) {
	t.Parallel()
	shell := filepath.Join(e2e.Root(t), "cmd/mpirun-go/testdata/fakessh")
	for name, args := range map[string][]string{
		"one host":      {"-n", "4"},
		"remote agents": {"--mca", "plm_rsh_agent", shell, "--host", "a:2,b:2"},
		"heartbeats":    {"-n", "4", "--mca", "btl", "self,portals4", "--mca", "mpi_stall_report", "1200ms"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if name != "heartbeats" {
				args = append(args, "--mca", "mpi_stall_report", "200ms")
			}
			job := e2e.Mpirun(t, append(args, stuck(t), "ring")...).Start()
			job.Await("nothing moving", 1)
			quitUntil(t, job)
			job.Signal(syscall.SIGTERM)
			r := job.Wait().Exits(128+int(syscall.SIGTERM), "(mpi_stall_report):\n  ranks 0-3: in Recv from rank+1, tag 7, on world"+stuckAt(t, "ring"))
			if strings.Count(r.Stderr, "nothing moving") != 1 {
				t.Errorf("want one report of the stall\n%s", r)
			}
		})
	}
}

func TestATraceOfPollsIsNoMovement(t *testing.T) {
	t.Parallel()
	job := e2e.Mpirun(t, "-n", "2", "--trace", filepath.Join(t.TempDir(), "trace.json"), "--mca", "mpi_stall_report", "1s", stuck(t), "polls").Start()
	job.Await("nothing moving", 1)
	job.Signal(syscall.SIGTERM)
	job.Wait().Exits(128+int(syscall.SIGTERM), "ranks 0-1: polling with Test for Irecv from any rank, tag 7")
}

func TestReportOfAStoppedRank(t *testing.T) {
	t.Parallel()
	shell := filepath.Join(e2e.Root(t), "cmd/mpirun-go/testdata/fakessh")
	job := e2e.Mpirun(t, "--mca", "plm_rsh_agent", shell, "--host", "a,b", "--mca", "mpi_stall_report", "200ms",
		"sh", "-c", `"$0" stopped; exit`, stuck(t)).Start()
	pids := job.Await("is process", 2).Lines()
	slices.Sort(pids)
	job.Await("rank 1: no answer on b: stopped", 1)
	job.Await(fmt.Sprintf("  hosts and process ids:\n    rank 0 on a: %s\n    rank 1 on b: %s\n", strings.Fields(pids[0])[3], strings.Fields(pids[1])[3]), 1)
}

func TestRankOutsideMPISpeaksForItself(t *testing.T) {
	t.Parallel()
	job := e2e.Mpirun(t, "-n", "5", "--mca", "mpi_outside_report", "1s", "env", "-u", "OMPI_GO_CONTROL", stuck(t), "medley").Start()
	host, err := os.Hostname()
	must(t, err)
	job.Await("ompi-go: rank 3 has neither waited nor communicated for 1s (mpi_outside_report):\n"+
		"  rank 3: not waiting in MPI: time.Sleep, in main.medley"+stuckAt(t, "sleep")[1:], 1)
	job.Await("rank 3 on "+host+": ", 1)
}

func TestNoReportWhileARankWorks(t *testing.T) {
	t.Parallel()
	if r := e2e.Mpirun(t, "-n", "2", "--mca", "mpi_stall_report", "300ms", stuck(t), "slow").Run().OK(); r.Stderr != "" {
		t.Error(r)
	}
}

func TestReportWithNoControlChannel(t *testing.T) {
	t.Parallel()
	job := e2e.Mpirun(t, "-n", "2", "--mca", "mpi_stall_report", "200ms", "env", "-u", "OMPI_GO_CONTROL", stuck(t), "ring").Start()
	job.Await("has waited 200ms with nothing moving", 2)
	job.Await("rank 1: in Recv from rank 0, tag 7, on world"+stuckAt(t, "ring"), 1)
}

func TestOutOfDescriptors(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs shared memory")
	}
	t.Parallel()
	var jobs []*e2e.Cmd // all at once, since each mostly sleeps
	for _, btl := range []string{"shm", "tcp", "portals4"} {
		for _, how := range [][]string{{"0", "sends"}, {"0", "receives"}, {"1", "sends"}, {"1", "receives"}} {
			jobs = append(jobs, e2e.Mpirun(t, "-n", "4", "--mca", "btl", "self,"+btl, stuck(t), "starved", how[0], how[1]).Start())
		}
	}
	for _, job := range jobs {
		job.Wait().Exits(1, "rank 3", "raise ulimit -n, which is 64")
	}
}
