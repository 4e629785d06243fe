package ob1

import (
	"errors"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
)

// peer is what ob1 keeps for a process that it exchanges messages with.
type peer struct {
	link   *btl.Link
	inlet  btl.Inlet // may be nil
	eager  int
	credit int // how much this side may still send unasked
	window int // all the credit that the peer has for this side
	owed   int // how much of that is due to go back
	rank   int

	lead      lead
	unmatched map[uint32]*message // its RTSs by their IDs, from its first cancellation on

	queuedEager, rendezvous tally // the link counts the eager messages that went at once
}

func (m *module) peer(rank int) *peer {
	if uint(rank) < uint(len(m.peers)) && m.peers[rank] != nil {
		return m.peers[rank]
	}
	return m.addPeer(rank)
}

func (m *module) addPeer(rank int) *peer {
	link := m.host.Router.Link(rank)
	p := &peer{link: link, inlet: link.Inlet(), eager: link.Limits().Eager, rank: rank}
	if rank < m.host.Size {
		p.credit, p.window = m.budget.share, m.budget.share
	}
	m.peers = append(m.peers, make([]*peer, max(rank+1-len(m.peers), 0))...)
	m.peers[rank] = p
	return p
}

// reclaim takes back what a lost process of another job was given, since such may come and go without end.
func (m *module) reclaim(p *peer, why error) {
	m.budget.reserve, m.budget.grantable, p.window = m.budget.reserve+p.window, m.budget.grantable+p.window, 0
	if !errors.Is(why, btl.ErrDeparted) {
		return
	}
	if m.departed == nil {
		m.departed = p
	}
	sum := m.departed
	if messages, bytes := p.link.Messages(); sum == p { // the link is about to forget those
		sum.queuedEager.merge(tally{messages, bytes})
	} else {
		sum.queuedEager.merge(tally{messages + p.queuedEager.messages, bytes + p.queuedEager.bytes})
		sum.rendezvous.merge(p.rendezvous)
		m.peers[p.rank] = nil
	}
}

// notice is a frame without a payload that had to wait for room.
type notice struct {
	btl.Transfer
	module *module
}

// notify sends a frame without a payload. If the peer is lost, so is the frame.
func (m *module) notify(p *peer, h btl.Header) {
	if m.control = h; p.link.TrySend(&m.control, datatype.Data{}) {
		return
	}
	var n *notice
	if last := len(m.spareNotices) - 1; last >= 0 {
		n, m.spareNotices = m.spareNotices[last], m.spareNotices[:last]
	} else {
		n = &notice{module: m}
		n.Owner = n
	}
	n.Header = h
	p.link.Post(&n.Transfer)
}

// Sent implements btl.Sender.
func (n *notice) Sent(*btl.Transfer, error) {
	const keep = 256
	if m := n.module; len(m.spareNotices) < keep {
		m.spareNotices = append(m.spareNotices, n)
	}
}
