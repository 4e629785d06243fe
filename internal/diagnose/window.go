package diagnose

import (
	"fmt"
	"slices"

	"github.com/ompi-go/ompi-go/internal/base/onesided"
	"github.com/ompi-go/ompi-go/internal/callsite"
)

// What a report says of windows.
//
// A target answers accesses and requests for its lock whatever it is doing, so no
// cycle runs through it, and it is not a line's Peer. Those who hold the lock are.

// windows yields the communicator of each window that is open.
func (s *Snapshot) windows(yield func(*Comm) bool) {
	for _, c := range s.Comms {
		if c.Window != nil && !yield(c) {
			return
		}
	}
}

// addWindowWait describes a goroutine that waits in a window, or polls it.
func (d *description) addWindowWait(prefix string, wait *onesided.Wait, site callsite.Site) {
	for c := range d.windows {
		if c.Window != wait.Window {
			continue
		}
		silent, signs := wait.Silent()
		if !signs {
			d.addWait(prefix, Text(site.Call+" to "+d.targetText(c, wait.Target)), site)
		}
		for _, rank := range silent {
			d.addWait(prefix, Line{Before: site.Call + " for ", Peer: c.Members.Proc(rank), After: d.windowText(c, rank)}, site)
		}
	}
}

// addWindowPoller is for a loop of Win.Test, which may be about any window that has failed the test.
func (d *description) addWindowPoller(site callsite.Site) {
	for c := range d.windows {
		if wait := c.Window.Missed(); wait != nil {
			d.addWindowWait("polling with ", wait, site)
		}
	}
}

// accessLine names r, and its target if it is the request of an access.
func (s *Snapshot) accessLine(r *Request) Line {
	if slices.Contains([]string{"Rput", "Rget", "Raccumulate", "RgetAccumulate"}, r.Call) {
		for c := range s.windows {
			if c.Context == r.Context && uint(r.Dest) < uint(c.Members.Len()) {
				return Text(r.Call + " to " + s.targetText(c, int(r.Dest)))
			}
		}
	}
	return Text(r.Call)
}

// locks lists who keeps whom from a lock, as far as this rank knows.
func (s *Snapshot) locks() (locks []Lock) {
	for c := range s.windows {
		for _, conflict := range c.Window.Conflicts() {
			if len(locks) == maxLocks {
				return locks
			}
			line := Line{Before: "behind ", Peer: c.Members.Proc(conflict.Ahead), After: ", for the lock of " + s.targetText(c, conflict.Target)}
			locks = append(locks, Lock{Waiter: c.Members.Proc(conflict.Waiter), Line: line})
		}
	}
	return locks
}

// targetText names a rank of the window whose own communicator is c.
func (s *Snapshot) targetText(c *Comm, rank int) string {
	return fmt.Sprintf("rank %d%s", c.Members.Proc(rank), s.windowText(c, rank))
}

// windowText follows the name of the process that has the given rank in the window.
func (s *Snapshot) windowText(c *Comm, rank int) string {
	if c.Members.Proc(rank) != rank {
		return fmt.Sprintf(" on %s (where that is rank %d)", s.label(c), rank)
	}
	return " on " + s.label(c)
}
