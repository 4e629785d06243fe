package core

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

func TestBoundRanksAreOversubscribedOnlyIfTheHostIs(t *testing.T) {
	const asRank = "OMPI_GO_TEST_RANK"
	if os.Getenv(asRank) != "" {
		j, err := Start(Options{})
		if err != nil {
			t.Fatal(err)
		}
		fmt.Println("oversubscribed", j.waiting().Crowded, "rebalanced", j.rebalances(j.waiting()))
		if err := j.Finalize(nil); err != nil {
			t.Fatal(err)
		}
		return
	}
	cpus := runtime.NumCPU()
	if cpus < 2 || cpus > 64 || hw.Quota(os.DirFS("/")) < 2 {
		t.Skip("needs 2 to 64 CPUs")
	}
	mpirun, rank := e2e.Build(t, "./cmd/mpirun-go"), []string{os.Args[0], "-test.run", t.Name()}
	expect := func(t *testing.T, want string, ranks int, launcher ...string) {
		args := slices.Concat(launcher[1:], []string{"-n", strconv.Itoa(ranks)}, rank)
		if r := e2e.Command(t, launcher[0], args...).Setenv(asRank + "=1").Run().OK(); strings.Count(r.Stdout, want) != ranks {
			t.Errorf("want %q from %d ranks\n%s", want, ranks, r)
		}
	}
	expect(t, "oversubscribed false rebalanced false", 2, mpirun, "--bind-to", "hwthread")
	expect(t, "oversubscribed true rebalanced true", cpus+1, mpirun, "--bind-to", "hwthread")
	expect(t, "oversubscribed true rebalanced false", cpus+1, mpirun, "--mca", "mpi_rebalance", "0")
	t.Run("a launcher on one CPU", func(t *testing.T) {
		expect(t, "oversubscribed true", 2, e2e.Need(t, "taskset"), "-c", strconv.Itoa(hw.Current().CPUs[0]), mpirun)
	})
	t.Run("Open MPI's mpirun, and a wrapper", func(t *testing.T) {
		defer func(bare []string) { rank = bare }(rank)
		rank = append([]string{"sh", "-c", `"$@"; exit`, "sh"}, rank...)
		expect(t, "oversubscribed false", 2, e2e.Need(t, "mpirun.openmpi"), "--allow-run-as-root",
			"--mca", "oob_tcp_if_include", "lo", "--use-hwthread-cpus", "--bind-to", "hwthread")
	})
	t.Run("Hydra", func(t *testing.T) {
		expect(t, "oversubscribed false", 2, e2e.Need(t, "mpiexec.mpich"),
			"-launcher", "fork", "-hosts", "127.0.0.1", "-localhost", "127.0.0.1", "-bind-to", "hwthread")
	})
}
