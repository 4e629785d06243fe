package cluster

import (
	"cmp"
	"os"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

// OpenMPI prepares a job of Open MPI's mpirun on the first host. It reaches the others after StartSSH.
// It is Debian's mpirun, unless OMPI_GO_TEST_OPEN_MPIRUN has the path of another.
func (c *Cluster) OpenMPI(t testing.TB, args ...string) *e2e.Cmd {
	t.Helper()
	mpirun := e2e.Need(t, cmp.Or(os.Getenv("OMPI_GO_TEST_OPEN_MPIRUN"), "mpirun.openmpi"))
	// Its daemons would try docker0.
	return c.Hosts[0].Command(t, mpirun, append([]string{"--allow-run-as-root"}, args...)...).
		Setenv("OMPI_MCA_oob_tcp_if_include=eth0", "PRTE_MCA_prte_if_exclude=docker0")
}
