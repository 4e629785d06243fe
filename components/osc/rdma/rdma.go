// Package rdma is the osc component that puts and gets through the remote memory
// of a BTL, with no help from the target.
//
// All else goes by active messages, as in osc am: locks, accumulations, data that
// is not contiguous, dynamic windows, and peers whose BTL has no remote memory.
// So it serves any window, and every accumulation is still made by a process that
// maps the target, under the window's one rule of atomicity.
//
// A target registers its part when an origin first asks for the key. So making a
// window costs nothing here, and a rank holds keys only for the targets that it uses.
package rdma

import (
	"cmp"

	"github.com/ompi-go/ompi-go/components/osc/internal/active"
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/params"
)

// Factory returns the component's factory.
func Factory() framework.Factory {
	info := framework.Info{Name: "rdma", Priority: 30, Help: "Puts and gets by a BTL's remote memory, and the rest by active messages, for any window"}
	return osc.Framework.Factory(info, func(scope *params.Scope) osc.Component {
		return &component{messages: active.Declare(scope, params.SharedWith("am"))}
	})
}

type component struct {
	host     *osc.Host
	messages *active.Service
}

func (c *component) Open(host *osc.Host) error {
	c.host = host
	return c.messages.Open(host)
}

func (c *component) Close() error { return c.messages.Close() }

func (c *component) Module(w osc.Window) (osc.Module, error) {
	m := &module{Module: c.messages.NewModule(w), component: c, window: w}
	w.Register(m)
	return m, nil
}

// module is an osc.Module. Its maps are made on first use.
type module struct {
	*active.Module
	component *component
	window    osc.Window

	// As an origin.
	targets active.ByRank[target]
	remote  []*target // those with a way to their memory

	// As a target.
	regions  map[string]btl.Region // by BTL
	answered map[int]bool          // the origins that have asked for a key
}

func (m *module) Put(origin datatype.Data, at osc.Target, done osc.Completion) error {
	if taken, err := m.try(btl.AccessPut, origin, &at, done); taken {
		return err
	}
	return m.Module.Put(origin, at, done)
}

func (m *module) Get(result datatype.Data, at osc.Target, done osc.Completion) error {
	if taken, err := m.try(btl.AccessGet, result, &at, done); taken {
		return err
	}
	return m.Module.Get(result, at, done)
}

// try makes an access by remote memory, unless it should go by messages.
func (m *module) try(op btl.AccessOp, near datatype.Data, at *osc.Target, done osc.Completion) (taken bool, _ error) {
	t := m.target(at.Rank)
	data, contiguous := near.Contiguous()
	if !contiguous || t.prefersFrames(len(data)) {
		return false, nil
	}
	offset, contiguous := at.Run()
	if !contiguous {
		return false, nil
	}
	if err := m.Acquire(at.Rank); err != nil {
		return true, err
	}
	m.component.host.Progress.Poll() // or this rank's own answers would come late
	return t.start(op, data, offset, done), nil
}

func (m *module) Flush(rank int, local bool) error {
	targets := m.reachable(rank)
	err, before := settle(targets, local), m.Waited()
	err = cmp.Or(err, m.Module.Flush(rank, local))
	for _, t := range targets {
		t.answeredAfter(m.Waited() - before)
	}
	return err
}

func (m *module) Fence(more bool) error {
	return cmp.Or(settle(m.remote, false), m.Module.Fence(more))
}

func (m *module) Lock(rank int, kind osc.LockKind) error {
	if rank != osc.All {
		m.target(rank) // so that the key comes before the lock does
	}
	return m.Module.Lock(rank, kind)
}

func (m *module) Unlock(rank int) error {
	return cmp.Or(settle(m.reachable(rank), false), m.Module.Unlock(rank))
}

// reachable returns those of a rank, or of All, that have been accessed and have remote memory.
func (m *module) reachable(rank int) []*target {
	if rank == osc.All {
		return m.remote
	}
	if t := m.targets.Get(rank); t != nil && t.link != nil {
		return m.remote[t.index:][:1]
	}
	return nil
}

// settle completes the accesses by remote memory.
func settle(targets []*target, local bool) (err error) {
	for _, t := range targets {
		t.flush(local)
	}
	for _, t := range targets {
		err = cmp.Or(err, t.wait())
	}
	return err
}

func (m *module) Close() {
	m.Module.Close()
	for _, region := range m.regions {
		region.Deregister()
	}
	m.regions = nil
}
