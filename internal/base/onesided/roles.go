package onesided

import (
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/mpierr"
)

// roles are the optional sides of a window's module, or of those that it wraps.
type roles struct {
	component      string // the name of the one that was chosen
	handler        btl.Handler
	failureHandler osc.Mourner
	arbiter        osc.Arbiter
}

// Register implements osc.Window.
func (w *Window) Register(m osc.Module) {
	if handler, ok := m.(btl.Handler); ok {
		w.handler = handler
	}
	if failureHandler, ok := m.(osc.Mourner); ok {
		w.failureHandler = failureHandler
	}
	if arbiter, ok := m.(osc.Arbiter); ok {
		w.arbiter = arbiter
	}
}

// unhandled ends the job for a frame that the module cannot take. To fail only
// the window would leave the other ranks waiting for this one.
func (w *Window) unhandled(peer int) {
	if w.err != nil {
		return
	}
	err := mpierr.New(mpierr.Intern, "osc %s has no handler for a frame from rank %d: its module is no btl.Handler, "+
		"and wraps none that has called Window.Register", w.component, peer)
	w.Fail(err)
	w.manager.host.Fatal(err)
}
