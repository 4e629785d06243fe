package collective

import (
	"slices"

	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/pml"
)

// A stray is a block that was sent to a rank which expected none. No other call has its
// tag until the numbers of calls wrap around, so it is dropped well before that.
const (
	callNumbers = (tagMask + 1) >> scheduleBits
	sweepEvery  = callNumbers / 8
)

// nextCall numbers a call.
func (c *Comm) nextCall() uint32 {
	if c.calls++; c.calls%sweepEvery == 0 && c.rt.checker == nil { // a call that has passed its check leaves none
		c.dropStrays()
	}
	return c.calls
}

// dropStrays receives, into nothing, the messages of calls that are over.
func (c *Comm) dropStrays() {
	context := c.spec.Context + callContexts
	for _, m := range slices.Collect(c.rt.pml.Unmatched()) {
		call := uint32(m.Tag) >> scheduleBits
		age := (c.calls - call) % callNumbers
		if m.Context-context >= coll.MaxGroups || int(m.Dest) != c.Rank() || age == 0 || age > callNumbers/2 {
			continue
		}
		if !slices.ContainsFunc(c.rt.active, func(r *run) bool { return r.comm == c && r.ownTags.call%callNumbers == call }) {
			c.rt.pml.Recv(&pml.Request{Envelope: m.Envelope, Peer: m.Peer, Owner: noOwner{}})
		}
	}
}

// SkipCalls lets a test count n calls as made, and do only what they would to strays.
func (c *Comm) SkipCalls(n uint32) {
	for range n {
		c.nextCall()
	}
}
