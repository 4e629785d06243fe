//go:build cluster && linux

package cluster_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/internal/testing/e2e/cluster"
)

func TestSpawnAndConnectAcrossHosts(t *testing.T) {
	program, launcher, hydra := e2e.Build(t, "./mpi/testdata/dynamic"), e2e.Build(t, "./cmd/mpirun-go"), e2e.Need(t, "mpiexec.hydra")
	c := cluster.New(t, "a", "b")
	c.StartSSH()
	a, b := c.Hosts[0], c.Hosts[1]
	ssh := strings.TrimSpace(a.Shell(t, "command -v ssh"))
	mpiexec := func(t *testing.T, args ...string) *e2e.Cmd {
		return a.Command(t, hydra, append([]string{"-launcher", "ssh", "-launcher-exec", ssh, "-hosts", "a,b", "-n", "2", program}, args...)...)
	}
	family := func(together string) []string {
		return []string{`child 0 of 3: app 0, ["a b"], "", false`, `child 1 of 3: app 0, ["a b"], "", false`,
			`child 2 of 3: app 1, ["c"], "deep red", true`, "together " + together}
	}

	t.Run("a job on one host spawns on another", func(t *testing.T) {
		a.Command(t, launcher, "-n", "2", program, "parent", "host=b").Run().OK().Prints(family("5")...)
	})
	t.Run("so does a program with no launcher", func(t *testing.T) {
		alone := func(args ...string) *e2e.Cmd {
			return a.Command(t, "sh", append([]string{"-c", `PATH=$(dirname "$0"):$PATH exec "$@"`, launcher, program}, args...)...)
		}
		alone("parent", "host=b").Run().OK().Prints(family("4")...)

		hostfile := filepath.Join(t.TempDir(), "hosts")
		if err := os.WriteFile(hostfile, []byte("b slots=3\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		alone("parent").Setenv("OMPI_MCA_orte_default_hostfile=" + hostfile).Run().OK().Prints(family("4")...)
	})
	t.Run("jobs on two hosts meet by a name in a folder", func(t *testing.T) {
		names := "OMPI_MCA_mpi_name_dir=" + t.TempDir()
		server := mpiexec(t, "server", "ocean").Setenv(names).Start()
		server.Await("published", 1)
		b.Command(t, launcher, "-n", "3", program, "client", "ocean").Setenv(names).Run().OK().Prints("together 5")
		server.Wait().OK().Prints("published", "together 5")
	})
	t.Run("Hydra spawns", func(t *testing.T) {
		mpiexec(t, "parent").Run().OK().Prints(family("5")...)
		mpiexec(t, "generations", "2").Run().OK().Prints("ranks [0 1 2 3]")
	})
	t.Run("Hydra's failures are errors", func(t *testing.T) {
		r := mpiexec(t, "failures", "missing", "folder").Run().OK()
		if strings.Count(r.Stdout, "cannot spawn") != 2 || !strings.Contains(r.Stdout, "then 3") {
			t.Error(r)
		}
		mpiexec(t, "hopeless").Setenv("OMPI_MCA_mpi_spawn_timeout=300ms").Run().Exits(1, "mpi_spawn_timeout")
	})
	t.Run("Slurm spawns if it has room", func(t *testing.T) {
		c.StartSlurm()
		a.Command(t, "salloc", "-N2", "-n8", "srun", "--mpi=pmi2", "-N2", "-n2", program, "generations", "1").Setenv("SLURM_OVERLAP=1").Run().OK().Prints("ranks [0 1 2]")
		a.Command(t, "srun", "--mpi=pmi2", "-N2", "-n2", program, "again").Run().OK().Prints(slices.Repeat([]string{"sum 2"}, 6)...)
		r := a.Command(t, "srun", "--mpi=pmi2", "-n1", program, "hopeless").Setenv("OMPI_MCA_mpi_spawn_timeout=300ms").Run()
		if r.Code == 0 || !strings.Contains(r.Stderr, "mpi_spawn_timeout") {
			t.Error(r)
		}
	})
	t.Run("sessions under Hydra", func(t *testing.T) {
		mpiexec(t, "libraries").Run().OK().Prints("solver 2", "plotter 4")
		mpiexec(t, "again").Run().OK().Prints(slices.Repeat([]string{"sum 2"}, 6)...)
		forsaken := mpiexec(t, "again-alone").Setenv("OMPI_MCA_mpi_stall_report=100ms").Start()
		forsaken.Await("all ranks must call it again", 1)
		forsaken.Signal(syscall.SIGTERM)
		forsaken.Wait()
		mpiexec(t, "psets", ":", "-n", "1", program, "psets").Run().OK().
			Prints("ompi-go://node/0 [0 2]", "ompi-go://node/1 [1]", "ompi-go://app/0 [0 1]", "ompi-go://app/1 [2]")
	})
}
