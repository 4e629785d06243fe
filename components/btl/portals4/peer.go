package portals4

import (
	"errors"
	"slices"
	"time"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/peernet"
)

// A peer that refuses a put is left alone for a time that doubles until it takes one.
const (
	shortestPause = 50 * time.Microsecond
	longestPause  = 10 * time.Millisecond
)

// peer is the endpoint for one process, and the state of what comes from it.
type peer struct {
	*component
	rank    int
	name    ptl.Process // as the interface knows it
	err     error       // why nothing is sent to it
	dropped bool        // nothing is delivered from it either

	window      []*frame // from the oldest frame that has not ended
	windowBytes int
	lent        int // long frames in the window
	next        uint64
	isBlocked   bool

	pause    time.Duration
	resumeAt time.Time // zero unless it is paused

	expected uint64
	early    map[uint64]message // those that have come before their turn
	fetch    *fetch             // the long frame whose turn it is

	accessing int // accesses under way
	putting   int // those of them that are puts

	// Their loans wait for the DelProcs that follows, so that the sends fail as the peer has.
	unfetched   []*frame
	undelivered []btl.Loan
}

// peer returns the state for a rank, making it on first use.
func (c *component) peer(rank int) *peer {
	p := c.peers[rank]
	if p == nil {
		p = &peer{component: c, rank: rank, name: ptl.Rank(rank)}
		if !c.logical {
			p.name, p.err = c.physicalID(rank)
			p.dropped = p.err != nil
		}
		c.peers[rank] = p
	}
	return p
}

// Watches implements btl.Sentinel. Hardware has no connection that could break.
func (p *peer) Watches() bool { return p.connected != nil }

// Silent implements btl.Monitor. A put that the peer refuses has had its answer.
func (p *peer) Silent() bool {
	return slices.ContainsFunc(p.window, func(f *frame) bool {
		return f.source.memory != nil && !f.refused && time.Since(f.putAt) >= peernet.Overdue
	})
}

// fail stops sending, and has the next poll tell the host.
func (p *peer) fail(err error) {
	if p.err == nil {
		p.err = err
		p.failed = append(p.failed, p)
		p.host.Progress.Nudge()
	}
}

// backOff has the peer's refused puts, and its get, tried again later.
func (p *peer) backOff() {
	if p.resumeAt.IsZero() {
		p.pause = min(max(2*p.pause, shortestPause), longestPause)
		p.resumeAt = time.Now().Add(p.pause)
		p.paused = append(p.paused, p)
		p.host.Progress.Nudge()
	}
}

// callFailed handles the failure of a call: a lack of resources passes, and nothing else does.
func (p *peer) callFailed(err error) {
	if errors.Is(err, ptl.ErrNoSpace) || errors.Is(err, ptl.ErrListLong) {
		p.backOff()
	} else {
		p.fail(err)
	}
}

func (p *peer) resume() {
	p.resumeAt, p.freed = time.Time{}, true
	for _, f := range p.window {
		if f.refused && p.err == nil {
			p.put(f)
		}
	}
	if p.fetch != nil && !p.fetch.started {
		p.startFetch()
	}
}

// drop takes back all memory that the peer could still read or write.
func (p *peer) drop() {
	if p.dropped {
		return
	}
	if p.err == nil {
		p.err = errDeleted
	}
	p.dropped, p.early = true, nil
	if p.connected != nil {
		p.connected.Disconnect(p.name)
	}
	// Hardware cannot cancel a transfer, but fails it when the peer is dead.
	if !p.await(func() bool { return p.withdrawOffers() && p.accessing == 0 && (p.fetch == nil || !p.fetch.started) }) {
		p.host.Log.Warn("a transfer with a failed peer has not ended within btl_portals4_completion_timeout; its buffer may yet be accessed",
			"peer", p.rank)
	}
	window := slices.Concat(p.unfetched, p.window)
	p.unfetched, p.window = nil, nil
	for _, f := range window {
		if f.refused {
			p.putEnded(f)
		}
		p.giveBack(f, p.err)
	}
	p.failAccesses()
}
