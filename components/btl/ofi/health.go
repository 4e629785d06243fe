//go:build libfabric && cgo

package ofi

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ompi-go/ompi-go/framework/peernet"
)

// Every frame is acknowledged: by the next message the other way, or within a tick. A peer that
// owes an answer for longer is pinged on a lifeline. If that ends, the peer is dead. If it
// is silent, the peer is stopped. If the peer keeps answering there, the fabric is at fault.
const (
	tick = 250 * time.Millisecond

	// awaitPatience takes the place of peernet.Overdue while the whole rank waits.
	awaitPatience = 50 * time.Millisecond
)

var errFinalized = errors.New("it has finalized")

// health is what is known of a peer's health.
type health struct {
	isMonitored bool
	progress    uint32        // counts its answers
	atTick      uint32        // progress at the last tick
	atPong      uint32        // and when it last asked for that
	silent      time.Duration // for which it has owed an answer and given none
	inVain      time.Duration // the part of that for which it is known to have been running
	pinged      bool

	lifeline
}

// owes reports whether anything that was asked of the peer is outstanding.
func (p *peer) owes() bool { return p.sent != p.acked || p.held > 0 || p.questions > 0 }

// Watches implements btl.Sentinel. Only the peer that the instance watches is asked
// about, so a large job does not have a lifeline for each pair that talks.
func (p *peer) Watches() bool {
	p.connect()
	return true
}

// Silent implements btl.Monitor.
func (p *peer) Silent() bool { return p.silent >= peernet.Overdue }

// monitor has the ticks look after the peer, until neither side owes the other anything.
func (p *peer) monitor() {
	if !p.isMonitored {
		p.beginMonitoring()
	}
}

func (p *peer) beginMonitoring() {
	p.isMonitored = true
	if p.monitored = append(p.monitored, p); p.ticker == nil {
		c := p.component
		c.ticker = time.AfterFunc(tick, func() { c.post(c.onTick) })
	} else if len(p.monitored) == 1 {
		p.ticker.Reset(tick)
	}
	if p.finalized {
		p.fail(errFinalized)
	}
}

func (c *component) onTick() {
	for _, p := range c.monitored {
		p.acknowledge()
	}
	c.monitored = slices.DeleteFunc(c.monitored, func(p *peer) bool {
		p.isMonitored = p.err == nil && p.owes()
		if !p.isMonitored || p.progress != p.atTick {
			p.atTick, p.silent, p.inVain = p.progress, 0, 0
		} else if p.silent += tick; p.Silent() {
			p.ping()
		}
		return !p.isMonitored
	})
	if len(c.monitored) > 0 {
		c.ticker.Reset(tick)
	}
}

func (p *peer) ping() {
	if p.connect(); p.finalized {
		p.fail(errFinalized)
	} else if !p.pinged {
		p.pinged = p.say(wordPing)
	}
}

// connectUnanswered opens a lifeline to each peer that owes an answer.
func (c *component) connectUnanswered() {
	for _, p := range c.monitored {
		if p.err == nil && p.owes() {
			p.connect()
		}
	}
}

// hear handles a word from the peer's lifeline.
func (p *peer) hear(w word) {
	switch w {
	case wordPing:
		// Its frames may be waiting behind long transfers that this rank has asked for.
		if p.progress != p.atPong {
			p.atPong = p.progress
			p.say(wordBusy)
		} else {
			p.say(wordIdle)
		}
	case wordBusy:
		p.pinged, p.inVain = false, 0
	case wordIdle:
		if p.pinged, p.inVain = false, p.inVain+tick; p.Silent() && p.inVain >= p.completionTimeout {
			p.fail(fmt.Errorf("it is running, but the provider %s has carried nothing to it over %s for btl_ofi_completion_timeout (%v); "+
				"btl_ofi_domain_include chooses another card or interface", p.own.provider, p.endpoint.Domain, p.completionTimeout))
		}
	case wordDropped:
		p.fail(fmt.Errorf("it has given rank %d up", p.host.Rank))
	case wordGoodbye:
		if p.finalized, p.goneAt = true, time.Now(); p.owes() {
			p.fail(errFinalized)
		}
	}
}
