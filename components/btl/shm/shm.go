// Package shm is the BTL between the processes of one node.
//
// The node has a ring from each rank to each other, which the two map when the
// first frame goes in. Large messages go through the same ring in pieces, which both
// sides copy at once; that beats a single copy by the kernel, and needs no ptrace rights.
//
// A receiver polls only the rings that are in use. A sender whose ring is new or
// unattended knocks: it sets its bit in a word that the receiver does poll, and
// rings the doorbell in case it sleeps.
package shm

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/components/btl/shm/internal/ring"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/overlay"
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
		largest := ring.MaxPayload(ring.MaxCapacity)
		c := &component{capacity: scope.Size("ring_size", 0,
			"Size of the ring to each peer, rounded up to a power of two; 0 picks one by the number of ranks on the node. "+
				"It grows to fit an eager limit or send size that is set. The ranks of a node must agree on the result",
			params.Range(0, ring.MaxCapacity), params.Level(5))}
		c.limits.Eager = scope.Size("eager_limit", 16<<10,
			"Largest message that is sent before its receive is posted", params.Range(0, largest))
		c.limits.Frame = scope.Size("max_send_size", 16<<10,
			"Largest piece of a long message", params.Range(btl.MinFrame, largest))
		c.regions.enabled = scope.Bool("remote_memory", true,
			"Read and write the windows of a peer by process_vm_readv and process_vm_writev, where the system allows that", params.Level(5))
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
	knocks   []atomic.Uint64 // a bit for each local rank
	attended []*inbound
	blocked  []*outbound
	polls    uint32

	host     *btl.Host
	capacity int
	mustFit  int // a size that was asked for by name, and so makes the ring grow
	limits   btl.Limits

	regions regions

	board    node.Segment // every local rank's knocks
	rings    node.Array
	inbound  map[int]*inbound // nil for a peer that is forgotten
	outbound map[int]*outbound
}

func (c *component) Open(host *btl.Host) error {
	if err := host.Memory.Enable(); err != nil {
		return framework.Decline("%w", err)
	}
	host.DeclareDurable()
	c.host, c.inbound, c.outbound = host, map[int]*inbound{}, map[int]*outbound{}
	if c.capacity == 0 {
		c.capacity = capacityFor(len(host.Topology.Local()))
	}
	c.capacity = 1 << bits.Len(uint(max(c.capacity, ring.MinCapacity)-1))
	for ring.MaxPayload(c.capacity) < c.mustFit {
		c.capacity *= 2
	}
	c.limits.Frame = min(max(c.limits.Frame, c.limits.Eager), ring.MaxPayload(c.capacity))
	c.limits.Eager = min(c.limits.Eager, c.limits.Frame)
	return nil
}

// capacityFor keeps the rings of a rank that talks to all others near 8 MiB, before rounding. The largest outgrow
// a core's own cache: a line that the reader still holds takes twice as long to write again.
func capacityFor(localRanks int) int {
	return min(max(8<<20/localRanks, 32<<10), 2<<20)
}

// Start shares the rings and the knocks.
func (c *component) Start() error {
	local := c.host.Topology.Local()
	if len(local) == 1 || c.host.Memory.Off() != nil {
		return nil //nolint:nilerr // AddProcs gives the reason
	}
	rings, err := c.host.Memory.Array("btl shm rings", local, len(local)*len(local), ring.Size(c.capacity))
	if err != nil {
		return c.explain(err)
	}
	board, err := c.host.Memory.Alloc("btl shm knocks", local, len(local)*c.knockStride())
	if err != nil {
		rings.Close()
		return err
	}
	c.rings, c.board = rings, board
	c.knocks = c.knocksOf(c.host.Rank)
	c.host.Progress.Watch(c)
	return c.regions.start(c.host)
}

// explain says where the size of the rings comes from, if that is what the error is about.
func (c *component) explain(err error) error {
	const origin = "from btl_shm_ring_size, or to fit btl_shm_eager_limit and btl_shm_max_send_size"
	switch {
	case errors.Is(err, mpierr.NotSame):
		return fmt.Errorf("the ranks of a node must agree on the size of rings, here %d bytes (%s): %w", c.capacity, origin, err)
	case errors.Is(err, mpierr.Size), errors.Is(err, mpierr.NoMem):
		return fmt.Errorf("a ring of %d bytes (%s) for each pair of ranks: %w", c.capacity, origin, err)
	}
	return err
}

func (c *component) mapRing(from, to int) (node.Segment, error) {
	t := c.host.Topology
	return c.rings.Map(t.LocalRank(from)*len(t.Local()) + t.LocalRank(to))
}

func (c *component) knockWords() int { return (len(c.host.Topology.Local()) + 63) / 64 }

func (c *component) knockStride() int {
	return (8*c.knockWords() + overlay.CacheLine - 1) &^ (overlay.CacheLine - 1)
}

func (c *component) knocksOf(proc int) []atomic.Uint64 {
	return overlay.Slice[atomic.Uint64](c.board.Bytes()[c.host.Topology.LocalRank(proc)*c.knockStride():], c.knockWords())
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
	for i := range c.knocks { // a ring with a peer's last frames may not be mapped yet
		c.answerKnocks(i)
	}
	for _, peer := range peers {
		if in := c.inbound[peer]; in != nil {
			for in.Ready() && c.drain(in) {
			}
			c.attended = slices.DeleteFunc(c.attended, func(other *inbound) bool { return other == in })
			in.home.Release()
		}
		if out := c.outbound[peer]; out != nil {
			c.blocked = slices.DeleteFunc(c.blocked, func(other *outbound) bool { return other == out })
			out.close()
		}
		c.inbound[peer] = nil
		delete(c.outbound, peer)
	}
}

// Close has nothing to flush: the peers keep the rings, and the frames in them.
func (c *component) Close() error {
	if c.board == nil {
		return nil
	}
	c.host.Progress.Unwatch(c)
	for _, in := range c.inbound {
		if in != nil {
			in.home.Release()
		}
	}
	for _, out := range c.outbound {
		out.close()
	}
	c.regions.close()
	c.board.Release()
	c.rings.Close()
	*c = component{}
	return nil
}
