package node

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/ompi-go/ompi-go/internal/inherit"
)

// The files of the C library. The first loads the last from its own real folder.
const (
	LibraryName = "libmpi.so.12"
	debianName  = "libmpich.so.12"
	coreName    = "libompi-go.so"
)

// A Library is the C library that ranks preload in place of MPICH.
type Library struct {
	Path        string
	Front, Core []byte // when set, the files themselves, and Path is not used
}

// Pack returns the library with its files, for a host that lacks them.
func (l Library) Pack() (*Library, error) {
	core, err := l.core()
	if err == nil {
		l.Front, err = os.ReadFile(l.Path)
	}
	if err == nil {
		l.Core, err = os.ReadFile(core)
	}
	return &l, err
}

func (l Library) core() (string, error) {
	front, err := filepath.EvalSymlinks(l.Path)
	if err != nil {
		return "", err
	}
	core := filepath.Join(filepath.Dir(front), coreName)
	_, err = os.Stat(core)
	return core, err
}

// install makes sure that this host can preload the library, and returns it as the host has it.
// The loader would only warn, and let the program go on with MPICH.
func (l Library) install(images *imageStore) (Library, error) {
	advice := "put the files that \"go run ./abi\" builds there, or ship them with --preload-binary"
	var err error
	if l.Front != nil {
		advice = "it was shipped to this host's TMPDIR, and must suit its processor and C library"
		l.Path, err = images.add(LibraryName, l.Front)
		if dir := filepath.Dir(l.Path); err == nil {
			err = errors.Join(os.WriteFile(filepath.Join(dir, coreName), l.Core, 0o600), os.Symlink(LibraryName, filepath.Join(dir, debianName)))
		}
	}
	if err == nil {
		err = l.probe()
	}
	if err != nil {
		return l, fmt.Errorf("--abi: cannot preload %s: %v\n%s", cmp.Or(l.Path, LibraryName), err, advice) //nolint:errorlint // Its kind must not choose the exit code.
	}
	return l, nil
}

// probe has the loader itself try, which covers a wrong architecture, a noexec folder and a damaged file.
func (l Library) probe() error {
	if strings.ContainsAny(l.Path, " :") {
		return errors.New("LD_PRELOAD cannot hold a path with a space or a colon")
	}
	if _, err := l.core(); err != nil {
		return err
	}
	cmd := exec.Command("/bin/sh", "-c", ":")
	cmd.Env = []string{"LD_PRELOAD=" + l.Path}
	said, err := cmd.CombinedOutput()
	switch {
	case strings.Contains(string(said), l.Path):
		return fmt.Errorf("the loader says %q", strings.TrimSpace(string(said)))
	case err != nil && !errors.Is(err, fs.ErrNotExist): // A host may have no shell.
		return fmt.Errorf("a program that loads it fails (%w) %s", err, strings.TrimSpace(string(said)))
	}
	return nil
}

// preload puts the library before MPICH's, and after the user's own preloads, such as a profiler.
func (l Library) preload(env []string) []string {
	add := func(name, value string) {
		env = append(env, name+"="+strings.TrimPrefix(inherit.Getenv(env, name)+":"+value, ":"))
	}
	add("LD_PRELOAD", l.Path)
	if l.Front != nil {
		add("LD_LIBRARY_PATH", filepath.Dir(l.Path)) // The host may have no MPICH under the name that the program asks for.
	}
	return env
}
