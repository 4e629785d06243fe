package onesided

import (
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Active-target synchronization: the target takes part.

var errNotPosted = mpierr.New(mpierr.RMASync, "no epoch was begun with Post")

// Fence ends the epoch of the last Fence, and begins another if more is set.
func (e *Epochs) Fence(more bool) error {
	if err := e.Ended(); err != nil {
		return err
	}
	e.access = changing
	err := e.module.Fence(more)
	e.access, e.fenced, e.pending = noAccess, more, false
	return err
}

// Post begins an exposure epoch.
func (e *Epochs) Post(origins []int) error {
	if err := e.exposureEnded(); err != nil {
		return err
	}
	e.exposed, e.origins = true, origins
	for _, rank := range origins {
		e.module.Post(rank)
	}
	return nil
}

// Start begins an access epoch, once all the targets have posted.
func (e *Epochs) Start(targets []int) error {
	if err := e.begin(); err != nil {
		return err
	}
	e.access = changing
	if err := e.window.awaitNotifications(targets, e.module.Posted); err != nil {
		e.access = noAccess
		return err
	}
	e.access, e.targets = byStart, targets
	for _, rank := range targets {
		e.ranks[rank] = granted
	}
	return nil
}

// Complete ends the epoch of Start.
func (e *Epochs) Complete() error {
	if e.access != byStart {
		return mpierr.New(mpierr.RMASync, "no epoch was begun with Start")
	}
	e.access = changing
	err := e.module.Flush(osc.All, false)
	if e.window.err != nil {
		return e.window.err
	}
	for _, rank := range e.targets {
		e.module.Complete(rank)
		e.ranks[rank] = denied
	}
	e.access = noAccess
	return err
}

// Wait ends the epoch of Post.
func (e *Epochs) Wait() error {
	if !e.exposed {
		return errNotPosted
	}
	err := e.window.awaitNotifications(e.origins, e.module.Completed)
	e.exposed = false
	return err
}

// Test is a Wait that only looks.
func (e *Epochs) Test() (ended bool, err error) {
	if !e.exposed {
		return false, errNotPosted
	}
	if err = e.window.err; err == nil {
		ended, err = e.window.testNotifications(e.origins, e.module.Completed)
	}
	e.exposed = !ended && err == nil
	return ended, err
}
