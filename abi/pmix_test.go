//go:build cluster && linux

package main

import (
	"slices"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/internal/testing/e2e/cluster"
)

func TestPreloadUnderPMIx(t *testing.T) {
	program, signals := cProgram(t), compile(t, "mpicc.mpich", "signals.c", "-lm")
	preload := []string{"env", "LD_PRELOAD=" + library(t)}
	c := cluster.New(t, "a", "b")
	c.StartSlurm()
	c.StartSSH()
	for name, launch := range map[string]func(t *testing.T, ranks string, args ...string) *e2e.Cmd{
		"srun": func(t *testing.T, ranks string, args ...string) *e2e.Cmd {
			return c.Hosts[0].Command(t, "srun", slices.Concat([]string{"--mpi=pmix", "-N2", "-n", ranks}, preload, args)...)
		},
		"Open MPI's mpirun": func(t *testing.T, ranks string, args ...string) *e2e.Cmd {
			return c.OpenMPI(t, slices.Concat([]string{"--host", "a:2,b:2", "--map-by", "node", "-n", ranks}, preload, args)...)
		},
	} {
		t.Run(name, func(t *testing.T) {
			launch(t, "3", program).Run().OK().Prints(cProgramPrints...)
			launch(t, "2", program, "rank").Run().Exits(6, "MPI_Send: ", "rank 2")
			launch(t, "2", signals, "abort_busy").Run().Exits(42, "MPI_Abort(42)").Prints("last words")
		})
	}
}
