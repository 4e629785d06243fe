package launch

import (
	"fmt"

	"github.com/ompi-go/ompi-go/internal/rte/control"
)

// causes are why collectives have failed. A program may deal with such an error
// itself, so they are printed only once some rank has got one that points to
// another's. News of the two may come in either order.
type causes struct {
	wanted    bool
	sites     map[string]bool // one rank's word for each is enough
	unprinted []string
}

// awaited reports whether the rank that knows a cause has yet to tell it.
func (c *causes) awaited() bool { return c.wanted && len(c.sites) == 0 }

func (s *supervisor) rankToldCause(rank int, m control.Cause) {
	c := &s.causes
	if c.sites[m.Site] {
		return
	}
	if c.sites == nil {
		c.sites = map[string]bool{}
	}
	c.sites[m.Site] = true
	c.unprinted = append(c.unprinted, fmt.Sprintf("mpirun-go: a collective failed on %s: %s", s.name(rank), m.Text))
	if c.wanted {
		s.printCauses()
	}
}

func (s *supervisor) printCauses() {
	c := &s.causes
	for _, line := range c.unprinted {
		s.printer.announce(line)
	}
	c.wanted, c.unprinted = true, nil
}
