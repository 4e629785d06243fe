package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/ompi-go/ompi-go/internal/cabi"
	"github.com/ompi-go/ompi-go/internal/launch"
	"github.com/ompi-go/ompi-go/internal/launch/node"
	"github.com/ompi-go/ompi-go/internal/prefix"
)

func setABI(c *commandLine, v []string) error {
	if _, known := cabi.Named(v[0]); !known && v[0] != node.NoInterface {
		return fmt.Errorf("%q is no binary interface that we have; give mpich, openmpi, standard or none", v[0])
	}
	c.abi = v[0]
	return nil
}

// offerLibrary tells the hosts where our C library is, and which interface the user has named, if any.
func offerLibrary(launched *launch.Job, name string) error {
	path, err := libraryPath(launched.Settings.LibraryPath)
	if err != nil {
		return err
	}
	launched.Library = &node.Library{Interface: name, Path: path}
	abi, named := cabi.Named(name)
	if !named {
		return nil
	}
	if path, err := launched.Library.Find(abi); err != nil {
		if _, missing := os.Stat(path); missing != nil {
			return fmt.Errorf("--abi: %w; build the library with \"go run ./abi\", or set abi_library_path to its folder", missing)
		}
	}
	if own := os.Getenv("LD_PRELOAD"); own != "" { // which goes to other hosts too
		for i := range launched.Programs {
			program := &launched.Programs[i]
			program.Env = slices.Concat([]string{"LD_PRELOAD=" + own}, program.Env)
		}
	}
	return nil
}

// libraryPath takes the parameter. The default is the launcher's folder, or else the libraries of its tree.
func libraryPath(given string) (string, error) {
	if given != "" {
		return filepath.Abs(given)
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if root, installed := prefix.Of(self); installed {
		if _, err := os.Stat(filepath.Join(filepath.Dir(self), cabi.Core)); errors.Is(err, os.ErrNotExist) {
			return filepath.Join(root, prefix.Lib), nil
		}
	}
	return filepath.Dir(self), nil
}
