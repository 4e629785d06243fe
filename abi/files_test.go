//go:build cluster && linux

package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

func TestFilesFromC(t *testing.T) {
	program, name := filepath.Join(t.TempDir(), "files"), filepath.Join(t.TempDir(), "file")
	e2e.Command(t, e2e.Need(t, "mpicc.mpich"), "-w", "-o", program, "testdata/files.c").Run().OK()
	hints := filepath.Join(t.TempDir(), "hints")
	if err := os.WriteFile(hints, []byte("\uFEFFcb_buffer_size\t4096\r\n# a comment\r\n\r\ncb_buffer_size 1"), 0o600); err != nil {
		t.Fatal(err)
	}
	mpirun(t, "-n", "2", program, "write", name, hints+".lost").Run().Exits(28, "ROMIO_HINTS", "hints.lost")
	want := []string{"rank 0 is done", "rank 1 is done", "rank 2 is done"}
	onEachTransport(t, ".", []string{"-n", "3", program, "write", name, hints}, func(_ *testing.T, r e2e.Result) { r.Prints(want...) })
	mpirun(t, "-n", "3", "--mca", "topo_virtual_nodes", "2", program, "write", name, hints).Run().OK().Prints(want...)

	// MPICH itself reads it, on another number of ranks.
	e2e.Command(t, e2e.Need(t, "mpiexec.hydra"), "-hosts", "localhost", "-n", "2", program, "read", name).Run().OK().Prints(want[:2]...)
}

func TestParallelHDF5(t *testing.T) {
	name := filepath.Join(t.TempDir(), "array.h5")
	mpirun(t, "-n", "4", "--mca", "topo_virtual_nodes", "2", python(t), "testdata/hdf5.py", "write", name).Run().OK().Prints("ompi-go: 0 wrong")
	hydra := filepath.Join(filepath.Dir(python(t)), "mpiexec.hydra")
	e2e.Command(t, hydra, "-hosts", "localhost", "-n", "2", python(t), "testdata/hdf5.py", "read", name).Run().OK().Prints("MPICH: 0 wrong")
}
