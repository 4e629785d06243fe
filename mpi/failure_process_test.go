package mpi_test

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

var (
	kills    = flag.Int("kills", 12, "how many ranks TestRandomKills kills")
	killSeed = flag.Int("kill-seed", 1, "the seed of the first job of TestRandomKills")
)

// mortalJob prepares a job that outlives its ranks. Unless it is told, it has no
// control channel, as under Slurm and Hydra.
func mortalJob(t *testing.T, ranks int, transport string, told bool, args ...string) *e2e.Cmd {
	settings := transports[transport]
	needsLinux(t, settings)
	line := append(mcaFlags(settings), "--enable-recovery", "-n", strconv.Itoa(ranks))
	var flags []string
	if slices.Contains(settings, "ofi") {
		flags = []string{e2e.Libfabric}
	}
	if !told {
		line = append(line, "env", "-u", "OMPI_GO_CONTROL")
	}
	return mpirun(t, slices.Concat(line, []string{e2e.Build(t, "./mpi/testdata/mortal", flags...)}, args)...)
}

func TestADeathIsNoticedWithNoLauncherAndNoTraffic(t *testing.T) {
	for _, transport := range mortalTransports {
		for _, how := range []string{"exit", "late"} {
			t.Run(transport+"/"+how, func(t *testing.T) {
				t.Parallel()
				r := mortalJob(t, 6, transport, false, "wait", how, "3").Run().Exits(0, "mpirun-go: rank 3 ", "the job goes on")
				if strings.Count(r.Stdout, "failed: Recv: process failed: rank 3 is gone") != 5 || strings.Contains(r.Stdout, "finalize:") {
					t.Error(r)
				}
				awaitDeaths(r)
				t.Log(r.Stderr)
			})
		}
	}
}

func TestWhenRecoveryFails(t *testing.T) {
	t.Run("nobody is left", func(t *testing.T) {
		mortalJob(t, 1, "tcp", true, "wait", "kill", "0").Run().Exits(137, "rank 0 was killed by SIGKILL", "no rank lived to finalize")
	})
	t.Run("the others give up", func(t *testing.T) {
		e2e.Mpirun(t, "--enable-recovery", "-n", "3", e2e.Build(t, app), "exit").Run().
			Exits(1, "rank 2 exited without calling Finalize, and then rank", "rank 2 is gone")
	})
	t.Run("an abort ends all", func(t *testing.T) {
		e2e.Mpirun(t, "--enable-recovery", "-n", "3", e2e.Build(t, app), "abort").Run().Exits(7, "rank 2 aborted")
	})
	t.Run("a death in Init", func(t *testing.T) {
		const joinAndDie = `echo cmd=init pmi_version=1 pmi_subversion=1 >&$PMI_FD; read -r _ <&$PMI_FD; kill -KILL $$`
		e2e.Mpirun(t, "--enable-recovery", "-n", "2", e2e.Build(t, app), "sum", ":", "-n", "1", "bash", "-c", joinAndDie).Run().
			Exits(137, "rank 2 was killed by SIGKILL", "while other ranks waited for it in Init")
	})
}

var (
	historyLine = regexp.MustCompile(`(?m)^rank (\d+): history (\w+)$`)
	killedLine  = regexp.MustCompile(`(?m)^mpirun-go: rank (\d+)(?: on \w+)? was killed by SIGKILL`)
)

// TestRandomKills kills ranks at random moments of a job that checks its results
// and recovers. For a long run: go test ./mpi -run RandomKills -timeout 1h -kills 500
func TestRandomKills(t *testing.T) {
	const ranks = 7
	e2e.Build(t, "./mpi/testdata/mortal") // if this skips, no run would ever kill a rank
	killed := 0
	for seed := *killSeed; killed < *kills && !t.Failed(); seed++ {
		transport, told := mortalTransports[seed%len(mortalTransports)], seed%5 == 0
		if !t.Run(fmt.Sprintf("seed %d over %s", seed, transport), func(t *testing.T) {
			r := mortalJob(t, ranks, transport, told, "chaos", strconv.Itoa(seed), strconv.Itoa(1+seed%3)).Run()
			accounted, histories := map[string]bool{}, map[string]bool{}
			deaths := killedLine.FindAllStringSubmatch(r.Stderr, -1)
			for _, m := range deaths {
				accounted[m[1]] = true
			}
			killed += len(deaths)
			for _, m := range historyLine.FindAllStringSubmatch(r.Stdout, -1) {
				if !accounted[m[1]] {
					accounted[m[1]], histories[m[2]] = true, true
				}
			}
			// A kill that comes after Finalize fails the job, as any crash there does.
			afterFinalize := r.Code == 137 && len(deaths) == strings.Count(r.Stderr, "goes on")+1
			if r.Code != 0 && !afterFinalize || len(accounted) != ranks || len(histories) != 1 || strings.Count(r.Stderr, "\n") != len(deaths) {
				t.Error(r)
			}
		}) {
			return
		}
	}
	t.Log(killed, "ranks were killed")
}
