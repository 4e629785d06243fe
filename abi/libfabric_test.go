//go:build cluster && linux

package main

import (
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/internal/testing/standin"
)

func TestCProgramsOverLibfabric(t *testing.T) {
	const taken = "taken framework=btl component=ofi"
	mpirun(t, "-n", "3", "--mca", "btl", "ofi", "--mca", "btl_base_verbose", "1", cProgram(t)).Run().Exits(0, taken).Prints(cProgramPrints...)

	// A card is taken unasked. NetPIPE frees its buffers after each size, and checks what arrives.
	r := mpirun(t, "-n", "2", "--wdir", t.TempDir(), "--mca", "topo_virtual_nodes", "2", "--mca", "btl_base_verbose", "1",
		"--mca", "btl_ofi_library", standin.Library(t), e2e.Need(t, "NPmpich2"), "-i", "-n", "5", "-u", "1048576").Run().Exits(0, taken)
	if out := r.Stdout + r.Stderr; strings.Count(out, "Integrity check passed") < 30 || strings.Contains(out, "failed") {
		t.Error(r)
	}
}
