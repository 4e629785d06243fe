package rdma

import (
	"bytes"
	"errors"

	"github.com/ompi-go/ompi-go/components/osc/internal/active"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/osc"
)

// The frames of this component, beside those of active messages.
const (
	frameAskKey = active.FirstFreeOp + iota // the name of a BTL; sent once
	frameKey                                // the key of the sender's part
)

// target returns what is kept for a rank. The first call asks for its key, if that can be of use.
func (m *module) target(rank int) *target {
	if t := m.targets.Get(rank); t != nil {
		return t
	}
	t, w := &target{window: m.window, rank: rank}, m.window
	m.targets.Set(rank, t)
	if w.Maps(rank) || w.Flavor() == osc.FlavorDynamic || w.Part(rank).Size == 0 {
		return t
	}
	if link, err := m.component.host.Router.Link(w.Process(rank)).Remote(); err == nil {
		t.link, t.shortSize = link, link.Limits().Short
		t.index, m.remote = len(m.remote), append(m.remote, t)
		m.Send(rank, frameAskKey, []byte(link.BTL()))
	}
	return t
}

// Deliver implements btl.Handler.
func (m *module) Deliver(peer int, h *btl.Header, payload []byte) {
	rank := int(h.Source)
	switch {
	case h.Op != frameAskKey && h.Op != frameKey || !m.Holds(peer, h.Source):
		m.Module.Deliver(peer, h, payload)
	case h.Op == frameAskKey && !m.answered[rank]:
		m.answer(rank, string(payload))
	case h.Op == frameKey && m.targets.Get(rank) != nil && m.targets.Get(rank).link != nil:
		m.targets.Get(rank).key = bytes.Clone(payload)
	default:
		m.component.host.Router.Lose(peer, errors.New("it broke the protocol of osc rdma: it asked for a key twice, or sent one unasked"))
	}
}

// answer sends an origin the key of this rank's part. If there is none, the origin keeps to messages.
func (m *module) answer(origin int, btlName string) {
	if m.answered == nil {
		m.answered, m.regions = map[int]bool{}, map[string]btl.Region{}
	}
	m.answered[origin] = true
	if memory := m.window.Memory(m.window.Rank()); m.regions[btlName] == nil && len(memory) > 0 {
		region, err := m.component.host.Router.Register(btlName, memory)
		if err != nil {
			m.component.host.Log.Info("not registered", "window", m.window.Context(), "btl", btlName, "reason", err)
			return
		}
		m.regions[btlName] = region
	}
	if region := m.regions[btlName]; region != nil {
		m.Send(origin, frameKey, region.Key())
	}
}
