// Package cabi names the binary interfaces of the C library and their files, for those that build, install and preload it.
package cabi

import "slices"

// The files that all interfaces share. They lie in the real folder of an interface's library.
const (
	Core         = "libompi-go.so"
	Suppressions = "ompi-go.supp" // for valgrind
)

// An Interface is one way in which programs call MPI.
type Interface struct {
	Name    string   // as --abi takes it
	Owner   string   // as messages name it
	Library string   // the file, and its soname
	Aliases []string // other sonames that programs ask for, each an empty library that needs the first
}

// The interfaces.
var (
	MPICH    = Interface{Name: "mpich", Owner: "MPICH", Library: "libmpi.so.12", Aliases: []string{"libmpich.so.12"}}
	OpenMPI  = Interface{Name: "openmpi", Owner: "Open MPI", Library: "libmpi.so.40"}
	Standard = Interface{Name: "standard", Owner: "the MPI standard", Library: "libmpi_abi.so.1"}

	All = []Interface{MPICH, OpenMPI, Standard}
)

// Named returns the interface of that name.
func Named(name string) (Interface, bool) {
	for _, i := range All {
		if i.Name == name {
			return i, true
		}
	}
	return Interface{}, false
}

// Sonames returns all names by which a program may ask for the library.
func (i Interface) Sonames() []string { return slices.Concat([]string{i.Library}, i.Aliases) }

// Files returns all that a program of this interface loads, the library first.
func (i Interface) Files() []string { return append(i.Sonames(), Core, Suppressions) }
