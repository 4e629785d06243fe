package btl

import (
	"iter"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/internal/base/routing/owner"
)

func init() { owner.Lent = owner.Open[Component, Router](open) }

func open(stack *registry.Stack[Component], host framework.Host, addresses owner.Addresses) (*Router, owner.Controls, error) {
	r := &Router{
		stack: stack, engine: host.Progress, addresses: addresses, rank: host.Rank,
		links: make([]*Link, host.Size), lost: map[int]error{}, arrived: make([]uint64, host.Size),
	}
	own := map[string][]byte{}
	err := stack.Open(host, func(e *registry.Entry[Component], base *framework.Host) error {
		h := &Host{Host: *base, router: r, name: e.Name, status: &e.Status, component: e.Component, tracks: true}
		if err := e.Component.Open(h); err != nil {
			return err
		}
		if h.address != nil {
			own[h.name] = h.address
		}
		r.hosts = append(r.hosts, h)
		return nil
	})
	if err == nil {
		err = addresses.Publish(own)
	}
	return r, controls{r}, err
}

// controls implements owner.Controls.
type controls struct{ *Router }

func (r controls) AddFirstProcs() {
	for _, h := range r.hosts {
		peers := []int{r.rank}
		if h.wholeJob {
			peers = make([]int, len(r.links))
			for i := range peers {
				peers[i] = i
			}
		}
		h.routes = make(map[int]Route, len(peers))
		for i, route := range h.addProcs(peers) {
			h.routes[peers[i]] = route
		}
	}
}

func (r controls) EnableRecovery() {
	r.recovers = true
	for _, h := range r.hosts {
		h.tracks = true // an acknowledgement may come by any
	}
}

func (r controls) Screen(f func(peer int, cause error)) (drop func(peer int, err error)) {
	r.screen, r.doomed = f, map[int]bool{}
	return r.drop
}

func (r controls) Choice(peer int) (name string, refusals []string) {
	link := r.Link(peer)
	if link.host != nil {
		name = link.host.name
	}
	return name, link.refusals
}

func (r controls) Watches(peer int) bool {
	sentinel, ok := r.Link(peer).endpoint.(Sentinel)
	return ok && sentinel.Watches()
}

func (r controls) Traffic() iter.Seq2[string, owner.Traffic] {
	return func(yield func(string, owner.Traffic) bool) {
		for _, h := range r.hosts {
			traffic := h.traffic
			for _, l := range r.links {
				if l != nil && l.host == h {
					traffic.FramesSent += l.messages
					traffic.BytesSent += l.messageBytes
					traffic.Queued += l.ordered.len() + l.bulk.len()
				}
			}
			if !yield(h.name, traffic) {
				return
			}
		}
	}
}

func (r controls) Flows() (flows []owner.Flow) {
	for peer, l := range r.links {
		flow := owner.Flow{Peer: peer, Arrived: r.arrived[peer]}
		if l != nil && l.host != nil && l.err == nil && !l.host.durable {
			flow.BTL, flow.Sent = l.host.name, l.due()
			monitor, ok := l.endpoint.(Monitor)
			flow.Silent = ok && monitor.Silent()
		}
		if flow != (owner.Flow{Peer: peer}) {
			flows = append(flows, flow)
		}
	}
	return flows
}

// due returns how many frames the peer's router should come to count, at least.
func (l *Link) due() uint64 {
	switch {
	case l.Inlet() != nil: // it does not see them all
		return 0
	case l.ordered.holdsData() || l.bulk.holdsData():
		return l.frames + l.messages + 1
	}
	return l.frames + l.messages
}

func (r controls) Abandon() { r.quitting = true }

func (r controls) Close() error {
	r.closed = true
	return r.stack.Close()
}
