// Package e2e helps tests that build programs and run real jobs.
//
//	func TestHeat(t *testing.T) {
//		heat := e2e.Build(t, "./examples/heat")
//		out := e2e.Mpirun(t, "-n", "4", heat).Run().OK().Stdout
//		...
//	}
//
// No TestMain is needed. Programs are kept in .cache/e2e at the root of the module.
package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Missing skips a test for want of something outside Go. With CI=true it fails the test instead.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("CI must provide %s", what)
	}
	t.Skipf("needs %s", what)
}

// Need returns the path of an outside program, or calls Missing.
func Need(t testing.TB, program string) string {
	t.Helper()
	for _, name := range []string{program, "/usr/sbin/" + program, "/sbin/" + program} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, program)
	return ""
}

// Root returns the folder that holds the module's go.mod.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("the test does not run inside a module")
	return ""
}

// Environ is the test's environment without the variables of a launcher or of MPI, and with no
// parameter file of the user's or the system's in reach.
func Environ(t testing.TB) []string {
	t.Helper()
	empty := t.TempDir()
	env := append(goSettings(t), "HOME="+empty, "OPAL_SYSCONFDIR="+empty)
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		switch family, _, _ := strings.Cut(name, "_"); family {
		case "OMPI", "OPAL", "PMI", "PMIX", "PRTE", "SLURM", "PBS", "LSB", "PE", "HYDRA", "HOME", "GOMAXPROCS":
		default:
			env = append(env, entry)
		}
	}
	return env
}
