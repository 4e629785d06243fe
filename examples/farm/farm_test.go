package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func TestAnyNumberOfWorkersAndTasks(t *testing.T) {
	want := primes{count: 9592, first: 2, last: 99991, gap: 72, gapAfter: 31397}
	for _, c := range []struct{ ranks, tasks int }{{1, 7}, {2, 1}, {5, 3}, {4, 3000}} {
		mpitest.Run(t, c.ranks, func(t testing.TB, world *mpi.Comm) {
			results, err := farm(world, cut(100_000, c.tasks))
			var got primes
			for _, r := range results {
				got.extend(r.primes)
			}
			if err != nil || world.Rank() == masterRank && got != want {
				t.Errorf("%+v: got %+v, %v", c, got, err)
			}
		})
	}
}

func TestAKilledWorkerIsReplaced(t *testing.T) {
	args := []string{"-n", "4", e2e.Build(t, "./examples/farm"), "-below", "10000000", "-tasks", "20", "-kill", "2"}
	r := e2e.Mpirun(t, append([]string{"--enable-recovery"}, args...)...).Run().Exits(0, "rank 2 was killed by SIGKILL")
	if !regexp.MustCompile(`^664579 primes below 10000000\n.*154, after 4652353\n20 tasks; by each rank: \[\d+ \d+ 0 \d+\]\nand by replacements: [1-9]`).MatchString(r.Stdout) {
		t.Error(r)
	}
	e2e.Mpirun(t, args...).Run().Exits(137, "rank 2 was killed by SIGKILL")
}

func TestAsAJob(t *testing.T) {
	farm := e2e.Build(t, "./examples/farm")
	out := e2e.Mpirun(t, "-n", "3", farm, "-below", "10000000", "-tasks", "20").Run().OK().Stdout
	if !strings.HasPrefix(out, "664579 primes below 10000000\nthe widest gap is 154, after 4652353\n20 tasks") {
		t.Error(out)
	}
	e2e.Mpirun(t, "-n", "2", farm, "-tasks", "0").Run().Exits(1, "-tasks between 1")
}
