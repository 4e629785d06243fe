// Package shm is the BTL between the processes of one node.
//
// The node has a ring from each rank to each other, which the two map when the first
// frame goes in, and a pool for the payloads on their way to each rank. Long messages can go
// the same way in pieces, which both sides copy at once, and which needs no ptrace rights.
// Where the kernel allows it, the BTL also has remote memory, by a single copy (CMA).
//
// A receiver polls only the rings in its poll set. A sender whose ring is new, or has been
// evicted, sets its ready bit in a word that the receiver does poll, and rings the
// doorbell in case it sleeps.
package shm

import (
	"errors"
	"fmt"
	"slices"
	"syscall"

	"github.com/ompi-go/ompi-go/components/btl/shm/internal/ring"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/ntcopy"
	"github.com/ompi-go/ompi-go/mpierr"
	"github.com/ompi-go/ompi-go/params"
)

var (
	errOtherNode = errors.New("the peer is on another node")
	errSelf      = errors.New("it reaches only other processes")
)

// Factory returns the component's factory.
func Factory() framework.Factory {
	info := framework.Info{
		Name: "shm", Aliases: []string{"sm", "vader"}, Priority: 65536,
		Help: "Lock-free rings in shared memory, between the processes of a node",
	}
	return btl.Framework.Factory(info, func(scope *params.Scope) btl.Component {
		c := &component{poolSize: scope.Size("ring_size", 0,
			"Size of each rank's pool for the payloads on their way to it, rounded up to a power of two; 0 picks one by the number of ranks on the node. "+
				"Its blocks grow to fit an eager limit or send size that is set. The ranks of a node must agree on the result",
			params.Range(0, maxPool), params.Level(5))}
		c.limits.Eager = scope.Size("eager_limit", defaultBlock,
			"Largest message that is sent before its receive is posted", params.Range(0, maxBlock))
		c.limits.Frame = scope.Size("max_send_size", defaultBlock,
			"Largest piece of a long message", params.Range(btl.MinFrame, maxBlock))
		c.tuning = ring.Tuning{
			Prefetch: scope.Bool("prefetch", true, "Ask for the cache lines of the next frame in advance", params.Level(6)),
			Rotation: scope.Bool("buffer_rotation", true,
				"Go through a peer's whole pool before using a block again, so that its lines have left the peer's cache", params.Level(6)),
			WarmUp: scope.Bool("warm_up", true, "Start buffer rotation only once a peer has proved busy, to touch fewer pages", params.Level(6)),
			Writer: ntcopy.Declare(scope),
		}
		c.regions.enabled = scope.Bool("remote_memory", true,
			"Move long messages and windows' data by process_vm_readv and process_vm_writev, where the system allows that", params.Level(5))
		if scope.IsSet("eager_limit") {
			c.mustFit = c.limits.Eager
		}
		if scope.IsSet("max_send_size") {
			c.mustFit = max(c.mustFit, c.limits.Frame)
		}
		return c
	})
}

type component struct {
	// What each poll looks at.
	ready   ring.Bits // the inbox's
	pollSet []*inbound
	blocked []*outbound
	polls   uint32
	batch   int

	host      *btl.Host
	localRank int
	poolSize  int
	mustFit   int // a size that was asked for by name, and so makes the blocks grow
	limits    btl.Limits
	tuning    ring.Tuning
	geometry  ring.Geometry
	regions   regions

	rings, inboxes node.Array
	inbox          *ring.Inbox // this rank's
	inboxSegment   node.Segment
	inbound        map[int]*inbound // nil for a peer that is forgotten
	outbound       map[int]*outbound
}

func (c *component) Open(host *btl.Host) error {
	if err := host.Memory.Enable(); err != nil {
		return framework.Decline("%w", err)
	}
	host.DeclareDurable()
	c.host, c.inbound, c.outbound = host, map[int]*inbound{}, map[int]*outbound{}
	c.localRank = host.Topology.LocalRank(host.Rank)
	c.geometry = geometryFor(len(host.Topology.Local()), c.poolSize, c.mustFit)
	c.batch = min(c.geometry.Cells/4, c.geometry.Blocks/4, maxBatch)
	c.limits.Frame = min(max(c.limits.Frame, c.limits.Eager), c.geometry.BlockSize)
	c.limits.Eager = min(c.limits.Eager, c.limits.Frame)
	return nil
}

