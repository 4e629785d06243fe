package mpi_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

const app = "./mpi/testdata/app"

func TestWithNoLauncherAProgramIsAJobOfOne(t *testing.T) {
	e2e.Command(t, e2e.Build(t, app), "sum").Run().OK().Prints("sum 1")
	e2e.Command(t, e2e.Build(t, app), "error").Run().Exits(1, "out of paper")
}

func TestOneRankEndsTheJob(t *testing.T) {
	for what, want := range map[string]struct {
		code  int
		words string
	}{
		"error": {1, "out of paper"},
		"panic": {2, "out of ink"},
		"abort": {7, "Abort(7)"},
		"exit":  {1, "Finalize"},
	} {
		t.Run(what, func(t *testing.T) {
			e2e.Mpirun(t, "-n", "3", e2e.Build(t, app), what).Run().Exits(want.code, "rank 2", want.words)
		})
	}
}

func TestAWaitingRankSleeps(t *testing.T) {
	for _, btl := range []string{"", "tcp", "portals4"} {
		t.Run("btl="+btl, func(t *testing.T) {
			t.Parallel()
			out := e2e.Mpirun(t, "-n", "2", "--mca", "btl", btl, e2e.Build(t, app), "wait").Run().OK().Stdout
			// CPU time, which a busy machine does not stretch.
			if used, err := time.ParseDuration(strings.TrimSpace(out)); err != nil || used > 2*time.Second/50 {
				t.Errorf("a wait of two seconds used the CPU for %s", out)
			}
		})
	}
}

func TestAProgramInAnotherModule(t *testing.T) {
	dir, root := t.TempDir(), e2e.Root(t)
	for name, source := range map[string]string{
		"main.go": filepath.Join(root, app, "main.go"), "go.sum": filepath.Join(root, "go.sum"),
		"mistake.go": filepath.Join(root, app, "mistake.go"),
	} {
		content, err := os.ReadFile(source)
		must(t, err)
		must(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	goCommand := func(in string, args ...string) {
		cmd := e2e.Command(t, "go", args...).Setenv("CGO_ENABLED=0", "GOBIN="+filepath.Join(dir, "bin"), "GOFLAGS=-buildvcs=false")
		cmd.Dir = in
		cmd.Run().OK()
	}
	goCommand(root, "install", "./cmd/mpirun-go")
	goCommand(dir, "mod", "init", "example.com/app")
	goCommand(dir, "mod", "edit", "-require=github.com/ompi-go/ompi-go@v0.0.0", "-replace=github.com/ompi-go/ompi-go="+root)
	goCommand(dir, "build", "-mod=mod")
	e2e.Command(t, filepath.Join(dir, "bin", "mpirun-go"), "-n", "3", filepath.Join(dir, "app"), "sum").Run().OK().Prints("sum 6", "sum 6", "sum 6")
}
