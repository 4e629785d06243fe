//go:build cluster && linux

package cluster_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/internal/testing/e2e/cluster"
)

func bareClient(t *testing.T) string {
	return e2e.Build(t, "./internal/testing/e2e/cluster/testdata/client")
}

func fate(t *testing.T) string { return e2e.Build(t, "./internal/testing/e2e/cluster/testdata/fate") }

func dynamic(t *testing.T) string { return e2e.Build(t, "./mpi/testdata/dynamic") }

// onLastRank wraps a program, of which the last of four ranks first runs a line of the shell's.
func onLastRank(line string, program ...string) []string {
	return append([]string{"sh", "-c", `if [ $PMIX_RANK = 3 ]; then ` + line + `; fi; exec "$@"`, "sh"}, program...)
}

func expectGone(t *testing.T, c *cluster.Cluster, program string) {
	t.Helper()
	for _, h := range c.Hosts {
		e2e.Eventually(t, "no rank is left on "+h.Name, func() bool { return len(h.Processes(program)) == 0 })
	}
}

// checkPMIx is for a launcher that puts two ranks on each of two hosts.
func checkPMIx(t *testing.T, c *cluster.Cluster, launch func(t *testing.T, args ...string) *e2e.Cmd) {
	checkMPI(t, 4, launch)
	t.Run("the choice is shown", func(t *testing.T) {
		r := launch(t, e2e.Build(t, "./cmd/ompi-info-go"), "--select").Run().OK()
		if !strings.Contains(r.Stdout, "(ranks 4, nodes 2, hosts 2)") || !strings.Contains(r.Stdout, "rte for joining the job: pmix\n") || r.Stderr != "" {
			t.Error(r)
		}
	})
	t.Run("all hear why one rank cannot start", func(t *testing.T) {
		r := launch(t, onLastRank("export OMPI_MCA_pml_ob1_priority=high", fate(t), "start")...).Run()
		if r.Code == 0 || strings.Count(r.Stdout, "rank 3 could not start") != 3 || strings.Count(r.Stdout, "not a number") != 4 {
			t.Error(r)
		}
	})
	t.Run("a rank that is late for Init is missed", func(t *testing.T) {
		gate := filepath.Join(t.TempDir(), "open")
		late := onLastRank("until [ -e "+gate+" ]; do sleep 0.05; done", "env", "OMPI_MCA_mpi_stall_report=200ms", alltoall(t))
		job := launch(t, late...).Start()
		job.Await("in Init (mpi_stall_report): not all ranks have called it", 3)
		if err := os.WriteFile(gate, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		job.Wait().OK().Prints("ok", "ok", "ok", "ok")
	})
	t.Run("a rank's child is a job of one", func(t *testing.T) {
		launch(t, fate(t), "parent").Run().OK().Prints(slices.Repeat([]string{"a job of 1"}, 4)...)
	})
	t.Run("one program after another", func(t *testing.T) {
		launch(t, "sh", "-ec", `for i in $(seq 20); do "$0"; done`, alltoall(t)).Run().OK().Prints(slices.Repeat([]string{"ok"}, 4*20)...)
	})
	t.Run("abort", func(t *testing.T) {
		launch(t, fate(t), "abort").Run().Exits(7, "ompi-go: rank 3")
		expectGone(t, c, "fate")
	})
	t.Run("a server that cannot be served", func(t *testing.T) {
		r := launch(t, "env", "PMIX_SECURITY_MODE=munge", alltoall(t)).Run().Prints()
		if r.Code == 0 || !strings.Contains(r.Stderr, `PMIX_SECURITY_MODE is "munge"`) {
			t.Error(r)
		}
	})
}

func TestSlurmPMIx(t *testing.T) {
	c := cluster.New(t, "a", "b")
	c.StartSlurm()
	srun := func(t *testing.T, args ...string) *e2e.Cmd {
		return c.Hosts[0].Command(t, "srun", append([]string{"--mpi=pmix"}, args...)...)
	}
	if plugins := srun(t, "--mpi=list").Run(); !strings.Contains(plugins.Stdout+plugins.Stderr, "pmix_v") {
		e2e.Missing(t, "libpmix-dev, for Slurm's plugin")
	}
	t.Run("the store", func(t *testing.T) {
		srun(t, "-N2", "-n5", bareClient(t)).Run().OK().Prints(layout("0 0 0 1 1")...)
		srun(t, "-N2", "-n5", "-m", "cyclic", bareClient(t)).Run().OK().Prints(layout("0 1 0 1 0")...)
		srun(t, "-N1", "-n3", bareClient(t)).Run().OK().Prints(layout("0 0 0")...)
	})
	checkPMIx(t, c, func(t *testing.T, args ...string) *e2e.Cmd {
		return srun(t, append([]string{"-N2", "--ntasks-per-node=2"}, args...)...)
	})
	t.Run("universe", func(t *testing.T) {
		srun(t, "-N2", "-n2", e2e.Build(t, "./mpi/testdata/universe")).Run().OK().Prints("0: program 0, universe 2", "1: program 0, universe 2")
	})
	checkDeaths(t, func(t *testing.T, args ...string) *e2e.Cmd {
		// Slurm ends the step when a rank dies beside another.
		return srun(t, append([]string{"-N2", "-n4", "-m", "plane=3"}, args...)...)
	})
	t.Run("no spawning", func(t *testing.T) {
		srun(t, "-N2", "-n2", dynamic(t), "parent").Run().Exits(2, "this launcher starts no further jobs")
	})
	t.Run("launchers inside a step", func(t *testing.T) {
		inside := func(launcher ...string) e2e.Result {
			return srun(t, slices.Concat([]string{"-N1", "-n1", "-c4"}, launcher, []string{fate(t), "start"})...).Run()
		}
		inside(e2e.Need(t, "mpiexec.hydra"), "-launcher", "fork", "-hosts", "a", "-n", "2").OK().Prints("a job of 2", "a job of 2")
		inside(e2e.Build(t, "./cmd/mpirun-go"), "--host", "localhost:2").OK().Prints("a job of 2", "a job of 2")
		if r := inside("srun", "--overlap", "--mpi=none", "-n2", "-c1"); r.Code == 0 || strings.Count(r.Stdout, "left from another step") != 2 {
			t.Error(r)
		}
	})
}

func TestOpenMPIsLauncher(t *testing.T) {
	c := cluster.New(t, "a", "b")
	c.StartSSH()
	t.Run("the store", func(t *testing.T) {
		c.OpenMPI(t, "--host", "a:3,b:2", bareClient(t)).Run().OK().Prints(layout("0 0 0 1 1")...)
		c.OpenMPI(t, "--host", "a:3,b:2", "--map-by", "node", bareClient(t)).Run().OK().Prints(layout("0 1 0 1 0")...)
		c.OpenMPI(t, "--host", "a:3", bareClient(t)).Run().OK().Prints(layout("0 0 0")...)
	})
	checkPMIx(t, c, func(t *testing.T, args ...string) *e2e.Cmd {
		return c.OpenMPI(t, append([]string{"--host", "a:2,b:2"}, args...)...)
	})
	checkDeaths(t, func(t *testing.T, args ...string) *e2e.Cmd {
		// With ranks on other hosts, version 4 never exits after a death.
		return c.OpenMPI(t, append([]string{"--host", "a:4", "--enable-recovery"}, args...)...)
	})
	t.Run("universe", func(t *testing.T) {
		universe := e2e.Build(t, "./mpi/testdata/universe")
		c.OpenMPI(t, "--host", "a:5", "-n", "1", universe, ":", "-n", "1", universe).
			Run().OK().Prints("0: program 0, universe 5", "1: program 1, universe 5")
	})
	spawning := func(t *testing.T, hosts string, args ...string) *e2e.Cmd {
		return c.OpenMPI(t, append([]string{"--host", hosts, "--bind-to", "none", "-n", "2", dynamic(t)}, args...)...)
	}
	t.Run("spawning", func(t *testing.T) {
		spawning(t, "a:3,b:2", "parent", "host=b").Run().OK().Prints(`child 0 of 3: app 0, ["a b"], "", false`,
			`child 1 of 3: app 0, ["a b"], "", false`, `child 2 of 3: app 1, ["c"], "deep red", true`, "together 5")
		spawning(t, "a:2,b:2", "generations", "2").Run().OK().Prints("ranks [0 1 2 3]")
	})
	t.Run("spawning with no free slot", func(t *testing.T) {
		if r := spawning(t, "a:2", "parent").Run(); r.Code == 0 || !strings.Contains(r.Stderr, "the processes cannot be placed") {
			t.Error(r)
		}
	})
	t.Run("names", func(t *testing.T) {
		c.OpenMPI(t, "--host", "a,b", bareClient(t), "names").Run().OK().Prints(layout("0 1")...)
	})
	t.Run("a bound rank has a processor for progress, and ends with its launcher", func(t *testing.T) {
		job := c.OpenMPI(t, "-n", "1", "--bind-to", "hwthread", fate(t), "compute").Start()
		job.Await("computing on 2", 1)
		c.Hosts[0].Shell(t, "kill -9 $(sed -n s/^PPid://p /proc/"+c.Hosts[0].Processes("fate")[0]+"/status)")
		expectGone(t, c, "fate")
		job.Wait()
	})
}
