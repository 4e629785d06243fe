//go:build cluster && linux

package main

import (
	"path/filepath"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

func TestFreedWindowsAreUnmapped(t *testing.T) {
	program := filepath.Join(t.TempDir(), "windows")
	e2e.Command(t, e2e.Need(t, "mpicc.mpich"), "-w", "-o", program, "testdata/windows.c").Run().OK()
	want := []string{"rank 0: 0 wrong, kept 42", "rank 1: 0 wrong, kept 42", "rank 2: 0 wrong, kept 42"}
	onEachTransport(t, ".", []string{"-n", "3", program}, func(_ *testing.T, r e2e.Result) { r.Prints(want...) })
	mpirun(t, "-n", "3", "--mca", "topo_virtual_nodes", "2", program).Run().OK().Prints(want...)
}
