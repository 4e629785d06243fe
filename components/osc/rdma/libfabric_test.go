//go:build libfabric && cgo

package rdma_test

import (
	"testing"

	"github.com/ompi-go/ompi-go/mpi"
)

// Of the providers in software, only sockets moves data by itself, as a card does.
func TestLibfabricNeedsNoHelpFromTheTarget(t *testing.T) {
	accessALockedTarget(t, mpi.WithParam("btl", "ofi"), mpi.WithParam("btl_ofi_provider_include", "sockets"))
}
