//go:build !portals4

package portals4_test

import (
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

const (
	app      = "./mpi/testdata/app"
	software = "using the software provider"
	unasked  = "the software provider is used only if the btl list names portals4"
)

func TestTheSoftwareProviderRunsOnlyWhenAskedFor(t *testing.T) {
	for options, want := range map[string]string{
		"--mca btl portals4":                   software,
		"--mca btl_portals4_provider software": software,
		"--mca btl ^shm":                       unasked,
		"":                                     unasked,
	} {
		args := strings.Fields(options)
		job := append(args, "-n", "2", "--mca", "btl_base_verbose", "1", e2e.Build(t, app), "sum")
		e2e.Mpirun(t, job...).Run().Exits(0, want).Prints("sum 3", "sum 3")
		if out := e2e.Command(t, e2e.Build(t, "./cmd/ompi-info-go"), args...).Run().OK().Stdout; !strings.Contains(strings.Join(strings.Fields(out), " "), want) {
			t.Errorf("ompi-info-go %s lacks %q:\n%s", options, want, out)
		}
	}
}

func TestBadSettingsStopTheJob(t *testing.T) {
	for options, want := range map[string]string{
		"btl_portals4_provider libportals": "built without libportals (the build tag portals4)",
		"btl_portals4_recv_md_size 4k":     "a block must hold the largest put, of 32808 bytes",
	} {
		e2e.Mpirun(t, append(strings.Fields("-n 2 --mca "+options), e2e.Build(t, app), "sum")...).Run().Exits(1, want)
	}
}
