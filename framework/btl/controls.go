package btl

import (
	"iter"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/registry"
)

// Addresses holds what the BTLs of each process have published, by their names.
type Addresses interface {
	Publish(own map[string][]byte) error

	// Lookup may take long, and is safe from any goroutine. It fails for a peer that does not exist.
	Lookup(peer int) (map[string][]byte, error)

	// Assured reports whether it is known, without a Lookup, that a peer has an address for a BTL.
	Assured(peer int, btl string) bool
}

// NewRouter opens the BTLs of a stack. It is for the host; a component is given its Router.
// Even if it fails, the caller must close the controls.
func NewRouter(stack *registry.Stack[Component], host framework.Host, addresses Addresses) (*Router, *Controls, error) {
	r := &Router{
		stack: stack, engine: host.Progress, addresses: addresses, rank: host.Rank, size: host.Size,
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
	return r, (*Controls)(r), err
}

// Controls steer a router's life, and inspect it. Only its owner has them. They need the instance's lock.
type Controls Router

// AddFirstProcs makes the first call of each BTL's AddProcs. Every rank must
// have opened its router before, and none may send until all have returned.
func (c *Controls) AddFirstProcs() {
	r := (*Router)(c)
	for _, h := range r.hosts {
		peers := []int{r.rank}
		if h.wholeJob {
			peers = make([]int, r.size)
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

// Start starts the BTLs, once every rank has returned from AddFirstProcs.
func (c *Controls) Start() error {
	r := (*Router)(c)
	err := r.stack.Start()
	for peer := 0; err == nil && r.routesEarly && peer < r.size; peer++ {
		r.Link(peer)
	}
	return err
}

// Grow follows the process table to its new length.
func (c *Controls) Grow(procs int) {
	c.links = append(c.links, make([]*Link, procs-len(c.links))...)
	c.arrived = append(c.arrived, make([]uint64, procs-len(c.arrived))...)
}

// Peers returns the length of the process table.
func (c *Controls) Peers() int { return len(c.links) }

// EnableRecovery says that the job means to outlive a rank, so that what a PML
// has sent must outlive its sender. All ranks call it or none, before AddFirstProcs.
func (c *Controls) EnableRecovery() {
	r := (*Router)(c)
	r.recovers = true
	for _, h := range r.hosts {
		h.tracks = true // an acknowledgement may come by any
	}
}

// Screen puts the failure detector between a suspicion and a loss: Lose only tells f,
// which must send nothing before it returns. A peer is then given up in the poll after
// a call of drop, whose error is that of the operations that need the peer.
func (c *Controls) Screen(f func(peer int, cause error)) (drop func(peer int, err error)) {
	r := (*Router)(c)
	r.screen, r.suspected = f, map[int]bool{}
	return r.drop
}

// Choice returns the name of the BTL that serves a peer, if any, and the
// reasons why those of higher priority do not, each as "name: reason".
func (c *Controls) Choice(peer int) (name string, refusals []string) {
	r := (*Router)(c)
	link := r.Link(peer)
	if link.host != nil {
		name = link.host.name
	}
	return name, link.refusals
}

// Watches reports whether a peer's endpoint is a Sentinel that watches.
func (c *Controls) Watches(peer int) bool {
	r := (*Router)(c)
	sentinel, ok := r.Link(peer).endpoint.(Sentinel)
	return ok && sentinel.Watches()
}

// Traffic yields the name and the counters of each open BTL.
func (c *Controls) Traffic() iter.Seq2[string, Traffic] {
	r := (*Router)(c)
	return func(yield func(string, Traffic) bool) {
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

// Flows returns the state of the traffic with each peer, but for that of durable BTLs.
func (c *Controls) Flows() (flows []Flow) {
	r := (*Router)(c)
	for peer, l := range r.links {
		flow := Flow{Peer: peer, Arrived: r.arrived[peer]}
		if l != nil && l.host != nil && l.err == nil && !l.host.durable {
			flow.BTL, flow.Sent = l.host.name, l.due()
			monitor, ok := l.endpoint.(Monitor)
			flow.Silent = ok && monitor.Silent()
		}
		if flow != (Flow{Peer: peer}) {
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

// Abandon says that this process will close without having finalized.
func (c *Controls) Abandon() { c.abandoned = true }

// Close closes the BTLs. Transfers that are still queued never end.
func (c *Controls) Close() error {
	r := (*Router)(c)
	r.closed = true
	return r.stack.Close()
}

// Flow is one end's view of the traffic with a peer. Frames are on their way for
// as long as Sent is greater than Arrived is at the other end.
type Flow struct {
	Peer          int
	BTL           string // that sends to the peer, if any
	Sent, Arrived uint64
	Silent        bool // in the judgement of the BTL
}

// Traffic counts the frames that one BTL has carried, and their payload.
type Traffic struct {
	FramesSent, BytesSent         uint64
	FramesReceived, BytesReceived uint64
	Queued                        int // transfers that wait for room now
}
