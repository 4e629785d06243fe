package collective

import (
	"slices"

	"github.com/ompi-go/ompi-go/framework/progress"
)

// What a communicator is doing, for reports.

// Entered returns how many calls this rank has begun, not counting persistent ones.
func (c *Comm) Entered() uint32 { return c.entered }

// Blocked reports whether a blocking call is under way, and the event that it
// waits for. That of a direct algorithm is not known.
func (c *Comm) Blocked() (blocked bool, on *progress.Event) {
	for _, k := range c.rt.checks {
		if k.comm == c && k.owner == nil {
			return true, &k.event
		}
	}
	for _, r := range c.rt.active {
		if r.comm == c && r.owner == nil && r.pending > 0 {
			return true, &r.event
		}
	}
	return c.blocked, nil
}

// Checking reports whether the call of an owner, or the blocking one for nil, is still in its check.
func (c *Comm) Checking(owner Owner) bool {
	return slices.ContainsFunc(c.rt.checks, func(k *check) bool { return k.comm == c && k.owner == owner })
}

// Running reports whether owner has a nonblocking call under way, and its number
// among those that Entered counts, or 0 if it is persistent.
func (c *Comm) Running(owner Owner) (seq uint32, running bool) {
	for _, k := range c.rt.checks {
		if k.comm == c && k.owner == owner {
			return k.seq, true
		}
	}
	for _, g := range c.pending {
		if g.owner == owner {
			return g.seq, true
		}
	}
	for _, r := range c.rt.active {
		series, _ := r.owner.(*Series)
		if r.comm == c && (r.owner == owner || series != nil && series.owner == owner) {
			return r.seq, true
		}
	}
	return 0, false
}
