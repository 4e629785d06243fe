package portals4

import (
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
	"github.com/ompi-go/ompi-go/framework/btl"
)

// A region's key is the match bits of its entry, which no other entry ever has.
const keySize = 8

// region is a btl.Region.
type region struct {
	component *component
	entry     ptl.ME
	key       [keySize]byte
}

// Register implements btl.Registrar.
func (c *component) Register(memory []byte) (btl.Region, error) {
	return c.register(memory, ptl.AllowPut|ptl.AllowGet)
}

// Offer implements btl.Offerer.
func (c *component) Offer(memory []byte) (btl.Region, error) { return c.register(memory, ptl.AllowGet) }

func (c *component) register(memory []byte, allowed ptl.Options) (btl.Region, error) {
	if c.regions >= c.regionLimit { // the receive blocks and the long frames must never lack an entry
		return nil, fmt.Errorf("the interface has entries for only %d regions", c.regionLimit)
	}
	c.tokens++
	entry, err := c.ni.MEAppend(regionPortal, ptl.Entry{Memory: memory, Options: allowed | ptl.AnySource | ptl.NoTruncate, MatchBits: c.tokens})
	if err != nil {
		return nil, fmt.Errorf("PtlMEAppend: %w", err)
	}
	c.regions++
	r := &region{component: c, entry: entry}
	binary.LittleEndian.PutUint64(r.key[:], c.tokens)
	return r, nil
}

func (r *region) Key() []byte { return r.key[:] }

// Deregister waits for the transfers that are under way, which need no poll to go on.
func (r *region) Deregister() {
	c := r.component
	deadline := time.Now().Add(c.completionTimeout)
	for pause := shortestPause; errors.Is(c.ni.MEUnlink(r.entry), ptl.ErrInUse); pause = min(2*pause, longestPause) {
		if time.Now().After(deadline) {
			c.host.Log.Warn("a peer's access has not ended within btl_portals4_completion_timeout; its memory may yet be accessed")
			return
		}
		time.Sleep(pause)
	}
	c.regions--
}
