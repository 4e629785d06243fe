package mpi_test

import (
	"crypto/rand"
	"flag"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

var spawnRounds = flag.Int("spawn-rounds", 30, "how often TestRoundsOfSpawningLeakNothing spawns")

func dynamic(t *testing.T) string { return e2e.Build(t, "./mpi/testdata/dynamic") }

// launchDynamic prepares a run with no launcher, or with the given options of mpirun-go.
func launchDynamic(t *testing.T, options []string, args ...string) *e2e.Cmd {
	const loopback = "OMPI_MCA_btl_tcp_if_include=127.0.0.0/8"
	if options == nil {
		return e2e.Command(t, dynamic(t), args...).Setenv(loopback)
	}
	return e2e.Mpirun(t, slices.Concat(options, []string{dynamic(t)}, args)...).Setenv(loopback)
}

// underEachLauncher gives test the number of ranks that it gets.
func underEachLauncher(t *testing.T, test func(t *testing.T, ranks int, options []string)) {
	t.Parallel()
	shell := filepath.Join(e2e.Root(t), "cmd/mpirun-go/testdata/fakessh")
	for name, options := range map[string][]string{
		"no launcher": nil, "one host": {"-n", "2"}, "remote agents": {"--mca", "plm_rsh_agent", shell, "--host", "a:2,b:2", "-n", "2"},
	} {
		t.Run(name, func(t *testing.T) { test(t, pick(options == nil, 2, 1), options) })
	}
}

func TestSessionsSideBySideAndInTurn(t *testing.T) {
	underEachLauncher(t, func(t *testing.T, ranks int, options []string) {
		launchDynamic(t, options, "libraries").Run().OK().Prints(fmt.Sprint("solver ", ranks), fmt.Sprint("plotter ", 2*ranks))
		launchDynamic(t, options, "again").Run().OK().Prints(slices.Repeat([]string{fmt.Sprint("sum ", ranks)}, 3*ranks)...)
	})
}

func TestSessionsInTurnWithNoControlChannel(t *testing.T) {
	t.Parallel()
	e2e.Mpirun(t, "-n", "2", "env", "-u", "OMPI_GO_CONTROL", dynamic(t), "again").Run().OK().Prints(slices.Repeat([]string{"sum 2"}, 6)...)
}

func TestEachProgramIsAProcessSet(t *testing.T) {
	t.Parallel()
	launchDynamic(t, []string{"-n", "1"}, "psets", ":", "-n", "3", dynamic(t), "psets", ":", "-n", "1", dynamic(t), "psets").Run().OK().
		Prints("ompi-go://node/0 [0 1 2 3 4]", "ompi-go://app/0 [0]", "ompi-go://app/1 [1 2 3]", "ompi-go://app/2 [4]")
	launchDynamic(t, []string{"-n", "1"}, "spawn-psets").Run().OK().
		Prints("ompi-go://node/0 [0 1 2 3 4]", "ompi-go://app/0 [0]", "ompi-go://app/1 [1]", "ompi-go://app/2 [2 3 4]")
}

func TestSpawn(t *testing.T) {
	underEachLauncher(t, func(t *testing.T, ranks int, options []string) {
		launchDynamic(t, options, "parent", "appnum=7").Run().OK().Prints(`child 0 of 3: app 0, ["a b"], "", false`,
			`child 1 of 3: app 0, ["a b"], "", false`, `child 2 of 3: app 7, ["c"], "deep red", true`, fmt.Sprint("together ", ranks+3))
		launchDynamic(t, options, "generations", "2").Run().OK().Prints(fmt.Sprint("ranks ", []int{0, 1, 2, 3}[:ranks+2]))
	})
}

func TestGoroutinesSpawnAtOnce(t *testing.T) {
	t.Parallel()
	launchDynamic(t, nil, "at-once").Run().OK().Prints("asked for 1 and got 1", "asked for 2 and got 2", "asked for 3 and got 3")
}

func TestASpawnedJobAbortsWithItsCode(t *testing.T) {
	underEachLauncher(t, func(t *testing.T, _ int, options []string) {
		launchDynamic(t, options, "deserted").Run().Exits(7, "rank 0 of spawned job 2 (dynamic)")
	})
}

func TestASpawnThatFailsIsOnlyAnError(t *testing.T) {
	underEachLauncher(t, func(t *testing.T, ranks int, options []string) {
		r := launchDynamic(t, options, "failures", "missing", "folder", "exit", "no-init", "params", "slow").Run().OK()
		for _, want := range []string{
			"missing: Spawn: cannot spawn: .*no such program", "folder: Spawn: cannot spawn: .*/no/such/folder",
			"exit: Spawn: cannot spawn: .*exited with code 3", "no-init: Spawn: cannot spawn: .*without calling Init",
			"params: Spawn: ranks disagree: mpi_check_collectives", "slow: Spawn: cannot spawn: context canceled", fmt.Sprint("then ", ranks+1),
		} {
			if !regexp.MustCompile(want).MatchString(r.Stdout) {
				t.Errorf("want %q\n%s", want, r)
			}
		}
	})
}

func TestTheDeathOfASpawnedRank(t *testing.T) {
	underEachLauncher(t, func(t *testing.T, ranks int, options []string) {
		const death = "rank 1 of spawned job 2 (dynamic)"
		launchDynamic(t, options, "bereaved").Setenv("OMPI_MCA_mpi_ft_enable=true", "SERVICE="+rand.Text()).Run().
			Exits(0, death).Prints(fmt.Sprint("true [1] together ", ranks+1))
		if r := launchDynamic(t, options, "bereaved").Setenv("SERVICE=" + rand.Text()).Run(); r.Code == 0 || !strings.Contains(r.Stderr, death) {
			t.Errorf("without recovery, the job should have failed\n%s", r)
		}
	})
}

func TestJobsThatStartApartMeetByAName(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has the sockets that carry names from job to job")
	}
	underEachLauncher(t, func(t *testing.T, ranks int, options []string) {
		service, together := rand.Text(), fmt.Sprint("together ", ranks+3)
		server := launchDynamic(t, options, "server", service).Start()
		server.Await("published", 1)
		launchDynamic(t, []string{"-n", "3"}, "client", service).Run().OK().Prints(together)
		server.Wait().OK().Prints("published", together)
	})
}

