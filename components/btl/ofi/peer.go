//go:build libfabric && cgo

package ofi

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ompi-go/ompi-go/components/btl/ofi/internal/fi"
	"github.com/ompi-go/ompi-go/framework/btl"
)

// settling is how long what a dead peer has sent may still take to land.
const settling = 20 * time.Millisecond

var errDropped = errors.New("the peer has been dropped")

// peer is the endpoint for one process, and the state of what comes from it.
type peer struct {
	*component
	rank int

	// From its address.
	resolved    bool
	unreachable error
	entry       fi.Peer
	cookie      uint32
	limits      btl.Limits
	offersRMA   bool

	err      error // why nothing is sent to it
	reported bool
	dropped  bool // nothing is delivered from it either

	sent, acked uint32 // positions in the frames to it
	held        int    // slots
	waiting     []*slot
	stalledAt   time.Time // when the first of those was refused
	blocked     bool      // the host waits for Ready
	isDue       bool

	taken, told uint32            // positions in the frames from it
	early       map[uint32][]byte // those that could not be delivered when they came
	prompt      bool              // one of the two is closing

	leases    map[uint64]*lease // of its regions
	questions int               // about regions, that it has yet to answer
	puts      int               // under way
	ended     []outcome
	returned  int // how many of those

	health
}

// peer returns the state for a rank, making it on first use.
func (c *component) peer(rank int) *peer {
	if c.peers[rank] == nil {
		c.peers[rank] = &peer{component: c, rank: rank}
	}
	return c.peers[rank]
}

// resolve enters the peer in the endpoint's table, or returns why it cannot be reached.
func (p *peer) resolve() error {
	if !p.resolved {
		p.resolved, p.unreachable = true, p.insert()
	}
	return p.unreachable
}

func (p *peer) insert() error {
	published, err := p.host.Address(p.rank)
	if err != nil {
		return err
	}
	a, err := decodeAddress(p.rank, published)
	switch {
	case err != nil:
		return err
	case a.provider != p.own.provider:
		return fmt.Errorf("rank %d has the provider %s, but rank %d has %s; see btl_ofi_provider_include", p.rank, a.provider, p.host.Rank, p.own.provider)
	case a.Format != p.own.Format:
		return fmt.Errorf("ranks %d and %d have addresses of different families; see btl_ofi_if_include", p.rank, p.host.Rank)
	}
	p.cookie, p.offersRMA = a.Cookie, a.Remote
	p.limits.Frame = int(min(a.Frame, p.own.Frame))
	p.limits.Eager = min(int(min(a.Eager, p.own.Eager)), p.limits.Frame)
	p.entry, err = p.endpoint.Insert(a.name)
	return err
}

// fail stops sending, and has the next poll tell the host.
func (p *peer) fail(err error) {
	if p.err == nil {
		p.err = err
		p.schedule()
	}
}

// schedule has the next poll serve the peer.
func (p *peer) schedule() {
	if !p.isDue {
		p.isDue = true
		p.due = append(p.due, p)
		p.engine.Nudge()
	}
}

// offerRoom follows anything that the host may be waiting for.
func (p *peer) offerRoom() {
	if p.blocked {
		p.schedule()
	}
}

// serve does what needs the host.
func (p *peer) serve() {
	p.isDue = false
	if p.err != nil && !p.dropped && !p.reported {
		p.reported = true
		p.drain()
		p.takeEarly()
		p.host.Lost(p.rank, p.err)
	}
	p.takeEarly()
	if p.err != nil {
		return // the loans wait for DelProcs, so that their accesses fail as the peer has
	}
	if p.returnLoans(); p.blocked {
		p.blocked = false
		p.host.Ready(p.rank)
	}
}

// drop takes back all memory that the peer could still read or write.
func (p *peer) drop() {
	if p.dropped {
		return
	}
	p.takeEarly()
	if p.dropped, p.early = true, nil; p.err == nil {
		p.err = errDropped
	}
	for _, s := range p.waiting {
		p.end(s, p.err)
	}
	p.waiting = nil
	p.awaitAccesses()
	for _, s := range p.all {
		if s.peer == p && s.loan != nil { // the slot stays taken, in case it completes after all
			s.Revoke()
			p.ended, s.loan = append(p.ended, outcome{s.loan, p.err}), nil
		}
	}
	p.returnLoans()
	p.say(wordDropped)
}

// awaitAccesses waits for those that use the program's memory, since no provider can
// cancel one. With a peer that is dead, some providers never end them.
func (p *peer) awaitAccesses() {
	over := func() bool {
		return !slices.ContainsFunc(p.all, func(s *slot) bool { return s.peer == p && s.borrows })
	}
	if over() {
		return
	}
	p.connect()
	began := time.Now()
	if !p.await(func() bool {
		return over() || !p.goneAt.IsZero() && min(time.Since(p.goneAt), time.Since(began)) > settling
	}) {
		p.host.Log.Warn("a transfer with a failed peer has not ended within btl_ofi_completion_timeout; its buffer may yet be accessed", "peer", p.rank)
	}
	p.drain() // in case this process was kept from running meanwhile
}
