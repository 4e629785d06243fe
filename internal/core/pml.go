package core

import (
	"errors"
	"fmt"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/registry"
)

// finishPMLs calls the Finishers among the components that were chosen, outermost first.
func finishPMLs(stack *registry.Stack[pml.Component]) error {
	var errs []error
	for _, e := range stack.Usable() {
		if finisher, ok := e.Component.(pml.Finisher); ok && e.Taken {
			if err := finisher.Finish(); err != nil {
				errs = append(errs, fmt.Errorf("pml %s: %w", e.Name, err))
			}
		}
	}
	return errors.Join(errs...)
}

// discard calls the Discarders among the components that were chosen, and reports whether there is one.
func discard(stack *registry.Stack[pml.Component], unwanted func(context uint64) bool) (able bool) {
	for _, e := range stack.Usable() {
		if discarder, ok := e.Component.(pml.Discarder); ok && e.Taken {
			discarder.Discard(unwanted)
			able = true
		}
	}
	return able
}

// choosePML opens the components of a stack, which the caller must close. It
// returns the module of the best one, and the names of the components that make
// it up, outermost first.
func choosePML(stack *registry.Stack[pml.Component], host framework.Host, router *btl.Router) (pml.Module, []string, error) {
	err := stack.Open(host, func(e *registry.Entry[pml.Component], base *framework.Host) error {
		return e.Component.Open(&pml.Host{Host: *base, Router: router})
	})
	if err != nil {
		return nil, nil, err
	}
	var names []string
	var next func() (pml.Module, error)
	next = func() (pml.Module, error) {
		if len(names) == len(stack.Usable()) {
			return nil, errors.New("no PML can carry messages (" + stack.Explain() + "); see the pml parameter")
		}
		e := stack.Usable()[len(names)]
		names = append(names, e.Name)
		e.Log.Info("taken")
		e.Taken = true
		module, err := e.Component.Module(next)
		if err != nil {
			return nil, fmt.Errorf("pml %s: %w", e.Name, err)
		}
		return module, nil
	}
	module, err := next()
	return module, names, err
}
