package collective

import (
	"slices"

	"github.com/ompi-go/ompi-go/framework/coll"
)

// cacheWeight bounds what a communicator keeps, in steps and counts: about a megabyte.
const cacheWeight = 8 << 10

// cache holds the plans of a communicator's own calls, by a hash of their
// arguments. Those of sub-calls hang off them.
type cache struct {
	plans  map[uint64]*plan
	weight int
}

func hashOf(a *Args) uint64 {
	const odd = 0x9e3779b97f4a7c15
	h := uint64(a.Op) | uint64(bit(a.InPlace)|bit(a.Commutative)<<1|bit(a.Blocking)<<2)<<8 | uint64(a.Root)<<16
	h = ((h*odd+uint64(a.Bytes))*odd+uint64(a.RemoteBytes))*odd + uint64(a.Grain)
	for _, count := range a.SendCounts {
		h = h*odd + uint64(count)
	}
	for _, count := range a.RecvCounts {
		h = h*odd + uint64(count)
	}
	return h
}

func (p *plan) serves(a *Args) bool {
	return p.shape == a.shape() && slices.Equal(p.call.SendCounts, a.SendCounts) && slices.Equal(p.call.RecvCounts, a.RecvCounts)
}

func (p *plan) weight() int {
	const base = 4
	return base + len(p.Schedule.Steps) + (len(p.call.SendCounts)+len(p.call.RecvCounts))/16
}

// cached returns the plan that the stack makes for a.
func (c *Comm) cached(a *Args) (*plan, error) {
	hash := hashOf(a)
	if p := c.cache.plans[hash]; p != nil && p.serves(a) {
		return p, nil
	}
	p, err := c.choose(c.callOf(a), 0, nil)
	if err != nil {
		return nil, err
	}
	if c.cache.weight += p.weight(); c.cache.weight > cacheWeight {
		clear(c.cache.plans)
		c.cache.weight = 0
	}
	if c.cache.plans == nil {
		c.cache.plans = map[uint64]*plan{}
	}
	p.shape, c.cache.plans[hash] = a.shape(), p
	return p, nil
}

// firstPlan returns the plan that a call is offered to.
func (c *Comm) firstPlan(a *Args) (*plan, error) {
	if p := c.generals[bit(a.Blocking)][a.Op]; p != nil {
		return p, nil
	}
	return c.findPlan(a)
}

func (c *Comm) findPlan(a *Args) (*plan, error) {
	p, err := c.cached(a)
	if err == nil && p.General != nil && c.unrivalled(p) {
		p.standing, c.generals[bit(a.Blocking)][a.Op] = true, p
	}
	return p, err
}

// unrivalled reports whether no other call of its operation could go to another module than p's.
func (c *Comm) unrivalled(p *plan) bool {
	above := slices.ContainsFunc(c.modules[:p.module], func(m module) bool { return m.absent == nil })
	return !above && (p.Levels != coll.Flat || !c.spansDomains(&p.call))
}

// handedBack returns what serves a call that the General of p does not take.
func (c *Comm) handedBack(p *plan, a *Args) (*plan, error) {
	if p.standing && !p.serves(a) {
		own, err := c.cached(a)
		if err != nil || own.module != p.module || own.General == nil {
			return own, err
		}
		p = own
	}
	return c.planBelow(p)
}
