package ob1

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/pml"
)

// The short ways, for an eager message with nothing ahead of it. Each does just
// what the general way would, and hands over to it in any other case.

// directRun is how many receives in a row may go without polling the other peers.
const directRun = 64

// TrySend implements pml.Module.
func (m *module) TrySend(e *pml.Envelope, to int, data datatype.Data) bool {
	p := m.peers[to]
	if p == nil {
		m.addPeer(to)
		return m.TrySend(e, to, data)
	}
	cost := data.Len() + eagerOverhead
	if data.Len() > p.eager || cost > p.credit {
		return false
	}
	h := &m.header
	h.Context, h.Source, h.Dest, h.Tag, h.Flags = e.Context, e.Source, e.Dest, e.Tag, e.Flags
	if !p.link.TryMessage(h, data) {
		return false
	}
	p.credit -= cost
	p.link.CountMessage(cost - eagerOverhead)
	return true
}

// TryRecv implements pml.Module. With no receive posted and no message of the
// peer's unexpected, its next frame is the only candidate, so the receive need not
// be posted to wait for it.
func (m *module) TryRecv(e *pml.Envelope, from int, data datatype.Data) (int, bool) {
	p := m.peers[from]
	memory, contiguous := data.Contiguous()
	if p == nil || p.inlet == nil || !contiguous || len(memory) > p.eager || !m.posted.empty() || p.unexpected > 0 || m.sends.busy() {
		return 0, false
	}
	if m.direct++; m.direct%directRun == 0 {
		return 0, false
	}
	h, payload := p.inlet.Peek()
	if h == nil || h.Kind != btl.KindPML || h.Op != frameEager || len(payload) > len(memory) ||
		h.Context != e.Context || h.Source != e.Source || h.Dest != e.Dest || h.Tag < 0 || h.Tag != e.Tag && e.Tag != pml.Any {
		return 0, false
	}
	e.Tag, e.Flags = h.Tag, h.Flags
	n := copy(memory, payload)
	p.inlet.Pop()
	m.repay(p, n+eagerOverhead)
	return n, true
}

// Deliver implements btl.Handler. Nearly every message is for the oldest receive.
func (m *module) Deliver(from int, h *btl.Header, payload []byte) {
	e := m.posted.first
	if h.Op != frameEager || e == nil || e != m.posted.unindexed || e.key != (key{h.Context, h.Source, h.Dest, h.Tag}) {
		m.handle(from, h, payload)
		return
	}
	o := e.value
	r, p := o.request, o.peer
	memory, contiguous := r.Data.Contiguous()
	if !contiguous || len(payload) > len(memory) || r.Mode != pml.Standard || p == nil || p.rank != from || h.Tag < 0 {
		m.handle(from, h, payload)
		return
	}
	m.posted.removeFirst()
	describe(&r.Status, h, from, len(payload))
	o.stage, r.Err = idle, nil
	p.owed += len(payload) + eagerOverhead
	copy(memory, payload)
	if p.owed > m.repayAt {
		m.sendCredit(p)
	}
	r.Owner.Complete(r)
}
