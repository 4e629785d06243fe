// Package routing opens an instance's BTLs, and gives the instance those controls
// of its [btl.Router] that components must not have.
package routing

import (
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/internal/rte/modex"
)

// Router is a router in its owner's hands. Components get only the embedded one.
type Router struct {
	*btl.Router
	*btl.Controls
	Directory *Directory // nil after OpenWith
}

// Open opens the BTLs of a stack and publishes their addresses through the
// launcher. Even if it fails, it returns a Router for the caller to close.
func Open(stack *registry.Stack[btl.Component], host framework.Host, store modex.Store) (*Router, error) {
	directory := newDirectory(store, host.Size)
	router, err := OpenWith(stack, host, directory)
	router.Directory = directory
	return router, err
}

// OpenWith is Open for a process that has no launcher to ask.
func OpenWith(stack *registry.Stack[btl.Component], host framework.Host, addresses btl.Addresses) (*Router, error) {
	router, controls, err := btl.NewRouter(stack, host, addresses)
	return &Router{Router: router, Controls: controls}, err
}
