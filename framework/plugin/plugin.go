// Package plugin ships a btl or coll component as an executable, which programs
// find on mca_base_component_path and use without being rebuilt.
//
//	func main() { plugin.Serve(chain.Factory()) }
//
// The same factory can be compiled in with mpi.WithComponents. The executable is
// named mca_<framework>_<name>, and each rank starts its own.
//
// A plugin is another process, so a few things are beyond it. Its host's Memory
// is off. Its aliases and Always are ignored. A coll plugin cannot add subgroups,
// and a direct plan counts as a refusal. A BTL's frames are at most 64 KiB, and
// it does not carry a rank's messages to itself.
package plugin

import (
	"fmt"
	"os"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/internal/plugin/guest"
)

// Serve serves the component to the rank that started this process, and ends the
// process when that rank is done with it or has died. Nothing may be written to
// standard output before it; after it, all output goes to the rank's standard error.
func Serve(factory framework.Factory) {
	if err := guest.Serve(factory); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}
