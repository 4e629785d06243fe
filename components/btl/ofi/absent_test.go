//go:build !libfabric

package ofi_test

import (
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

func TestADefaultBuildSaysThatItHasNoLibfabric(t *testing.T) {
	const reason = "built without libfabric (the build tag libfabric, with cgo)"
	app := e2e.Build(t, "./mpi/testdata/app")
	e2e.Mpirun(t, "-n", "2", "--mca", "btl", "ofi,tcp", "--mca", "btl_base_verbose", "1", app, "sum").Run().Exits(0, reason).Prints("sum 3", "sum 3")
	e2e.Mpirun(t, "-n", "2", "--mca", "btl", "ofi", app, "sum").Run().Exits(1, reason)
	e2e.Mpirun(t, "-n", "2", "--mca", "btl_ofi_provider_include", "verbs", app, "sum").Run().Exits(1, reason)
}
