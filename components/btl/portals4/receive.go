package portals4

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
	"github.com/ompi-go/ompi-go/framework/btl"
)

// fetch is the get of a long frame's payload.
type fetch struct {
	header  btl.Header
	offer   offer
	started bool
	md      ptl.MD
	memory  []byte
	bounced bool
}

// receive handles a put that has landed in a block.
func (c *component) receive(e *ptl.Event, block []byte) {
	rank := int(uint32(e.MatchBits))
	if rank >= c.host.Size || c.peer(rank).name != e.Initiator {
		c.host.Log.Warn("dropped a put from a process that is not the rank it claims to be",
			"rank", rank, "nid", e.Initiator.NID, "pid", e.Initiator.PID)
		return
	}
	p, number := c.peer(rank), e.HeaderData
	if e.Status != ptl.OK {
		p.fail(fmt.Errorf("a put from it failed with %w", e.Err()))
		return
	}
	m := message{data: block[e.Offset:][:e.Moved], long: e.MatchBits&longBit != 0}
	switch _, repeated := p.early[number]; {
	case p.dropped:
	case repeated || number < p.expected || !m.wellFormed():
		p.fail(fmt.Errorf("its frame %d, of %d bytes, is repeated or malformed", number, e.Moved))
	case number == p.expected && p.fetch == nil:
		p.take(m)
		p.takeEarly()
	default:
		// Keeping it in the block could leave no block for the frame that it waits for.
		if p.early == nil {
			p.early = map[uint64]message{}
		}
		p.early[number] = message{slices.Clone(m.data), m.long}
	}
}

// take handles the frame whose turn it is.
func (p *peer) take(m message) {
	p.expected++
	p.header.Decode(m.data)
	rest := m.data[btl.HeaderSize:]
	switch {
	case m.long:
		p.fetch = &fetch{header: p.header, offer: decodeOffer(rest)}
		p.startFetch()
	case !p.closing:
		p.host.Deliver(p.rank, &p.header, rest)
	}
}

func (p *peer) takeEarly() {
	for len(p.early) > 0 && p.fetch == nil {
		m, ok := p.early[p.expected]
		if !ok {
			return
		}
		delete(p.early, p.expected)
		p.take(m)
	}
}

func (p *peer) startFetch() {
	f := p.fetch
	switch {
	case p.err != nil:
		return
	case f.offer.length > uint64(p.limits.Loan):
		p.fail(fmt.Errorf("it offers %d bytes, which is more than btl_portals4_max_msg_size", f.offer.length))
		return
	case p.fetches == maxFetches:
		p.backOff()
		return
	}
	p.findMemory(f)
	md, err := p.ni.MDBind(f.memory, p.results)
	if err != nil {
		p.callFailed(fmt.Errorf("PtlMDBind: %w", err))
		return
	}
	err = p.ni.Get(ptl.Operation{
		MD: md, Length: len(f.memory), Target: p.name, PT: getPortal, MatchBits: f.offer.matchBits, Token: uint64(p.rank),
	})
	if err != nil {
		p.check(p.ni.MDRelease(md))
		p.callFailed(fmt.Errorf("PtlGet: %w", err))
		return
	}
	f.md, f.started = md, true
	p.fetches++
}

func (p *peer) findMemory(f *fetch) {
	n := int(f.offer.length)
	if p.closing {
		f.memory, f.bounced = nil, false // a get of nothing still frees the sender, who may be closing too
	} else if f.memory == nil {
		if f.memory = p.host.Place(p.rank, &f.header, n); f.memory == nil {
			f.memory, f.bounced, p.bounce = slices.Grow(p.bounce[:0], n)[:n], true, nil
		}
	}
}

// replied handles the Reply event of the peer's fetch.
func (p *peer) replied(e *ptl.Event) {
	f := p.fetch
	f.started = false
	p.fetches--
	err := e.Err()
	if err == nil && e.Moved != len(f.memory) {
		err = fmt.Errorf("%d bytes of %d", e.Moved, len(f.memory))
	}
	if err = errors.Join(err, p.ni.MDRelease(f.md)); err != nil {
		p.fail(fmt.Errorf("a get failed with %w", err))
		return // the fetch stays, so that no later frame is delivered
	}
	p.fetch = nil
	if !p.closing && !p.dropped {
		p.host.Deliver(p.rank, &f.header, f.memory)
	}
	if f.bounced {
		p.bounce = f.memory
	}
	p.takeEarly()
}
