//go:build cluster && linux

package cluster_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/internal/testing/e2e/cluster"
)

// bareRank is a PMI client with no MPI above it.
func bareRank(t *testing.T) string { return e2e.Build(t, "./cmd/mpirun-go/testdata/rank") }

// layout is what the ranks of "rank exchange" print, given the node of each.
func layout(nodes string) (lines []string) {
	for rank := range strings.Fields(nodes) {
		lines = append(lines, string(rune('0'+rank))+" ["+nodes+"]")
	}
	return lines
}

func TestSlurm(t *testing.T) {
	rank := bareRank(t)
	c := cluster.New(t, "a", "b")
	c.StartSlurm()
	srun := func(t *testing.T, args ...string) *e2e.Cmd {
		return c.Hosts[0].Command(t, "srun", append([]string{"-N2"}, args...)...)
	}
	t.Run("PMI", func(t *testing.T) {
		srun(t, "--mpi=pmi2", "-n5", "--ntasks-per-node=3", rank, "exchange").Run().OK().Prints(layout("0 0 0 1 1")...)
		srun(t, "--mpi=pmi2", "-n5", "-m", "cyclic", rank, "exchange").Run().OK().Prints(layout("0 1 0 1 0")...)
	})
	checkMPI(t, 4, func(t *testing.T, args ...string) *e2e.Cmd {
		return srun(t, append([]string{"--mpi=pmi2", "--ntasks-per-node=2"}, args...)...)
	})
	checkDeaths(t, func(t *testing.T, args ...string) *e2e.Cmd {
		// A replacement needs a CPU, and Slurm keeps that of the dead rank for its step.
		return srun(t, append([]string{"--mpi=pmi2", "--ntasks-per-node=2"}, args...)...).Setenv("SLURM_OVERLAP=1")
	})
	t.Run("universe", func(t *testing.T) {
		srun(t, "--mpi=pmi2", "-n2", e2e.Build(t, "./mpi/testdata/universe")).
			Run().OK().Prints("0: program unknown, universe 2", "1: program unknown, universe 2")
	})
	t.Run("no PMI", func(t *testing.T) {
		srun(t, "--mpi=none", "-n2", alltoall(t)).Run().Exits(1, "use srun --mpi=pmi2").Prints()
	})
	t.Run("a batch script runs a job of one", func(t *testing.T) {
		out := filepath.Join(t.TempDir(), "out")
		c.Hosts[0].Command(t, "sbatch", "-n2", "-o", out, "--wrap", rank+" exchange").Run().OK()
		var text []byte
		e2e.Eventually(t, "the script has printed", func() bool {
			text, _ = os.ReadFile(out)
			return len(text) > 0
		})
		if !strings.HasPrefix(string(text), "alone") {
			t.Errorf("it printed %q", text)
		}
	})
}

func TestHydra(t *testing.T) {
	rank, hydra := bareRank(t), e2e.Need(t, "mpiexec.hydra")
	c := cluster.New(t, "a", "b")
	c.StartSSH()
	ssh := strings.TrimSpace(c.Hosts[0].Shell(t, "command -v ssh"))
	mpiexec := func(t *testing.T, args ...string) *e2e.Cmd {
		return c.Hosts[0].Command(t, hydra, append([]string{"-launcher", "ssh", "-launcher-exec", ssh}, args...)...)
	}
	t.Run("PMI", func(t *testing.T) {
		mpiexec(t, "-hosts", "a:3,b:2", rank, "exchange").Run().OK().Prints(layout("0 0 0 1 1")...)
		mpiexec(t, "-hosts", "a,b", "-n", "5", rank, "exchange").Run().OK().Prints(layout("0 1 0 1 0")...)
	})
	checkMPI(t, 4, func(t *testing.T, args ...string) *e2e.Cmd {
		return mpiexec(t, append([]string{"-hosts", "a:2,b:2"}, args...)...)
	})
	checkDeaths(t, func(t *testing.T, args ...string) *e2e.Cmd {
		// Hydra kills all the ranks of a host on which one has died of a signal.
		return mpiexec(t, append([]string{"-disable-auto-cleanup", "-hosts", "a:3,b:1"}, args...)...)
	})
	t.Run("universe", func(t *testing.T) {
		universe := e2e.Build(t, "./mpi/testdata/universe")
		mpiexec(t, "-hosts", "a,b", "-usize", "5", "-n", "1", universe, ":", "-n", "1", universe).
			Run().OK().Prints("0: program 0, universe 5", "1: program 1, universe 5")
		mpiexec(t, "-hosts", "a", universe).Run().OK().Prints("0: program 0, universe unknown")
	})
	t.Run("PMI on a port", func(t *testing.T) {
		mpiexec(t, "-pmi-port", "-hosts", "a:2,b:1", rank, "exchange").Run().OK().Prints(layout("0 0 1")...)
	})
	t.Run("abort", func(t *testing.T) {
		mpiexec(t, "-hosts", "a:2", rank, "abort", "7").Run().Exits(7)
	})
	t.Run("a bad parameter is reported once", func(t *testing.T) {
		r := mpiexec(t, "-hosts", "a:4", e2e.Build(t, "./cmd/ompi-info-go"), "--select").Setenv("OMPI_MCA_pml_ob1_priority=high").Run()
		if r.Code == 0 || strings.Count(r.Stderr, "not a number") != 1 {
			t.Error(r)
		}
	})
}

