// Command mca_coll_chain is package chain as a plugin.
//
//	go build -o ~/.openmpi/components/ ./examples/plugins/mca_coll_chain
package main

import (
	"github.com/ompi-go/ompi-go/examples/plugins/chain"
	"github.com/ompi-go/ompi-go/framework/plugin"
)

func main() { plugin.Serve(chain.Factory()) }
