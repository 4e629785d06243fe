// Package version tells which release of ompi-go a command was built from.
package version

import (
	"runtime/debug"
	"strings"
)

// String returns a version such as "1.2.0", or "0.0.0-devel" for a build that
// the go command gave none.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		if number, tagged := strings.CutPrefix(info.Main.Version, "v"); tagged {
			return number
		}
	}
	return "0.0.0-devel"
}
