package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/internal/launch"
)

const mpichLibrary = "libmpi.so.12"

func setABI(c *commandLine, v []string) error {
	if v[0] != "mpich" {
		return fmt.Errorf("%q is no binary interface that we have; the only one is mpich", v[0])
	}
	c.abi = true
	return nil
}

// preloadLibrary puts our C library before MPICH's, and after the user's own preloads, such as a profiler.
func preloadLibrary(launched *launch.Job) error {
	library, err := findLibrary(launched.Settings.LibraryPath)
	if err != nil {
		return fmt.Errorf("--abi: %w", err)
	}
	for i := range launched.Programs {
		program := &launched.Programs[i]
		earlier := os.Getenv("LD_PRELOAD")
		for _, entry := range program.Env {
			if value, ok := strings.CutPrefix(entry, "LD_PRELOAD="); ok {
				earlier = value
			}
		}
		program.Env = slices.Concat(program.Env, []string{"LD_PRELOAD=" + strings.TrimSpace(earlier+" "+library)})
	}
	return nil
}

// findLibrary takes the library or its folder, or "" for the launcher's folder.
func findLibrary(place string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	path, err := filepath.Abs(cmp.Or(place, filepath.Dir(self)))
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, mpichLibrary)
	}
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("%w; build the library with \"go run ./abi\", or set abi_library_path to its folder", err)
	}
	if strings.ContainsAny(path, " :") {
		return "", fmt.Errorf("%q cannot be preloaded, because its path has a space or a colon; move it", path)
	}
	return path, nil
}
