package node

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/internal/rte/control"
	"github.com/ompi-go/ompi-go/internal/rte/inherit"
)

var errNoProgram = errors.New("no such program")

// resolve settles a program's folder, environment and executable for this host.
func resolve(p Program, images *imageStore) (Program, error) {
	var err error
	if !isDir(p.Dir) {
		if !p.DirHint {
			return p, fmt.Errorf("the working folder %s does not exist", p.Dir)
		}
		if p.Dir, err = os.Getwd(); err != nil {
			return p, fmt.Errorf("there is no working folder: %w", err)
		}
	}
	p.Env = slices.Concat(slices.DeleteFunc(os.Environ(), ofOuterJob), []string{"PWD=" + p.Dir}, p.Env)
	if p.Image != nil {
		p.Path, err = images.add(p.Path, p.Image)
	} else {
		p.Path, err = Find(p.Path, p.Dir, inherit.Getenv(p.Env, "PATH"))
	}
	return p, err
}

// ofOuterJob picks out the variables of a job that the launcher itself runs in.
func ofOuterJob(entry string) bool {
	return strings.HasPrefix(entry, "PMI_") || strings.HasPrefix(entry, "PMIX_") ||
		strings.HasPrefix(entry, inherit.TakenVariable+"=") || strings.HasPrefix(entry, control.OneHostVariable+"=") || entry == "GOMAXPROCS="
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Find returns the absolute path of a program, as seen from the folder dir. A bare name is looked
// for in searchPath and then, as other MPI launchers do, in dir.
func Find(name, dir, searchPath string) (string, error) {
	folders, where := []string{""}, ""
	if !strings.Contains(name, "/") {
		folders, where = append(filepath.SplitList(searchPath), ""), " in PATH or in "+dir
	} else if !filepath.IsAbs(name) {
		where = " in " + dir
	}
	failure := fmt.Errorf("%s: %w%s", name, errNoProgram, where)
	for _, folder := range folders {
		path := name
		if folder != "" {
			path = folder + "/" + name
		}
		if !filepath.IsAbs(path) {
			path = dir + "/" + strings.TrimPrefix(path, "./") // Not Join: cleaning ".." would be wrong past a link.
		}
		switch info, err := os.Stat(path); {
		case err != nil, info.IsDir():
		case info.Mode()&0o111 == 0:
			failure = fmt.Errorf("%s is not executable: %w", path, os.ErrPermission)
		default:
			return path, nil
		}
	}
	return "", failure
}

// An imageStore is a private folder for the programs that the launcher shipped.
type imageStore struct{ dir string }

func (s *imageStore) add(name string, image []byte) (path string, err error) {
	if s.dir == "" {
		s.dir, err = os.MkdirTemp("", "mpirun-go-")
	}
	if err == nil {
		path, err = os.MkdirTemp(s.dir, "") // Two programs may have one name.
	}
	if err == nil {
		path = filepath.Join(path, filepath.Base(name))
		err = os.WriteFile(path, image, 0o700) //nolint:gosec // A program must be executable.
	}
	if err != nil {
		return "", fmt.Errorf("cannot store a shipped file (set TMPDIR on that host): %w", err)
	}
	return path, nil
}

func (s *imageStore) remove() {
	if s.dir != "" {
		_ = os.RemoveAll(s.dir)
	}
}
