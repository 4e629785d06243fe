//go:build !libfabric || !cgo

package ofi

import (
	"errors"
	"fmt"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
)

// component never opens.
type component struct{ settings }

var errNotBuilt = errors.New("this program was built without libfabric (the build tag libfabric, with cgo)")

func (c *component) Open(*btl.Host) error {
	if len(c.include) > 0 {
		return fmt.Errorf("btl_ofi_provider_include asks for a provider, but %w", errNotBuilt)
	}
	return framework.Decline("%w", errNotBuilt)
}

func (*component) AddProcs([]int) []btl.Route { return nil }
func (*component) DelProcs([]int)             {}
func (*component) Close() error               { return nil }
