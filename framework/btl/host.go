package btl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"syscall"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/fdlimit"
	"github.com/ompi-go/ompi-go/framework/registry"
)

// Host is a BTL's view of its instance. Its methods need the instance's lock.
type Host struct {
	framework.Host

	router    *Router
	name      string
	status    *registry.Status
	component Component
	address   []byte
	wholeJob  bool
	durable   bool
	tracks    bool          // Deliver must call track
	routes    map[int]Route // from the first AddProcs, until they are used
	traffic   Traffic
	departed  *Link // shared by all its peers whose error is ErrDeparted
	warned    bool  // of a breach of the contract
}

// Publish sets the address that peers get from Address. Call it in Open. It goes
// into the modex entry, which the launcher sees, so it must hold no secret. The host keeps the slice.
func (h *Host) Publish(address []byte) { h.address = address }

// RequestWholeJob makes the first AddProcs name every process, in rank order,
// and be the only one. Call it in Open.
func (h *Host) RequestWholeJob() { h.wholeJob = true }

// RequestEarlyRoutes has the BTL for each rank of the job chosen at start, and not on first
// use. It is for one whose AddProcs is slow, since all else waits for that. Call it in Open.
func (h *Host) RequestEarlyRoutes() { h.router.routesEarly = true }

// DeclareDurable promises that a frame which Send has taken outlives this
// process, and that the peer's DelProcs delivers it, as with shared memory. That
// spares each message an acknowledgement when recovery is on. Call it in Open.
func (h *Host) DeclareDurable() { h.durable, h.tracks = true, false }

// Address returns what the same BTL published in a peer. The first call for a
// peer asks the launcher, so it cannot be made before the first AddProcs, and
// all else waits for the answer. [Host.FetchAddress] spares them that.
func (h *Host) Address(peer int) ([]byte, error) {
	entry, err := h.router.addresses.Lookup(peer)
	if err != nil {
		return nil, err
	}
	address, ok := entry[h.name]
	if !ok {
		return nil, fmt.Errorf("rank %d does not use %s", peer, h.name)
	}
	return address, nil
}

// HasAddress reports whether a peer is known to have published an address. Then AddProcs
// can give an endpoint at once, and leave the address to the goroutine that connects.
func (h *Host) HasAddress(peer int) bool { return h.router.addresses.Assured(peer, h.name) }

