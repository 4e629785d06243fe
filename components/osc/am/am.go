// Package am is the osc component that sends accesses as active messages, over
// any BTL. Ranks whose memory the window maps are accessed directly.
//
// An origin streams requests to each target, which serves them as they arrive,
// from the progress engine if the application is elsewhere. Those that fetch,
// flush or unlock are answered, in order, and an answer confirms all requests
// before it. Each request costs the origin credit until it is confirmed, which
// bounds what either side holds. A target trusts nothing in a frame.
package am

import (
	"cmp"
	"fmt"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/mpierr"
	"github.com/ompi-go/ompi-go/params"
)

// Factory returns the component's factory.
func Factory() framework.Factory {
	info := framework.Info{Name: "am", Aliases: []string{"rdma"}, Priority: 20, Help: "Active messages over any BTL, for any window"}
	return osc.Framework.Factory(info, func(scope *params.Scope) osc.Component {
		return &component{
			credit: scope.Size("backlog_limit", 1<<20,
				"Most bytes of requests that an origin may have unconfirmed at one target of a window; past it, an access waits",
				params.Range(2*osc.MaxPiece, 1<<30), params.Level(5), params.Uniform()),
			typeLimit: scope.Size("type_limit", 64<<20,
				"Longest description of a target's datatype; it takes a few bytes for each block that the constructors list",
				params.Range(smallType, 1<<30), params.Level(5), params.Uniform()),
		}
	})
}

type component struct {
	host      *osc.Host
	credit    int
	typeLimit int
	requests  pool[request]
	messages  pool[message]
}

func (c *component) Open(host *osc.Host) error {
	c.host = host
	return nil
}

func (c *component) Close() error { return nil }

func (c *component) Module(w osc.Window) (osc.Module, error) {
	m := c.newModule(w)
	w.Register(m)
	return m, nil
}

func (c *component) newModule(w osc.Window) *module {
	return &module{
		component: c, window: w, rank: w.Rank(), context: w.Context(),
		targets: map[int]*target{}, origins: map[int]*origin{},
	}
}

// module is an osc.Module and a btl.Handler.
type module struct {
	*component
	window  osc.Window
	rank    int
	context uint64

	// As an origin.
	targets map[int]*target
	lockAll osc.LockKind // what each target is locked with on first access, or 0

	// As a target.
	origins map[int]*origin
	fenced  bool // any rank may access
	lock    lock
}

func (m *module) link(rank int) *btl.Link { return m.host.Router.Link(m.window.Process(rank)) }

// holds reports whether a rank that a frame names is in the given process.
func (m *module) holds(peer int, rank int32) bool {
	return rank >= 0 && int(rank) < m.window.Size() && m.window.Process(int(rank)) == peer
}

// whyClosed blames a death for a target's giving up, if the window has had one.
// The target may have heard of it first.
func (m *module) whyClosed(lostThere int) error {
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
func (m *module) Deliver(peer int, h *btl.Header, payload []byte) {
	var err error
	switch {
	case h.Op == osc.OpClosed:
		m.failTargetsIn(peer, m.whyClosed(int(h.Aux)-1))
	case !m.holds(peer, h.Source):
		err = fmt.Errorf("a frame from rank %d of a window, which it is not", h.Source)
	case h.Op >= firstToOrigin:
		err = m.target(int(h.Source)).receive(h, payload)
	default:
		err = m.origin(int(h.Source)).receive(h, payload)
	}
	if err != nil {
		m.host.Router.Lose(peer, fmt.Errorf("it broke the protocol of osc am with %w", err))
	}
}

// Place implements btl.Handler.
func (m *module) Place(peer int, h *btl.Header, n int) []byte {
	switch {
	case !m.holds(peer, h.Source):
	case h.Op == framePut && slotOf(h) == byteSlot:
		return m.origin(int(h.Source)).place(h, n)
	case h.Op == frameAnswer:
		return m.target(int(h.Source)).place(h, n)
	}
	return nil
}

// Lost implements osc.Mourner.
func (m *module) Lost(proc int, err error) {
	m.failTargetsIn(proc, err)
	m.lock.mourn(m.window)
}

// Fail implements osc.Mourner.
func (m *module) Fail(err error) {
	for _, t := range m.targets {
		t.abandon(err)
	}
}

func (m *module) failTargetsIn(proc int, err error) {
	for _, t := range m.targets {
		if m.window.Process(t.rank) == proc {
			t.fail(err)
		}
	}
}

func (m *module) Flush(rank int, local bool) error {
	return m.settle(rank, func(t *target) {
		if !local || t.usesBuffers() {
			t.askAfterAll()
		}
	}, local)
}

// settle calls start for a target, or for All, and then waits for their requests.
func (m *module) settle(rank int, start func(*target), local bool) (err error) {
	if rank != osc.All {
		if t := m.targets[rank]; t != nil {
			start(t)
			return t.settle(local)
		}
		return nil
	}
	for _, t := range m.targets {
		start(t)
	}
	for _, t := range m.targets {
		err = cmp.Or(err, t.settle(local))
	}
	return err
}

func (m *module) Fence(more bool) error {
	m.fenced = m.fenced || more // others may leave the barrier first
	err := cmp.Or(m.Flush(osc.All, false), m.window.Barrier())
	m.fenced = more
	return err
}

func (m *module) Lock(rank int, kind osc.LockKind) error {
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

func (m *module) Unlock(rank int) error {
	// A target reads for a Get as the link has room, so it must keep the lock till then.
	err := m.Flush(rank, true)
	m.lockAll = 0
	return cmp.Or(err, m.settle(rank, (*target).unlock, false))
}

func (m *module) Post(origin int) {
	o := m.origin(origin)
	o.exposed = true
	o.send(m.message(btl.Header{Op: framePost}))
}

func (m *module) Posted(target int) bool { return m.target(target).posted }

func (m *module) Complete(target int) {
	t := m.target(target)
	t.posted = false
	t.link.Stream(&m.message(btl.Header{Op: frameComplete}).Transfer)
}

func (m *module) Completed(origin int) bool { return !m.origin(origin).exposed }

func (m *module) Close() {
	for _, t := range m.targets {
		t.fail(m.window.Err())
	}
	for _, o := range m.origins {
		o.backlog = nil
	}
}
