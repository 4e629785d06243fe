//go:build cluster && linux

package main

import (
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

func hydra(t *testing.T, args ...string) *e2e.Cmd {
	t.Helper()
	return e2e.Command(t, e2e.Need(t, "mpiexec.hydra"),
		append([]string{"-launcher", "fork", "-hosts", "127.0.0.1", "-localhost", "127.0.0.1", "-genv", "LD_PRELOAD", library(t)}, args...)...)
}

func TestSessions(t *testing.T) {
	program := compile(t, "mpicc.mpich", "sessions.c")
	casesPass(t, program, "alone", "beside", "after", "apart")
	mpirun(t, "-n", "2", program, "failing").Run().Exits(3)
	for _, name := range []string{"alone", "beside"} { // Hydra lets a process join only once
		hydra(t, "-n", "2", program, name).Run().OK().Prints("ok", "ok")
	}
}

func TestDynamicProcesses(t *testing.T) {
	program := compile(t, "mpicc.mpich", "dynamic.c", library(t))
	for _, name := range []string{"spawn", "ports", "join", "recover"} { // jobs meet only over tcp, so not on each transport
		t.Run(name, func(t *testing.T) { mpirun(t, "-n", "2", program, name).Run().OK().Prints("ok", "ok") })
	}
}

func TestMpi4pyFuturesSpawnsAPool(t *testing.T) {
	mpirun(t, "-n", "1", python(t), "testdata/pool.py").Run().OK().Prints("ok")
	e2e.Command(t, python(t), "testdata/pool.py").Setenv("LD_PRELOAD=" + library(t)).Run().OK().Prints("ok")
}
