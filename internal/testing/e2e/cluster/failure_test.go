//go:build cluster && linux

package cluster_test

import (
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

// checkDeaths runs four ranks through a launcher that leaves the others running when the last dies.
func checkDeaths(t *testing.T, launch func(t *testing.T, args ...string) *e2e.Cmd) {
	mortal := e2e.Build(t, "./mpi/testdata/mortal")
	for _, how := range []string{"exit", "late"} {
		t.Run("a death is noticed/"+how, func(t *testing.T) {
			r := launch(t, mortal, "wait", how, "3").Run()
			for _, call := range []string{"Recv", "Finalize"} {
				if strings.Count(r.Stdout, call+": process failed: rank 3 is gone") != 3 {
					t.Error(r)
				}
			}
		})
	}
	t.Run("the farm goes on", func(t *testing.T) {
		r := launch(t, e2e.Build(t, "./examples/farm"), "-below", "10000000", "-kill", "3").Setenv("OMPI_MCA_mpi_ft_enable=true").Run()
		if !strings.Contains(r.Stdout, "664579 primes") || strings.Contains(r.Stderr, "ompi-go:") {
			t.Error(r)
		}
	})
}
