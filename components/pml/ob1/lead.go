package ob1

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
)

// Where a get is slow to begin, the sender fills the wait with a lead: a frame with the first bytes,
// right behind the RTS. A receive that has matched by then gets only the rest. Otherwise
// the lead is dropped, so it takes neither credit nor memory.

// shortestLead is the least that is worth a frame of its own.
const shortestLead = 32 << 10

// leadSize returns the length of the lead that a message of that size has, if it has one.
// It is a small share, since it is copied and may be sent in vain.
func leadSize(size int, link *btl.RemoteLink) int {
	if size < 4*shortestLead {
		return 0
	}
	return min(link.Limits().Lead, max(size/8, shortestLead))
}

// lead is the one that a peer's last RTS has promised, until it arrives.
type lead struct {
	due           bool
	send, receive uint32
	size          int // that the receive counts on; 0 if none does
}

// leadOf returns the bytes that should follow an RTS. Among other sends, those fill the wait.
func (m *module) leadOf(data []byte, link *btl.RemoteLink) []byte {
	if n := leadSize(len(data), link); n > 0 && m.sends.len() == 1 {
		return data[:n]
	}
	return nil
}

// sendLead sends an empty one if there is no room, and the receiver then asks for a stream.
func (m *module) sendLead(p *peer, data []byte) {
	if m.control = (btl.Header{Op: frameLead}); p.link.TrySend(&m.control, datatype.Bytes(data)) {
		p.link.Recount(-len(data), 0)
	} else {
		m.notify(p, m.control)
	}
}

// claimLead returns how many of the bytes that r takes will come in a lead.
func (r *remote) claimLead(link *btl.RemoteLink) int {
	l, n := &r.peer.lead, leadSize(r.size, link)
	if !l.due || l.send != r.partner || n == 0 || n >= r.request.Status.Bytes {
		return 0
	}
	l.receive, l.size, r.awaitsPut = r.id, n, true
	return n
}

func (m *module) receiveLead(p *peer, payload []byte) {
	l := p.lead
	p.lead = lead{}
	p.link.Recount(0, -len(payload))
	if o := m.receives.find(l.receive, p, getting); l.size > 0 && o != nil {
		o.request.Data.Unpack(payload)
		o.remote.awaitsPut, o.remote.failed = false, o.remote.failed || len(payload) != l.size
		o.remote.settle()
	}
}
