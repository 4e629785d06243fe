//go:build cluster && linux

package main

import (
	"path/filepath"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

var checked = []string{"-n", "2", "--check", "--mca", "mpi_check_deadlock_time", "100ms"}

func TestCheckInC(t *testing.T) {
	program := filepath.Join(t.TempDir(), "mistakes")
	e2e.Command(t, e2e.Need(t, "mpicc.mpich"), "-w", "-g", "-o", program, "testdata/mistakes.c").Run().OK()
	const at = " from main at testdata/mistakes.c:"
	for mistake, words := range map[string][]string{
		"reuse":     {"MPI_Isend" + at + "16, was changed", "MPI_Wait" + at + "20"},
		"freed":     {"MPI_Isend" + at + "16, was freed"},
		"one-inbox": {"MPI_Irecv" + at + "23, writes memory that", "MPI_Irecv" + at + "22"},
		"type":      {"sent Int32 with tag 0, but the receive buffer holds Float32", "MPI_Sendrecv" + at + "25"},
		"put":       {"MPI_Put" + at + "33, was changed", "MPI_Win_flush" + at + "35"},
	} {
		mpirun(t, append(checked, program, mistake)...).Run().Exits(1, words...)
	}
	mpirun(t, append(checked, program, "none")...).Run().OK()
	mpirun(t, "-n", "3", "--check", cProgram(t)).Run().OK().Prints(cProgramPrints...)

	// The ranks find a deadlock without their launcher.
	e2e.Command(t, e2e.Need(t, "mpiexec.hydra"), "-launcher", "fork", "-hosts", "127.0.0.1", "-localhost", "127.0.0.1", "-n", "2",
		"-genv", "LD_PRELOAD", library(t), "-genv", "OMPI_MCA_mpi_check", "1", program, "send-first").
		Run().Exits(1, "are in a deadlock", "MPI_Send"+at+"27")
}

func TestCheckInPython(t *testing.T) {
	const start = "from mpi4py import MPI\nimport numpy, threading, time\nc = MPI.COMM_WORLD\npeer = 1 - c.rank\n"
	run := func(script string) e2e.Result {
		return mpirun(t, append(checked, python(t), "-c", start+script)...).Run()
	}
	run("c.send(1, peer)\nc.recv()").Exits(1, "are in a deadlock", "MPI_Send from <module> at <string>:5")
	run("c.Bcast(numpy.zeros(2, 'd' if peer else 'q'))").Exits(1, "sends Float64 where rank 1 expects Int64", "<string>:5")
	run("threading.Timer(1, lambda: c.send(1, peer)).start()\nc.recv()").OK()
}
