//go:build cluster && linux

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/cabi"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/internal/testing/e2e/cluster"
)

// plainProgram compiles a program that runs on any MPI, and prints the first word of that MPI's name.
func plainProgram(t *testing.T) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "which")
	e2e.Command(t, e2e.Need(t, "mpicc.mpich"), "-o", program, "testdata/which.c").Run().OK()
	return program
}

// copyOfLibrary returns a new folder of that name, with the library in it.
func copyOfLibrary(t *testing.T, name string) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), name)
	e2e.Command(t, "cp", "-a", filepath.Dir(library(t)), folder).Run().OK()
	return folder
}

func TestLibraryTravelsWithTheProgram(t *testing.T) {
	program, folder, launcher := plainProgram(t), copyOfLibrary(t, "lib"), e2e.Build(t, "./cmd/mpirun-go")
	c := cluster.New(t, "a", "b")
	c.StartSSH()
	a, b := c.Hosts[0], c.Hosts[1]
	b.Hide(t, folder)
	run := func(args ...string) e2e.Result {
		return a.Command(t, launcher, append([]string{"--abi", "mpich", "--mca", "abi_library_path", folder, "-x", "UCX_TLS=self,sm"}, args...)...).Run()
	}
	run("--host", "b", program).Exits(1, "on b: --abi: cannot preload "+folder, "--preload-binary").Prints()
	run("--host", "a,b", "--preload-binary", program).OK().Prints("ompi-go", "ompi-go")

	// The host needs no MPICH either.
	if r := run("--host", "b", "--preload-binary", "env", "LD_TRACE_LOADED_OBJECTS=1", program).OK(); strings.Contains(r.Stdout, "libmpich.so.12 =>") {
		t.Error(r)
	}
	e2e.Eventually(t, "nothing is left on b", func() bool {
		files, err := os.ReadDir(b.Temp)
		return err == nil && len(files) == 0
	})
}

func TestLibraryThatCannotBePreloadedStopsTheStart(t *testing.T) {
	program, launcher := plainProgram(t), e2e.Build(t, "./cmd/mpirun-go")
	for name, c := range map[string]struct{ folder, spoil, want string }{
		"space":        {"a b", ":", "a space or a colon"},
		"colon":        {"a:b", ":", "a space or a colon"},
		"no core":      {"lib", "rm " + cabi.Core, cabi.Core},
		"no library":   {"lib", "echo text >" + cabi.MPICH.Library, "the loader says"},
		"architecture": {"lib", `printf '\2\0' | dd of=` + cabi.MPICH.Library + " bs=1 seek=18 conv=notrunc status=none", "the loader says"},
		"noexec":       {"lib", "mount --bind . . && mount -o remount,bind,noexec $PWD", "the loader says"},
	} {
		t.Run(name, func(t *testing.T) {
			folder := copyOfLibrary(t, c.folder)
			e2e.Command(t, e2e.Need(t, "unshare"), "--map-root-user", "--mount", "sh", "-c", `cd "$0" && `+c.spoil+` && cd / && exec "$@"`, folder,
				launcher, "--abi", "mpich", "--mca", "abi_library_path", folder, "-x", "UCX_TLS=self,sm", "-n", "1", program).
				Run().Exits(1, "cannot preload "+folder, c.want).Prints()
		})
	}
}

func TestRankOnAnotherMPIEndsTheJob(t *testing.T) {
	program := plainProgram(t)
	for name, args := range map[string][]string{
		"wrapper":         {"env", "-u", "LD_PRELOAD", program},
		"preloaded first": {"-x", "LD_PRELOAD=" + cabi.MPICH.Aliases[0], program},
		"with recovery":   {"--enable-recovery", "env", "LD_PRELOAD=", program},
	} {
		t.Run(name, func(t *testing.T) {
			mpirun(t, append([]string{"-x", "UCX_TLS=self,sm", "-n", "1", program, ":", "-n", "1"}, args...)...).
				Run().Exits(1, "rank 1 runs on another MPI library").Prints()
		})
	}
	t.Run("no environment", func(t *testing.T) {
		mpirun(t, "-n", "1", "env", "-i", "UCX_TLS=self,sm", program).Run().Exits(0, "rank 0 never called ompi-go's MPI_Init")
	})
	t.Run("a harmless preload", func(t *testing.T) {
		if r := mpirun(t, "-n", "2", "-x", "LD_PRELOAD=libm.so.6", program).Run().OK().Prints("ompi-go", "ompi-go"); r.Stderr != "" {
			t.Error(r)
		}
	})
}
