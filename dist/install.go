package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/ompi-go/ompi-go/internal/cabi"
	"github.com/ompi-go/ompi-go/internal/prefix"
)

// checkPrefix refuses, before the long build, a folder in which the tree would not work or would replace another MPI.
func checkPrefix(root string) error {
	if strings.ContainsAny(root, " :,") {
		return fmt.Errorf("%q has a space, a colon or a comma, which the paths given to the loader and the linker cannot hold", root)
	}
	if err := os.MkdirAll(root, 0o755); err != nil {
		return err
	}
	if exists(filepath.Join(root, prefix.Lib, cabi.Core)) {
		return nil
	}
	shared := []string{"bin/mpirun", "bin/mpiexec", "bin/mpicc", "bin/mpicxx", "bin/ompi_info", "include/mpi.h", "lib/libmpi.so"}
	for _, abi := range cabi.All {
		shared = append(shared, filepath.Join(prefix.Lib, abi.Library))
	}
	for _, name := range shared {
		if path := filepath.Join(root, name); exists(path) {
			return fmt.Errorf("%s belongs to another MPI; install into a folder of its own, such as /opt/ompi-go", path)
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// An entry is a file of the tree.
type entry struct {
	name   string // from the root
	target string // of a link
	mode   fs.FileMode
}

// entries returns the files and links, readable by all whatever the umask was.
func (t *tree) entries() (all []entry, _ error) {
	files := os.DirFS(t.root)
	err := fs.WalkDir(files, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		e := entry{name: name, mode: 0o644}
		if filepath.Dir(name) == prefix.Bin {
			e.mode = 0o755
		}
		if d.Type() == fs.ModeSymlink {
			e.target, err = fs.ReadLink(files, name)
		}
		all = append(all, e)
		return err
	})
	return all, err
}

var parameterFile = filepath.Join(prefix.Etc, prefix.ParameterFile)

// install copies the tree to root. A parameter file that is there stays, since it has the site's settings.
func (t *tree) install(root string) error {
	entries, err := t.entries()
	if err != nil {
		return err
	}
	for _, e := range entries {
		content, err := os.ReadFile(t.path(e.name))
		if err != nil {
			return err
		}
		to := filepath.Join(root, e.name)
		if old, _ := os.ReadFile(to); e.name == parameterFile && exists(to) && !bytes.Equal(old, content) {
			fmt.Printf("dist: %s stays as it is; this release's is beside it, with .new\n", to)
			to += ".new"
		}
		if err := e.replace(to, content); err != nil {
			return err
		}
	}
	fmt.Printf("dist: installed ompi-go %s; put %s in your PATH\n", t.version, filepath.Join(root, prefix.Bin))
	return nil
}

// replace puts the whole file in place at once, since a job may be running on the old one.
func (e entry) replace(path string, content []byte) error {
	fresh := path + ".installing"
	err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.RemoveAll(fresh))
	if err == nil && e.target != "" {
		err = os.Symlink(e.target, fresh)
	} else if err == nil {
		err = os.WriteFile(fresh, content, e.mode)
	}
	if err != nil {
		return err
	}
	return os.Rename(fresh, path)
}
