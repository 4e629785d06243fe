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
	switch choice, err := chooseProvider(s.providerChoice, libportals.Built, host.Named); {
	case err != nil:
		return nil, err
	case choice == softwareProvider:
		return openSoftware(host, s)
	}
	ni, err := libportals.NIInit(s.logical)
	if err != nil {
		return nil, framework.Decline("libportals has no interface: %w", err)
	}
	return &provider{ni: ni, description: "using libportals"}, nil
}

// chooseProvider takes neither unasked. Sandia's library finds an interface on any
// machine, cannot be told from a vendor's, and crashes unless it has been patched.
func chooseProvider(asked int, built, callError bool) (int, error) {
	switch {
	case asked == libraryProvider && !built:
		return 0, fmt.Errorf("btl_portals4_provider asks for libportals, but %w", errNotBuilt)
	case asked != anyProvider:
		return asked, nil
	case callError && built:
		return libraryProvider, nil
	case callError:
		return softwareProvider, nil
	case built:
		return 0, framework.Decline("libportals is used only if the btl list names portals4, or btl_portals4_provider asks for it")
	}
	return 0, framework.Decline("%w, and the software provider is used only if the btl list names portals4", errNotBuilt)
}
