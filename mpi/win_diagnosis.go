package mpi

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/ompi-go/ompi-go/internal/base/onesided"
	"github.com/ompi-go/ompi-go/internal/diagnose"
)

// What a report says of windows. All that this file does needs the lock.
//
// A target answers accesses and requests for its lock whatever it is doing, so no
// cycle runs through it, and it is not a line's Peer. Those who hold the lock are.

// windows yields each window that is open, with its own communicator.
func (d *description) windows(yield func(*Comm, *onesided.Window) bool) {
	for _, c := range d.comms {
		if w := d.instance.Windows.Window(c.context); w != nil && !yield(c, w) {
			return
		}
	}
}

// addWindowWait describes a goroutine that waits in a window, or polls it.
func (d *description) addWindowWait(prefix string, wait *onesided.Wait, site diagnose.Site) {
	for c, w := range d.windows {
		if w != wait.Window {
			continue
		}
		silent, signs := wait.Silent()
		if !signs {
			d.addWait(prefix, diagnose.Text(site.Call+" to "+c.targetText(wait.Target)), site)
		}
		for _, rank := range silent {
			line := diagnose.Line{Before: site.Call + " for ", Peer: c.members.Proc(rank), After: c.windowText(rank)}
			d.addWait(prefix, line, site)
		}
	}
}

// addWindowPoller is for a loop of Win.Test, which may be about any window that has failed the test.
func (d *description) addWindowPoller(site diagnose.Site) {
	for _, w := range d.windows {
		if wait := w.Missed(); wait != nil {
			d.addWindowWait("polling with ", wait, site)
		}
	}
}

// accessLine names o, and its target if it is the request of an access.
func (d *description) accessLine(o *operation) diagnose.Line {
	if slices.Contains([]string{"Rput", "Rget", "Raccumulate", "RgetAccumulate"}, o.call) {
		for c := range d.windows {
			if c.context == o.Context && uint(o.Dest) < uint(c.Size()) {
				return diagnose.Text(o.call + " to " + c.targetText(int(o.Dest)))
			}
		}
	}
	return diagnose.Text(o.call)
}

// locks lists who keeps whom from a lock, as far as this rank knows.
func (d *description) locks() (locks []diagnose.Lock) {
	for c, w := range d.windows {
		for _, conflict := range w.Conflicts() {
			if len(locks) == diagnose.MaxLocks {
				return locks
			}
			line := diagnose.Line{Before: "behind ", Peer: c.members.Proc(conflict.Ahead), After: ", for the lock of " + c.targetText(conflict.Target)}
			locks = append(locks, diagnose.Lock{Waiter: c.members.Proc(conflict.Waiter), Line: line})
		}
	}
	return locks
}

// targetText names a rank of the window whose own communicator is c.
func (c *Comm) targetText(rank int) string {
	return fmt.Sprintf("rank %d%s", c.members.Proc(rank), c.windowText(rank))
}

// windowText follows the name of the process that has the given rank in the window.
func (c *Comm) windowText(rank int) string {
	if c.members.Proc(rank) != rank {
		return fmt.Sprintf(" on %s (where that is rank %d)", c.label(), rank)
	}
	return " on " + c.label()
}

// windowLabel is label for a window's own communicator.
func (c *Comm) windowLabel() string {
	if c.name != "" {
		return fmt.Sprintf("window %.64q", c.name)
	}
	return "window " + strconv.FormatInt(c.session.instance.Contexts.Number(c.context), 10)
}
