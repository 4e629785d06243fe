package portals4

import (
	"encoding/binary"
	"fmt"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
	"github.com/ompi-go/ompi-go/framework/btl"
)

// address is what a rank publishes.
type address struct {
	fixed
	contact []byte // how the software provider is reached; empty for libportals
}

type fixed struct {
	ID      ptl.Process
	Profile profile
}

// profile is the settings on which both ends must agree.
type profile struct {
	Software, Logical bool
	Frame, Loan       uint32
}

func (p profile) String() string {
	provider := "libportals"
	if p.Software {
		provider = "software"
	}
	return fmt.Sprintf("provider=%s, use_logical=%t, max_send_size=%d, max_msg_size=%d", provider, p.Logical, p.Frame, p.Loan)
}

func (a *address) encode() []byte {
	b, _ := binary.Append(nil, binary.LittleEndian, a.fixed) // its size is fixed
	return append(b, a.contact...)
}

func decodeAddress(b []byte) (a address, err error) {
	n, err := binary.Decode(b, binary.LittleEndian, &a.fixed)
	a.contact = b[n:]
	return a, err
}

func addressOf(host *btl.Host, rank int) (address, error) {
	published, err := host.Address(rank)
	if err != nil {
		return address{}, err
	}
	a, err := decodeAddress(published)
	if err != nil {
		return address{}, fmt.Errorf("the address of rank %d cannot be read: %w", rank, err)
	}
	return a, nil
}

// physicalID returns the id of a rank that this one can talk to.
func (c *component) physicalID(rank int) (ptl.Process, error) {
	a, err := addressOf(c.host, rank)
	if err == nil && a.Profile != c.profile {
		err = fmt.Errorf("rank %d has %v, but rank %d has %v; set the btl_portals4 parameters alike",
			rank, a.Profile, c.host.Rank, c.profile)
	}
	return a.ID, err
}
