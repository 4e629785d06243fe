// Package prefix finds the parts of an installed tree from the place of one of its files, so that the tree can be moved.
package prefix

import (
	"os"
	"path/filepath"

	"github.com/ompi-go/ompi-go/internal/cabi"
)

// The folders of a tree.
const (
	Bin     = "bin"
	Lib     = "lib"
	Include = "include"
	Etc     = "etc"
)

// Of returns the tree that has a file among its commands or libraries.
func Of(file string) (root string, found bool) {
	file, err := filepath.EvalSymlinks(file)
	if err == nil {
		file, err = filepath.Abs(file)
	}
	if err != nil {
		return "", false
	}
	root = filepath.Dir(filepath.Dir(file))
	_, err = os.Stat(filepath.Join(root, Lib, cabi.Core))
	return root, err == nil
}

// OfCommand returns the tree of the running command.
func OfCommand() (root string, found bool) {
	self, err := os.Executable()
	if err != nil {
		return "", false
	}
	return Of(self)
}

const (
	// SystemDirVariable names the folder of the system's parameter files.
	SystemDirVariable = "OPAL_SYSCONFDIR"

	// ParameterFile lies in Etc.
	ParameterFile = "openmpi-mca-params.conf"
)

// Configure has this process and its children read the parameter files of a tree, unless the user has named other ones.
// It takes the results of [Of].
func Configure(root string, found bool) error {
	if !found || os.Getenv(SystemDirVariable) != "" {
		return nil
	}
	if _, err := os.Stat(filepath.Join(root, Etc, ParameterFile)); err != nil {
		return nil //nolint:nilerr // "go run ./abi -o DIR/lib" makes no such file.
	}
	return os.Setenv(SystemDirVariable, filepath.Join(root, Etc))
}
