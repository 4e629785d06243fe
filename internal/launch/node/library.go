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

	"github.com/ompi-go/ompi-go/internal/rte/inherit"
)

// The files of the C library, which lie in the real folder of the first.
const (
	LibraryName      = "libmpi.so.12"
	debianName       = "libmpich.so.12"
	coreName         = "libompi-go.so"
	suppressionsName = "ompi-go.supp"
)

var companions = []string{debianName, coreName, suppressionsName}

// A Library is the C library that ranks preload in place of MPICH.
type Library struct {
	Path  string
	Files map[string][]byte // when set, the files themselves, and Path is not used
}

// Pack returns the library with its files, for a host that lacks them.
func (l Library) Pack() (*Library, error) {
	l, err := l.resolve()
	l.Files = map[string][]byte{}
	if err == nil {
		l.Files[LibraryName], err = os.ReadFile(l.Path)
	}
	for _, name := range companions {
		if err == nil {
			l.Files[name], err = os.ReadFile(l.beside(name))
		}
	}
	return &l, err
}

func (l Library) beside(name string) string { return filepath.Join(filepath.Dir(l.Path), name) }

// resolve follows links, and checks that the other files are there.
func (l Library) resolve() (Library, error) {
	path, err := filepath.EvalSymlinks(l.Path)
	l.Path = cmp.Or(path, l.Path)
	for _, name := range companions {
		if err == nil {
			_, err = os.Stat(l.beside(name))
		}
	}
	return l, err
}

// install makes sure that this host can preload the library, and returns it as the host has it.
// The loader would only warn, and let the program go on with MPICH.
func (l Library) install(images *imageStore) (Library, error) {
	advice := "put the files that \"go run ./abi\" builds there, or ship them with --preload-binary"
	var err error
	if l.Files != nil {
		advice = "it was shipped to this host's TMPDIR, and must suit its processor and C library"
		l.Path, err = images.add(LibraryName, l.Files[LibraryName])
		for _, name := range companions {
			if err == nil {
				err = os.WriteFile(l.beside(name), l.Files[name], 0o600)
			}
		}
	}
	if err == nil {
		l, err = l.resolve()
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
	cmd := exec.Command("/bin/sh", "-c", ":")
	cmd.Env = []string{"LD_PRELOAD=" + l.preloads()}
	said, err := cmd.CombinedOutput()
	switch {
	case strings.Contains(string(said), filepath.Dir(l.Path)):
		return fmt.Errorf("the loader says %q", strings.TrimSpace(string(said)))
	case err != nil && !errors.Is(err, fs.ErrNotExist): // A host may have no shell.
		return fmt.Errorf("a program that loads it fails (%w) %s", err, strings.TrimSpace(string(said)))
	}
	return nil
}

// preloads has the library under both its names, so that the loader looks for no MPICH.
func (l Library) preloads() string { return l.Path + ":" + l.beside(debianName) }

// preload puts the library after the user's own preloads, such as a profiler, and tells the
// memory checkers of it.
func (l Library) preload(env []string) []string {
	added := func(name, separator, value string) string {
		return name + "=" + strings.TrimPrefix(inherit.Getenv(env, name)+separator+value, separator)
	}
	return append(env, added("LD_PRELOAD", ":", l.preloads()),
		added("VALGRIND_OPTS", " ", "--suppressions="+l.beside(suppressionsName)),
		added("ASAN_OPTIONS", ":", "verify_asan_link_order=0")) // a program's own defaults hide the library's
}