// Start shares the inboxes and the rings.
func (c *component) Start() (err error) {
	local, memory := c.host.Topology.Local(), c.host.Memory
	if len(local) == 1 || memory.Off() != nil {
		return nil //nolint:nilerr // AddProcs gives the reason
	}
	if c.inboxes, err = memory.Array("btl shm inboxes", local, len(local), c.geometry.InboxSize()); err != nil {
		return c.explain(err)
	}
	if c.rings, err = memory.Array("btl shm rings", local, len(local)*len(local), c.geometry.RingSize()); err != nil {
		return fmt.Errorf("a ring for each pair of ranks: %w", err)
	}
	if c.inboxSegment, err = c.inboxes.Map(c.localRank); err != nil {
		return c.explain(err)
	}
	c.inbox = ring.NewInbox(c.inboxSegment.Bytes(), c.geometry)
	c.ready = c.inbox.Ready
	c.host.Progress.Watch(c)
	return c.regions.start(c.host)
}

// explain says where the size of the pools comes from, if that is what the error is about.
func (c *component) explain(err error) error {
	size := fmt.Sprintf("%d blocks of %d bytes (from btl_shm_ring_size, or to fit btl_shm_eager_limit and btl_shm_max_send_size)",
		c.geometry.Blocks, c.geometry.BlockSize)
	switch {
	case errors.Is(err, mpierr.NotSame):
		return fmt.Errorf("the ranks of a node must agree on the size of pools, here %s: %w", size, err)
	case errors.Is(err, mpierr.Size), errors.Is(err, mpierr.NoMem):
		return fmt.Errorf("a pool of %s for each rank: %w", size, err)
	}
	return err
}

func (c *component) mapRing(from, to int) (node.Segment, error) {
	t := c.host.Topology
	return c.rings.Map(t.LocalRank(from)*len(t.Local()) + t.LocalRank(to))
}

func (c *component) AddProcs(peers []int) []btl.Route {
	routes := make([]btl.Route, len(peers))
	for i, peer := range peers {
		switch off := c.host.Memory.Off(); {
		case peer == c.host.Rank:
			routes[i].Err = errSelf
		case !c.host.Topology.IsLocal(peer):
			routes[i].Err = errOtherNode
		case off != nil:
			routes[i].Err = fmt.Errorf("shared memory is off on this node: %w", off)
		default:
			if c.outbound[peer] == nil {
				c.outbound[peer] = c.newOutbound(peer)
			}
			routes[i].Endpoint = c.outbound[peer]
		}
	}
	return routes
}

func (c *component) DelProcs(peers []int) {
	for _, peer := range peers {
		if c.inbox != nil && c.host.Topology.IsLocal(peer) {
			c.drainLost(peer)
		}
		if out := c.outbound[peer]; out != nil {
			c.blocked = slices.DeleteFunc(c.blocked, func(other *outbound) bool { return other == out })
			out.close()
		}
		c.inbound[peer] = nil
		delete(c.outbound, peer)
	}
}

// drainLost delivers a peer's last frames, and leaves its blocks to the others.
func (c *component) drainLost(peer int) {
	c.inbox.Refuse(c.host.Topology.LocalRank(peer))
	if c.ready.Any() { // its ring may not be mapped yet
		c.ready.Take(c.admit)
		c.host.Progress.Nudge() // in place of Poll's report
	}
	in := c.inbound[peer]
	if in == nil {
		return
	}
	for in.Ready() && c.drain(in) {
	}
	in.Publish()
	c.wakeStarved()
	c.pollSet = slices.DeleteFunc(c.pollSet, func(other *inbound) bool { return other == in })
	in.segment.Release()
	if c.inbox.Exhausted() {
		c.host.Lost(peer, fmt.Errorf("failed ranks were writing to every block of its pool; raise btl_shm_ring_size: %w", syscall.ENOBUFS))
	}
}

// Close has nothing to flush: the peers keep the memory, and the frames in it.
func (c *component) Close() error {
	for _, in := range c.inbound {
		if in != nil {
			in.segment.Release()
		}
	}
	for _, out := range c.outbound {
		out.close()
	}
	if c.inbox != nil {
		c.host.Progress.Unwatch(c)
		c.inboxSegment.Release()
		c.regions.close()
	}
	for _, array := range []node.Array{c.rings, c.inboxes} {
		if array != nil {
			array.Close()
		}
	}
	*c = component{}
	return nil
}
