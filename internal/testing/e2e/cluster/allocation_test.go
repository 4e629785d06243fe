//go:build cluster && linux

package cluster_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/internal/testing/e2e/cluster"
)

// No host of this cluster runs sshd.
func TestMpirunInASlurmAllocation(t *testing.T) {
	launcher := e2e.Build(t, "./cmd/mpirun-go")
	c := cluster.New(t, "n1", "n2")
	c.StartSlurm()
	login := c.Hosts[0]
	salloc := func(t *testing.T, options string, args ...string) *e2e.Cmd {
		return login.Command(t, "salloc", slices.Concat([]string{"--quiet"}, strings.Fields(options), args)...)
	}
	mpirun := func(t *testing.T, args ...string) *e2e.Cmd {
		return salloc(t, "-N2 --ntasks-per-node=2", append([]string{launcher}, args...)...)
	}

	t.Run("a batch script", func(t *testing.T) {
		dir := t.TempDir()
		script := `#!/bin/sh
#SBATCH --nodes=2 --ntasks=4 --ntasks-per-node=2 --cpus-per-task=3 --export=NONE
export MODULE=loaded SLURM_LABELIO=1
` + launcher + ` sh -c 'echo $PMI_RANK $(hostname) $MODULE $SLURM_NODEID $SLURM_NTASKS $SLURM_CPUS_PER_TASK'
echo exit $?
`
		if err := os.WriteFile(filepath.Join(dir, "job"), []byte(script), 0o600); err != nil {
			t.Fatal(err)
		}
		conf := "--export=SLURM_CONF=" + strings.TrimSpace(login.Shell(t, "echo $SLURM_CONF"))
		login.Command(t, "sbatch", conf, "-o", dir+"/out", dir+"/job").Run().OK()
		e2e.Eventually(t, "the script has ended", func() bool {
			text, _ := os.ReadFile(dir + "/out")
			return bytes.Contains(text, []byte("exit"))
		})
		e2e.Command(t, "cat", dir+"/out").Run().
			Prints("0 n1 loaded 0 4 3", "1 n1 loaded 0 4 3", "2 n2 loaded 1 4 3", "3 n2 loaded 1 4 3", "exit 0")
	})
	checkMPI(t, 4, mpirun)
	t.Run("from a host outside it, with shipped files and any bytes", func(t *testing.T) {
		data := make([]byte, 1<<20)
		_, _ = rand.NewChaCha8([32]byte{}).Read(data)
		cmd := salloc(t, "--nodelist=n2 -n1", launcher, "--preload-binary", "sh", "-c", "hostname >&2; cat")
		cmd.Stdin = bytes.NewReader(data)
		if got := cmd.Run().Exits(0, "n2\n").Stdout; got != string(data) {
			t.Errorf("%d bytes came back changed, as %d", len(data), len(got))
		}
	})
	t.Run("a spawned job takes the slots that are left", func(t *testing.T) {
		all := " " + hw.FormatList(hw.Current().CPUs)
		mpirun(t, "-n", "2", "--map-by", "node", e2e.Build(t, "./internal/launch/testdata/spawner"), "2").Run().OK().
			Prints("parent 0 n1"+all, "parent 1 n2"+all, "child 0 n1"+all, "child 1 n2"+all)
	})
	t.Run("srun's refusal is passed on", func(t *testing.T) {
		mpirun(t, "--mca", "plm_slurm_args", "--no-such-option", "true").Run().Exits(1, "cannot start ranks on n2: srun ended", "no-such-option")
	})
	t.Run("ranks have their time when the step is terminated", func(t *testing.T) {
		const script = `trap 'trap "" TERM; sleep 0.3; echo saved; exit' TERM; echo ready; while sleep 0.05; do :; done`
		job := salloc(t, "--nodelist=n2 -n1", launcher, "--mca", "odls_base_sigkill_timeout", "60", "sh", "-c", script).Start()
		job.Await("ready", 1)
		c.Hosts[1].Signal(t, "TERM", "mpirun-go")
		job.Wait().Exits(1, "on n2: the agent was ended by a signal").Prints("ready", "saved")
	})
	t.Run("a killed launcher leaves no rank and no step", func(t *testing.T) {
		job := salloc(t, "-N2 -n2", "sh", "-c", launcher+" "+bareRank(t)+" wait; exec sleep 1000").Start()
		job.Await("pid", 2)
		login.Signal(t, "KILL", "mpirun-go")
		e2e.Eventually(t, "all is gone", func() bool {
			return len(c.Hosts[1].Processes("rank"))+len(login.Processes("rank"))+len(login.Processes("srun")) == 0 &&
				login.Shell(t, "squeue --steps --noheader") == ""
		})
		login.Signal(t, "KILL", "sleep")
		job.Wait()
	})
}
