package ob1

import "github.com/ompi-go/ompi-go/framework/btl"

// eagerOverhead is the credit that an eager message costs beyond its payload,
// so that a flood of empty ones is bounded too.
const eagerOverhead = 192

// peer is what ob1 keeps for a process that it exchanges messages with.
type peer struct {
	link   *btl.Link
	inlet  btl.Inlet // may be nil
	eager  int
	credit int // how much this side may still send unasked
	owed   int // how much of the peer's credit is due to go back
	rank   int

	unexpected int // how many of its messages are in that queue

	queuedEager, rendezvous tally // the link counts the eager messages that went at once
}

func (m *module) peer(rank int) *peer {
	if p := m.peers[rank]; p != nil {
		return p
	}
	return m.addPeer(rank)
}

func (m *module) addPeer(rank int) *peer {
	link := m.host.Router.Link(rank)
	m.peers[rank] = &peer{link: link, inlet: link.Inlet(), eager: link.Limits().Eager, credit: m.window, rank: rank}
	return m.peers[rank]
}

// repay gives credit back, in lumps large enough to be rare.
func (m *module) repay(p *peer, credit int) {
	if p.owed += credit; p.owed > m.repayAt {
		m.sendCredit(p)
	}
}

func (m *module) sendCredit(p *peer) {
	owed := p.owed
	p.owed = 0
	m.notify(p, btl.Header{Op: frameCredit, Arg: uint64(owed)})
}

// notice is a frame without a payload that had to wait for room.
type notice struct {
	btl.Transfer
	module *module
}

// notify sends a frame without a payload. If the peer is lost, so is the frame.
func (m *module) notify(p *peer, h btl.Header) {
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
