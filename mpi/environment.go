package mpi

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/ompi-go/ompi-go/mpierr"
)

// The version of the MPI standard whose semantics this package follows.
const (
	Version    = 5
	Subversion = 0
)

// ProcessorName returns the name of the caller's host.
func ProcessorName() (string, error) {
	name, err := os.Hostname()
	return name, mpierr.In("ProcessorName", err)
}

// LibraryVersion returns a line that names this library and its version.
func LibraryVersion() string {
	version := "(devel)"
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append([]*debug.Module{&build.Main}, build.Deps...) {
			if module.Path == "github.com/ompi-go/ompi-go" && module.Version != "" {
				version = module.Version
			}
		}
	}
	return "ompi-go " + version + ", built with " + runtime.Version()
}
