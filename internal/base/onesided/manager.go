// Package onesided is the host's side of windows: it makes them, gives them their
// memory and their module, and holds the one rule of atomicity. Everything in it
// needs the instance's lock, unless it says otherwise.
package onesided

import (
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Manager owns an instance's osc components and windows.
type Manager struct {
	// Counts is kept up by the host.
	Counts Counts

	// Wrap, if the host sets it, stands something of its own before each module.
	Wrap func(osc.Module) osc.Module

	stack      *registry.Stack[osc.Component]
	host       osc.Host
	windows    map[uint64]*Window // by context
	err        error              // why there can be no more windows
	lastLost   uint32             // for OpClosed
	sharesHeap bool               // the ranks are in one process, so what they share is in its heap already

	countMappingsAt int // windows; see checkMappings
	scratch
}

// Counts holds the accesses that one rank has started, in all its windows.
type Counts struct {
	Put, Get, Accumulate, GetAccumulate, FetchAndOp, CompareAndSwap Count
}

// Count is a number of accesses, and the packed bytes of their targets.
type Count struct {
	Calls, Bytes uint64
}

// Open opens the components of a stack. Even if it fails, it returns a Manager
// for the caller to close.
func Open(stack *registry.Stack[osc.Component], host framework.Host, router *btl.Router, sharesHeap bool) (*Manager, error) {
	m := &Manager{stack: stack, host: osc.Host{Host: host, Router: router}, windows: map[uint64]*Window{}, sharesHeap: sharesHeap}
	router.Handle(btl.KindOSC, &dispatcher{manager: m, notices: map[int]int{}})
	router.OnLost(m.lose)
	return m, stack.Open(host, func(e *registry.Entry[osc.Component], base *framework.Host) error {
		return e.Component.Open(&osc.Host{Host: *base, Router: router})
	})
}

// Names returns the names of the open components, best first.
func (m *Manager) Names() []string {
	var names []string
	for _, e := range m.stack.Usable() {
		names = append(names, e.Name)
	}
	return names
}

// Close closes the windows that were never freed, and then the components.
func (m *Manager) Close() error {
	m.err = mpierr.New(mpierr.Session, "the session has been finalized")
	for context := range m.windows {
		m.Abandon(context, m.err)
	}
	return m.stack.Close()
}

// Abandon closes the window whose communicator has a context, if there is one, though it was never freed.
func (m *Manager) Abandon(context uint64, err error) {
	if w := m.windows[context]; w != nil {
		if w.foreign { // a program may go on using what it has not freed
			w.node, w.private = nil, nil
		}
		w.Close(err)
	}
}

// Fail fails the window whose communicator has a context, if there is one.
func (m *Manager) Fail(context uint64, err error) {
	if w := m.windows[context]; w != nil {
		w.Fail(err)
	}
}

// Window returns the window whose communicator has a context, or nil.
func (m *Manager) Window(context uint64) *Window { return m.windows[context] }

func (m *Manager) lose(proc int, err error) {
	if proc < m.host.Size {
		m.lastLost = uint32(proc + 1)
	}
	for _, w := range m.windows {
		for rank := range w.Size() {
			if w.Process(rank) == proc {
				w.failed.Store(true)
			}
		}
		if mpierr.ClassOf(err) == mpierr.ProcAborted {
			w.Fail(err)
		}
		if w.module != nil && w.failureHandler != nil {
			w.failureHandler.Lost(proc, err)
		}
	}
}

// maxNotices bounds the OpClosed frames that wait for room on the way to one peer.
const maxNotices = 1 << 16

// dispatcher hands frames to their windows.
type dispatcher struct {
	manager *Manager
	notices map[int]int // by peer
}

func (d *dispatcher) Place(peer int, h *btl.Header, n int) []byte {
	if w := d.manager.windows[h.Context]; w != nil && w.handler != nil {
		return w.handler.Place(peer, h, n)
	}
	return nil
}

func (d *dispatcher) Deliver(peer int, h *btl.Header, payload []byte) {
	router := d.manager.host.Router
	if w := d.manager.windows[h.Context]; w != nil && w.handler != nil {
		w.handler.Deliver(peer, h, payload)
		return
	} else if w != nil && w.module != nil {
		w.unhandled(peer)
	}
	switch {
	case h.Op == osc.OpClosed:
	case d.notices[peer] >= maxNotices:
		router.Lose(peer, mpierr.New(mpierr.Win, "it keeps sending to windows that do not exist"))
	default:
		d.notices[peer]++
		lastLost := d.manager.lastLost
		if peer >= d.manager.host.Size { // where the number would name another process
			lastLost = 0
		}
		router.Link(peer).Stream(&btl.Transfer{
			Header: btl.Header{Kind: btl.KindOSC, Op: osc.OpClosed, Context: h.Context, Source: h.Source, Dest: h.Dest, Aux: lastLost},
			Owner:  notice{d, peer},
		})
	}
}

type notice struct {
	dispatcher *dispatcher
	peer       int
}

func (n notice) Sent(*btl.Transfer, error) { n.dispatcher.notices[n.peer]-- }
