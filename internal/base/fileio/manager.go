// Package fileio is the host's side of files: it chooses their components, keeps their views and
// pointers, converts their data, and has their ranks agree on errors. Its calls are made
// without the instance's lock, unless they say otherwise.
package fileio

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/io"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Manager owns an instance's io components and data representations.
type Manager struct {
	Counts Counts

	stack       *registry.Stack[io.Component]
	components  []*registry.Entry[io.Component] // the usable ones
	engine      *progress.Engine
	syncOnClose bool
	moves       atomic.Uint64
	datareps    sync.Map // names to Representations
}

// Counts holds the accesses that one rank has made, to all its files.
type Counts struct{ Read, Write Count }

// Count is a number of accesses, and their bytes in the file.
type Count struct{ Calls, Bytes atomic.Uint64 }

// NewManager opens the components of a stack. It needs the lock.
func NewManager(stack *registry.Stack[io.Component], host framework.Host, syncOnClose bool) (*Manager, error) {
	m := &Manager{stack: stack, engine: host.Progress, syncOnClose: syncOnClose}
	for _, name := range []string{Native, "internal"} {
		m.datareps.Store(name, Representation(nil))
	}
	m.datareps.Store("external32", external{})
	err := stack.Open(host, func(e *registry.Entry[io.Component], own *framework.Host) error { return e.Component.Open(own) })
	m.components = stack.Usable()
	return m, err
}

// Moves returns a number that changes while files are being read or written.
func (m *Manager) Moves() uint64 { return m.moves.Load() }

// Delete removes a file.
func (m *Manager) Delete(name string, hints io.Hints) error {
	_, err := m.choose(name, func(e *registry.Entry[io.Component]) error { return e.Component.Delete(name, hints) })
	return err
}

// choose returns the first component that does not decline, and its error.
func (m *Manager) choose(name string, ask func(*registry.Entry[io.Component]) error) (*registry.Entry[io.Component], error) {
	var refusals []string
	for _, e := range m.components {
		err := ask(e)
		if _, declined := errors.AsType[*framework.Refusal](err); !declined {
			return e, classify(err)
		}
		e.Log.Info("not taken", "file", name, "reason", err)
		refusals = append(refusals, e.Name+": "+err.Error())
	}
	return nil, mpierr.New(mpierr.UnsupportedOperation, "no io component serves %q (%s); see the io parameter", name, m.stack.Explain(refusals...))
}
