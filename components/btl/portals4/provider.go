package portals4

import (
	"errors"
	"fmt"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/libportals"
	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
)

// provider is an open interface, and where it comes from.
type provider struct {
	ni          ptl.NI
	description string
	network     *network // nil unless the provider is the software one
}

var errNotBuilt = errors.New("this program was built without libportals (the build tag portals4)")

func openProvider(host *btl.Host, s *settings) (*provider, error) {
	switch {
	case s.providerChoice == softwareProvider:
	case libportals.Built:
		ni, err := libportals.NIInit(s.logical)
		if err != nil {
			return nil, framework.Decline("libportals has no interface: %w", err)
		}
		return &provider{ni: ni, description: "using libportals"}, nil
	case s.providerChoice == libraryProvider:
		return nil, fmt.Errorf("btl_portals4_provider asks for libportals, but %w", errNotBuilt)
	case !host.Named:
		return nil, framework.Decline("%w, and the software provider is used only if the btl list names portals4", errNotBuilt)
	}
	return openSoftware(host, s)
}
