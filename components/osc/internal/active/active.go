// Package active carries a window's accesses and synchronization as active
// messages, for osc am and osc rdma. Ranks that the window maps are accessed directly.
//
// An origin streams requests to each target, which serves them as they arrive,
// from the progress engine if the application is elsewhere. Those that fetch,
// flush or unlock are answered, in order, and an answer confirms all requests
// before it. Each request costs the origin credit until it is confirmed, which
// bounds what either side holds. A target trusts nothing in a frame.
package active

import (
	"cmp"
	"fmt"
	"time"

	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/mpierr"
	"github.com/ompi-go/ompi-go/params"
)

// Declare declares the parameters, each with one more option, and returns a Service for them.
func Declare(scope *params.Scope, shared params.Option) *Service {
	return &Service{
		credit: scope.Size("backlog_limit", 1<<20,
			"Most bytes of requests that an origin may have unconfirmed at one target of a window; past it, an access waits",
			params.Range(2*osc.MaxPiece, 1<<30), params.Level(5), params.Uniform(), shared),
		typeLimit: scope.Size("type_limit", 64<<20,
			"Longest description of a target's datatype; it takes a few bytes for each block that the constructors list",
			params.Range(smallType, 1<<30), params.Level(5), params.Uniform(), shared),
	}
}

// Service is what the windows of one component share.
type Service struct {
	host      *osc.Host
	credit    int
	typeLimit int
	requests  pool[request]
	messages  pool[message]
}

// Open is that of an osc.Component.
func (c *Service) Open(host *osc.Host) error {
	c.host = host
	return nil
}

// Close is that of an osc.Component.
func (c *Service) Close() error { return nil }

// NewModule returns the module for a window.
func (c *Service) NewModule(w osc.Window) *Module {
	return &Module{Service: c, window: w, rank: w.Rank(), context: w.Context()}
}

// Module is an osc.Module and a btl.Handler.
type Module struct {
	*Service
	window  osc.Window
	rank    int
	context uint64

	// As an origin.
	targets ByRank[target]
	used    []*target    // the same, for going through them all
	lockAll osc.LockKind // what each target is locked with on first access, or 0
	waited  time.Duration

	// As a target.
	origins ByRank[origin]
	served  []*origin // the same
	fenced  bool      // any rank may access
	lock    lock
}

func (m *Module) link(rank int) *btl.Link { return m.host.Router.Link(m.window.Process(rank)) }

// Send sends a frame of the caller's own, in order with the requests to that rank.
func (m *Module) Send(rank int, op uint8, payload []byte) {
	msg := m.message(btl.Header{Op: op})
	copy(msg.fill(len(payload)), payload)
	m.link(rank).Stream(&msg.Transfer)
}

// Holds reports whether a rank that a frame names is in the given process.
func (m *Module) Holds(peer int, rank int32) bool {
	return rank >= 0 && int(rank) < m.window.Size() && m.window.Process(int(rank)) == peer
}

// whyClosed blames a death for a target's giving up, if the window has had one.
// The target may have heard of it first.
func (m *Module) whyClosed(lostThere int) error {
	for rank := range m.window.Size() {
		if err := m.window.Failed(rank); err != nil {
			return err
		}
		if m.window.Process(rank) == lostThere {
			return mpierr.New(mpierr.ProcFailed, "rank %d is gone, and so the target has given the window up", lostThere)
		}
	}
	return mpierr.New(mpierr.Win, "the target has given the window up, after a failure there")
}

// Deliver implements btl.Handler.
func (m *Module) Deliver(peer int, h *btl.Header, payload []byte) {
	var err error
	switch {
	case h.Op == osc.OpClosed:
		m.failTargetsIn(peer, m.whyClosed(int(h.Aux)-1))
	case !m.Holds(peer, h.Source):
		err = fmt.Errorf("a frame from rank %d of a window, which it is not", h.Source)
	case h.Op >= firstToOrigin:
		err = m.target(int(h.Source)).receive(h, payload)
	default:
		err = m.origin(int(h.Source)).receive(h, payload)
	}
	if err != nil {
		m.host.Router.Lose(peer, fmt.Errorf("it broke the protocol of windows with %w", err))
	}
}

