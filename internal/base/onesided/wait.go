package onesided

import (
	"slices"

	"github.com/ompi-go/ompi-go/framework/osc"
)

// Wait is what a goroutine waits for in a window, for reports. It is either the
// answer or the lock of Target, or the notification of other ranks' Post or Complete (PSCW).
type Wait struct {
	Window *Window
	Target int

	ranks    []int
	notified func(rank int) bool
	ready    func() (bool, error)
}

// Holds implements progress.Condition.
func (c *Wait) Holds() bool {
	if c.Window.err != nil {
		return true
	}
	ok, err := c.ready()
	return ok || err != nil
}

// Silent returns the ranks whose notification has yet to come, and whether c is a wait of PSCW at all.
func (c *Wait) Silent() (ranks []int, pscw bool) {
	if c.notified == nil || c.Window.err != nil {
		return nil, c.notified != nil
	}
	return slices.DeleteFunc(slices.Clone(c.ranks), c.notified), true
}

// Await implements osc.Window.
func (w *Window) Await(target int, ready func() (bool, error)) error {
	return w.await(Wait{Window: w, Target: target, ready: ready})
}

// awaitNotifications waits until all the ranks have notified this one, or one never will.
func (w *Window) awaitNotifications(ranks []int, notified func(rank int) bool) error {
	w.missed = Wait{}
	return w.await(Wait{Window: w, ranks: ranks, notified: notified, ready: func() (bool, error) { return w.allNotified(ranks, notified) }})
}

func (w *Window) await(wait Wait) error {
	for w.err == nil {
		if ok, err := wait.ready(); ok || err != nil {
			return err
		}
		if w.handler != nil {
			w.manager.host.Progress.PollUntil(new(wait))
		} else {
			w.manager.host.Progress.WaitUntil(new(wait))
		}
	}
	return w.err
}

// testNotifications is an awaitNotifications that only looks.
func (w *Window) testNotifications(ranks []int, notified func(rank int) bool) (bool, error) {
	w.missed = Wait{}
	all, err := w.allNotified(ranks, notified)
	if !all && err == nil {
		w.missed = Wait{Window: w, ranks: ranks, notified: notified}
	}
	return all, err
}

func (w *Window) allNotified(ranks []int, notified func(rank int) bool) (bool, error) {
	all := true
	for _, rank := range ranks {
		if !notified(rank) {
			if err := w.Watch(rank); err != nil {
				return false, err
			}
			all = false
		}
	}
	return all, nil
}

// Missed returns what the last Test found lacking, or nil.
func (w *Window) Missed() *Wait {
	if w.missed.Window == nil {
		return nil
	}
	return &w.missed
}

// Conflicts returns what the module knows of who keeps whom from a lock.
func (w *Window) Conflicts() []osc.Conflict {
	if w.module != nil && w.arbiter != nil && w.err == nil {
		return w.arbiter.Conflicts()
	}
	return nil
}