func TestReportOfAStallAcrossJobs(t *testing.T) {
	t.Parallel()
	job := launchDynamic(t, []string{"-n", "1", "--mca", "mpi_stall_report", "200ms"}, "stuck").Start()
	job.Await("spawned", 1)
	quitUntil(t, job, `rank 0: in Recv from rank 1, tag 7, on "children"`, `rank 1: in Recv from rank 0, tag 7, on "parent"`,
		"cycle: rank 0 waits for rank 1, which waits for rank 0", "spawned job 2 (dynamic)")
	job.Signal(syscall.SIGTERM)
	job.Wait().Exits(128 + int(syscall.SIGTERM))
}

func TestASpawnedJobKeepsItsOwnMetrics(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	launchDynamic(t, []string{"-n", "1", "--mca", "metrics_dir", dir}, "generations", "2").Run().OK()
	wantText(t, "the files", len(surely(filepath.Glob(filepath.Join(dir, "*rank-0.prom")))), 3)
}

func TestTheLauncherServesTheMetricsOfLivingJobs(t *testing.T) {
	t.Parallel()
	job := launchDynamic(t, []string{"-n", "1", "--metrics-listen", "127.0.0.1:0"}, "successor").Start()
	url := regexp.MustCompile(`http://\S+`).FindString(job.Await("/metrics\n", 1).Stderr)
	up, want := regexp.MustCompile(`(?m)^ompi_rank_up.*`), []string{`ompi_rank_up{rank="0"} 1`, `ompi_rank_up{rank="2"} 1`}
	for deadline := time.Now().Add(e2e.Patience); ; time.Sleep(20 * time.Millisecond) {
		reply, err := http.DefaultClient.Do(surely(http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)))
		if err != nil {
			t.Fatal(err)
		}
		got := up.FindAllString(string(surely(io.ReadAll(reply.Body))), -1)
		if must(t, reply.Body.Close()); slices.Equal(got, want) {
			break
		} else if time.Now().After(deadline) {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
	job.Signal(syscall.SIGTERM)
	job.Wait().Exits(128 + int(syscall.SIGTERM))
}

func TestRoundsOfSpawningLeakNothing(t *testing.T) {
	t.Parallel()
	// With no launcher, the one process holds the launcher's part as well.
	r := launchDynamic(t, nil, "rounds", strconv.Itoa(*spawnRounds)).Run().OK()
	var files, goroutines, heap [2]int
	surely(fmt.Sscan(r.Stdout, &files[0], &goroutines[0], &heap[0], &files[1], &goroutines[1], &heap[1]))
	if files[1] > files[0] || goroutines[1] > goroutines[0] || heap[1] > heap[0]+256<<10+*spawnRounds<<10 {
		t.Errorf("descriptors, goroutines or bytes have grown:\n%s", r.Stdout)
	}
}