// Place implements btl.Handler.
func (m *Module) Place(peer int, h *btl.Header, n int) []byte {
	switch {
	case !m.Holds(peer, h.Source):
	case h.Op == framePut && slotOf(h) == byteSlot:
		return m.origin(int(h.Source)).place(h, n)
	case h.Op == frameAnswer:
		return m.target(int(h.Source)).place(h, n)
	}
	return nil
}

// Lost implements osc.Mourner.
func (m *Module) Lost(proc int, err error) {
	m.failTargetsIn(proc, err)
	m.lock.dropDead(m.window)
}

// Fail implements osc.Mourner.
func (m *Module) Fail(err error) {
	for _, t := range m.used {
		t.abandon(err)
	}
}

func (m *Module) failTargetsIn(proc int, err error) {
	for _, t := range m.used {
		if m.window.Process(t.rank) == proc {
			t.fail(err)
		}
	}
}

// Flush implements osc.Module.
func (m *Module) Flush(rank int, local bool) error {
	return m.settle(rank, func(t *target) {
		if !local {
			t.flush()
		} else if t.usesBuffers() {
			t.askAfterAll()
		}
	}, local)
}

// Waited returns how long flushes have waited so far for answers that did not come at once.
func (m *Module) Waited() time.Duration { return m.waited }

// settle calls start for a target, or for All, and then waits for their requests.
func (m *Module) settle(rank int, start func(*target), local bool) (err error) {
	if rank != osc.All {
		if t := m.targets.Get(rank); t != nil {
			start(t)
			return t.settle(local)
		}
		return nil
	}
	for _, t := range m.used {
		start(t)
	}
	for _, t := range m.used {
		err = cmp.Or(err, t.settle(local))
	}
	return err
}

// Fence implements osc.Module.
func (m *Module) Fence(more bool) error {
	m.fenced = m.fenced || more // others may leave the barrier first
	err := cmp.Or(m.Flush(osc.All, false), m.window.Barrier())
	m.fenced = more
	return err
}

// Lock implements osc.Module.
func (m *Module) Lock(rank int, kind osc.LockKind) error {
	if rank != osc.All {
		return m.target(rank).lock(kind)
	}
	for _, rank := range m.window.Local() {
		if !m.window.Maps(rank) {
			continue
		}
		if err := m.target(rank).lock(kind); err != nil && m.window.Failed(rank) == nil {
			_ = m.Unlock(osc.All) // the first error is the one that matters
			return err
		}
	}
	m.lockAll = kind
	return nil
}

// Unlock implements osc.Module.
func (m *Module) Unlock(rank int) error {
	// A target reads for a Get as the link has room, so it must keep the lock till then.
	err := m.Flush(rank, true)
	m.lockAll = 0
	return cmp.Or(err, m.settle(rank, (*target).unlock, false))
}

// Post implements osc.Module.
func (m *Module) Post(origin int) {
	o := m.origin(origin)
	o.exposed = true
	o.send(m.message(btl.Header{Op: framePost}))
}

// Posted implements osc.Module.
func (m *Module) Posted(target int) bool { return m.target(target).posted }

// Complete implements osc.Module.
func (m *Module) Complete(target int) {
	t := m.target(target)
	t.posted = false
	t.link.Stream(&m.message(btl.Header{Op: frameComplete}).Transfer)
}

// Completed implements osc.Module.
func (m *Module) Completed(origin int) bool { return !m.origin(origin).exposed }

// Close implements osc.Module.
func (m *Module) Close() {
	for _, t := range m.used {
		t.fail(m.window.Err())
	}
	for _, o := range m.served {
		o.backlog = nil
	}
}
