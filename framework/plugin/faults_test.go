package plugin_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

func pairOverPlugin(t *testing.T, dir string, args ...string) *e2e.Cmd {
	line := []string{"-n", "2", "--mca", "btl", "unix", "--mca", "mca_base_component_path", dir, e2e.Build(t, "./components/btl/tcp/testdata/pair")}
	return e2e.Mpirun(t, append(line, args...)...)
}

func TestWhatWasSentThroughAPluginOutlivesItsSender(t *testing.T) {
	pairOverPlugin(t, install(t), "lastwords", "8").Setenv("OMPI_MCA_mpi_ft_enable=true").Run().OK().Prints("received 100", "done")
}

// A plugin cannot say that its link is silent, so the report must tell from the frames that are missing.
func TestStallReportNamesAPluginThatCarriesNothing(t *testing.T) {
	dir, signal := install(t), filepath.Join(t.TempDir(), "go")
	job := pairOverPlugin(t, dir, "meet", signal).Setenv("OMPI_MCA_mpi_stall_report=500ms", "OMPI_MCA_mca_base_component_timeout=1h").Start()
	job.Await("ready", 2)
	plugins := running(dir)
	signalAll := func(sig syscall.Signal) {
		for _, pid := range plugins {
			check(t, syscall.Kill(pid, sig))
		}
	}
	signalAll(syscall.SIGSTOP)
	check(t, os.WriteFile(signal, nil, 0o600))
	job.Await("with nothing moving", 1)
	signalAll(syscall.SIGCONT)
	if r := job.Wait().Exits(0, "links that are silent:\n    rank 0: unix to rank 1"); strings.Contains(r.Stderr, "cycle") {
		t.Error(r)
	}
}