func TestSSH(t *testing.T) {
	rank, launcher := bareRank(t), e2e.Build(t, "./cmd/mpirun-go")
	c := cluster.New(t, "a", "b", "c")
	c.StartSSH()
	a, b, bare := c.Hosts[0], c.Hosts[1], c.Hosts[2]
	bare.Hide(t, e2e.Root(t))
	mpirun := func(t *testing.T, args ...string) *e2e.Cmd { return a.Command(t, launcher, args...) }
	expectClean := func(t *testing.T) {
		for _, h := range c.Hosts {
			e2e.Eventually(t, "nothing is left on "+h.Name, func() bool {
				files, err := os.ReadDir(h.Temp)
				return err == nil && len(files)+len(h.Processes("rank"))+len(h.Processes("mpirun-go"))+len(h.Processes("ssh")) == 0
			})
		}
	}

	t.Run("installed", func(t *testing.T) {
		const awkward = `two "words" 'and' $HOME \`
		mpirun(t, "--host", "a,b:2", "-x", "V="+awkward, "sh", "-c", `printf '%s\n' "$(hostname) $0 $V"`, awkward).Run().OK().
			Prints("a "+awkward+" "+awkward, "b "+awkward+" "+awkward, "b "+awkward+" "+awkward)
	})
	t.Run("bare host", func(t *testing.T) {
		mpirun(t, "--host", "a,b,c", rank, "exchange").Run().Exits(1, "cannot start ranks on c", "--preload-binary")
		mpirun(t, "--host", "a,b,"+bare.Address, "-N", "2", "--preload-binary", rank, "exchange").Run().OK().Prints(layout("0 0 1 1 2 2")...)
		expectClean(t)
	})
	checkMPI(t, 6, func(t *testing.T, args ...string) *e2e.Cmd {
		return mpirun(t, append([]string{"--host", "a:2,b:2,c:2", "--preload-binary"}, args...)...)
	})
	t.Run("no sshd", func(t *testing.T) {
		mpirun(t, "--host", "b", "--mca", "plm_rsh_args", "-p 23", "true").Run().Exits(1, "cannot start ranks on b", "Connection refused")
	})
	for name, victim := range map[string]struct {
		host            *cluster.Host
		signal, process string
		code            int
		text            string
	}{
		"rank killed":         {bare, "KILL", "rank", 137, "rank 2 on c was killed by SIGKILL"},
		"agent killed":        {b, "KILL", "mpirun-go", 1, "on b: lost the connection"},
		"launcher terminated": {a, "TERM", "mpirun-go", 143, "ended the job on SIGTERM"},
		"launcher killed":     {a, "KILL", "mpirun-go", 137, ""},
	} {
		t.Run(name, func(t *testing.T) {
			job := mpirun(t, "--host", "a,b,c", "--preload-binary", rank, "wait").Start()
			job.Await("pid", 3)
			victim.host.Signal(t, victim.signal, victim.process)
			job.Wait().Exits(victim.code, victim.text)
			expectClean(t)
		})
	}
}