// FetchAddress is Address for a goroutine of the BTL's own. It needs no lock, and returns when ctx ends.
func (h *Host) FetchAddress(ctx context.Context, peer int) ([]byte, error) {
	var (
		address []byte
		err     error
	)
	answered := make(chan struct{})
	go func() {
		defer close(answered)
		address, err = h.Address(peer)
	}()
	select {
	case <-answered:
		return address, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Deliver hands over a frame that has arrived. The header and the payload are
// the BTL's again when it returns.
func (h *Host) Deliver(peer int, header *Header, payload []byte) {
	h.Count(len(payload))
	if h.tracks && h.track(peer, header) {
		return
	}
	if handler := h.router.handler(header.Kind); handler != nil {
		handler.Deliver(peer, header, payload)
		return
	}
	h.refuse(peer, header.Kind)
}

func (h *Host) refuse(peer int, kind Kind) {
	h.Lost(peer, fmt.Errorf("it sent a frame of the unknown kind %d", kind))
}

// Count enters a frame with n bytes of payload in the metrics. Deliver does so
// itself; it is for the frames that leave through an [Inlet].
func (h *Host) Count(n int) {
	h.traffic.FramesReceived++
	h.traffic.BytesReceived += uint64(n)
}

// Place is direct placement, which saves a copy. If it knows where the payload of the peer's
// next frame is bound, it returns those n bytes: the BTL may fill them, taking its time, and
// then Deliver them. Otherwise it returns nil.
func (h *Host) Place(peer int, header *Header, n int) []byte {
	if handler := h.router.handler(header.Kind); handler != nil {
		return handler.Place(peer, header, n)
	}
	return nil
}

// Ready says that the peer's endpoint, which refused a frame or an access, may have room now.
func (h *Host) Ready(peer int) {
	if link := h.router.links[peer]; link != nil {
		link.flush()
		link.remote.flush()
	}
}

// Lost says that a peer has gone, or cannot be reached, and why. The BTL first
// delivers all that it has from that peer. Lost may be called at any time with
// the lock held; DelProcs follows later.
//
// A cause that wraps EFAULT, ENOMEM, ENOBUFS or ENOSPC is this process's own
// fault. Then it is this rank that fails, and with it the job, unless recovery is on.
func (h *Host) Lost(peer int, cause error) {
	if slices.ContainsFunc(ownFaults, func(fault error) bool { return errors.Is(cause, fault) }) {
		h.fail(fmt.Errorf("%s cannot go on with rank %d, for a fault in rank %d itself: %w", h.name, peer, h.Rank, cause))
		return
	}
	if fdlimit.Exhausted(cause) && h.Fatal != nil { // it is not the peer that has failed
		cause = fdlimit.Explain(cause)
		h.Fatal(fmt.Errorf("%s cannot reach rank %d: %w", h.name, peer, cause))
	}
	h.router.Lose(peer, fmt.Errorf("%s: %w", h.name, cause))
}

var ownFaults = []error{syscall.EFAULT, syscall.ENOMEM, syscall.ENOBUFS, syscall.ENOSPC}

// fail takes this rank out of the job. It tells the cause at once, since the
// peers may only see a connection end.
func (h *Host) fail(cause error) {
	r := h.router
	if r.failed {
		return
	}
	r.failed = true
	if r.recovers || h.Fatal == nil {
		h.Log.Error(cause.Error())
	} else {
		h.Fatal(cause)
	}
	r.Lose(h.Rank, cause)
}

// Abandoned tells Close that this process leaves without finalizing, so that
// its peers should count it as lost.
func (h *Host) Abandoned() bool { return h.router.abandoned }

// Rivals returns the names of the other BTLs that the btl list allows, whether or
// not they can run here. It leaves out those that no list excludes.
func (h *Host) Rivals() (names []string) {
	for _, e := range h.router.stack.Entries() {
		if e.Name != h.name && !e.Excluded && !e.Always {
			names = append(names, e.Name)
		}
	}
	return names
}

// serves reports whether the BTL may be told of a peer.
func (h *Host) serves(peer int) bool {
	_, grows := h.component.(framework.Grower)
	return grows || peer < h.router.size
}

var errOtherJob = errors.New("it reaches only the processes of its own job")

// route returns the BTL's way to a peer.
func (h *Host) route(peer int) Route {
	if !h.serves(peer) {
		return Route{Err: errOtherJob}
	}
	if route, ok := h.routes[peer]; ok {
		delete(h.routes, peer)
		return route
	}
	return h.addProcs([]int{peer})[0]
}

// addProcs calls AddProcs, and turns each answer that breaks the contract into a refusal.
func (h *Host) addProcs(peers []int) []Route {
	answers := h.component.AddProcs(peers)
	routes := make([]Route, len(peers))
	for i := range routes {
		switch {
		case len(answers) != len(peers):
			routes[i].Err = h.breach(fmt.Errorf("AddProcs gave %d routes for %d peers", len(answers), len(peers)))
		case answers[i].Err == nil && answers[i].Endpoint == nil:
			routes[i].Err = h.breach(fmt.Errorf("AddProcs gave neither an endpoint nor a reason for rank %d", peers[i]))
		default:
			routes[i] = answers[i]
		}
	}
	return routes
}

// breach returns err, and warns of the first: the next BTL takes over, and the
// author would not learn why.
func (h *Host) breach(err error) error {
	if !h.warned {
		h.warned = true
		h.Log.Warn("passed over", "reason", err)
	}
	return err
}
