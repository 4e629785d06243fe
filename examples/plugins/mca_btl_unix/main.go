// Command mca_btl_unix is package unix as a plugin.
//
//	go build -o ~/.openmpi/components/ ./examples/plugins/mca_btl_unix
package main

import (
	"github.com/ompi-go/ompi-go/examples/plugins/unix"
	"github.com/ompi-go/ompi-go/framework/plugin"
)

func main() { plugin.Serve(unix.Factory()) }
