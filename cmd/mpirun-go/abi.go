package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/ompi-go/ompi-go/internal/launch"
	"github.com/ompi-go/ompi-go/internal/launch/node"
)

func setABI(c *commandLine, v []string) error {
	if v[0] != "mpich" {
		return fmt.Errorf("%q is no binary interface that we have; the only one is mpich", v[0])
	}
	c.abi = true
	return nil
}

// preloadLibrary has the ranks preload our C library. The user's own preloads go to other hosts too.
func preloadLibrary(launched *launch.Job) error {
	path, err := findLibrary(launched.Settings.LibraryPath)
	if err != nil {
		return fmt.Errorf("--abi: %w", err)
	}
	launched.Library = &node.Library{Path: path}
	if own := os.Getenv("LD_PRELOAD"); own != "" {
		for i := range launched.Programs {
			program := &launched.Programs[i]
			program.Env = slices.Concat([]string{"LD_PRELOAD=" + own}, program.Env)
		}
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
		path = filepath.Join(path, node.LibraryName)
	}
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("%w; build the library with \"go run ./abi\", or set abi_library_path to its folder", err)
	}
	return path, nil
}
