package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/race"
)

// builds holds a func() (string, error) for each program, so that a test binary builds it once.
var builds sync.Map

// Libfabric is the one flag of Build that turns cgo on.
const Libfabric = "-tags=libfabric"

// Build compiles a main package without cgo, once for all the tests of a package, and returns the
// program's path. The package is named from the module's root, as in "./examples/heat", and the
// flags go to "go build". The program is shared: copy it rather than change it.
func Build(t testing.TB, pkg string, flags ...string) string {
	t.Helper()
	if race.Enabled && testing.Short() {
		t.Skip("the race detector cannot see into the programs that this test builds")
	}
	root := Root(t)
	entry, _ := builds.LoadOrStore(fmt.Sprint(pkg, flags), sync.OnceValues(func() (string, error) {
		return build(root, pkg, flags)
	}))
	path, err := entry.(func() (string, error))() //nolint:errcheck // Nothing else is ever stored.
	if err != nil {
		t.Fatalf("building %s: %v", pkg, err)
	}
	return path
}

// build keeps programs under the module's ignored .cache folder. There "go build" finds them up to
// date and does not link again, though another package's tests or an earlier run made them.
func build(root, pkg string, flags []string) (string, error) {
	name := strings.Join(append([]string{filepath.Clean(pkg)}, flags...), " ")
	dir := filepath.Join(root, ".cache", "e2e", strings.NewReplacer("/", "_", " ", "_", "=", "_").Replace(name))
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return "", err
	}
	path := filepath.Join(dir, filepath.Base(pkg))
	lock, err := os.Create(path + ".lock")
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return "", err
	}
	args := append([]string{"build", "-buildvcs=false", "-o", path}, flags...)
	if _, err := goCommand(root, append(args, pkg)...); err != nil {
		return "", err
	}
	return path, touchSources(root, pkg, flags)
}

// touchSources opens the program's source folders, which is how "go test" learns that a cached
// result depends on them.
func touchSources(root, pkg string, flags []string) error {
	args := append([]string{"list", "-buildvcs=false", "-deps", "-f", "{{if and .Module .Module.Main}}{{.Dir}}{{end}}"}, flags...)
	dirs, err := goCommand(root, append(args, pkg)...)
	if err != nil {
		return err
	}
	for dir := range strings.Lines(string(dirs)) {
		if _, err := os.ReadDir(strings.TrimSpace(dir)); err != nil {
			return err
		}
	}
	return nil
}

func goCommand(dir string, args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "CGO_ENABLED=0")
	if slices.Contains(args, Libfabric) {
		cmd.Env = append(cmd.Env, "CGO_ENABLED=1")
	}
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", args[0], err, &stderr)
	}
	return out, nil
}

var readGoSettings = sync.OnceValues(func() (settings map[string]string, err error) {
	out, err := goCommand("", "env", "-json", "GOCACHE", "GOENV", "GOMODCACHE", "GOPATH")
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(out, &settings)
	return settings, err
})

// goSettings keeps the go command's caches where they are when HOME changes.
func goSettings(t testing.TB) (env []string) {
	t.Helper()
	settings, err := readGoSettings()
	if err != nil {
		t.Fatal(err)
	}
	for name, value := range settings {
		env = append(env, name+"="+value)
	}
	return env
}
