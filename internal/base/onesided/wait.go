package onesided

import (
	"slices"

	"github.com/ompi-go/ompi-go/framework/osc"
)

// Wait is what a goroutine waits for in a window, for reports. It is either the
// answer or the lock of Target, or a sign that other ranks give by a call.
type Wait struct {
	Window *Window
	Target int

	ranks []int
	sign  func(rank int) bool
	ready func() (bool, error)
}

// Holds implements progress.Condition.
func (c *Wait) Holds() bool {
	if c.Window.err != nil {
		return true
	}
	ok, err := c.ready()
	return ok || err != nil
}

// Silent returns the ranks that have yet to give their sign, and whether c is about signs at all.
func (c *Wait) Silent() (ranks []int, signs bool) {
	if c.sign == nil || c.Window.err != nil {
		return nil, c.sign != nil
	}
	return slices.DeleteFunc(slices.Clone(c.ranks), c.sign), true
}

// Await implements osc.Window.
func (w *Window) Await(target int, ready func() (bool, error)) error {
	return w.await(Wait{Window: w, Target: target, ready: ready})
}

// awaitSigns waits until all the ranks have given a sign, or one never will.
func (w *Window) awaitSigns(ranks []int, sign func(rank int) bool) error {
	w.missed = Wait{}
	return w.await(Wait{Window: w, ranks: ranks, sign: sign, ready: func() (bool, error) { return w.heard(ranks, sign) }})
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

// testSigns is an awaitSigns that only looks.
func (w *Window) testSigns(ranks []int, sign func(rank int) bool) (bool, error) {
	w.missed = Wait{}
	all, err := w.heard(ranks, sign)
	if !all && err == nil {
		w.missed = Wait{Window: w, ranks: ranks, sign: sign}
	}
	return all, err
}

func (w *Window) heard(ranks []int, sign func(rank int) bool) (bool, error) {
	all := true
	for _, rank := range ranks {
		if !sign(rank) {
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
