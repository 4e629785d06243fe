package initshm

import (
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/overlay"
	"github.com/ompi-go/ompi-go/internal/base/sealed"
	"github.com/ompi-go/ompi-go/mpierr"
)

// group is a node.Group. Its segment holds a counter, then a slot per member.
//
// Ordering rule: each member adds one to the counter at each barrier, so barrier
// k is over when it reaches k times the members. The addition publishes the
// member's slot, and the load that sees the total acquires all of them.
type group struct {
	sealed.Mark
	memory   stoppable
	name     string
	procs    []int
	index    int
	home     node.Segment // nil in a group of one
	arrivals *atomic.Uint64
	goal     uint64
	allocs   int
	err      error
}

// Group implements node.Memory.
func (m *Memory) Group(name string, procs []int) (node.Group, error) {
	return stoppable{m, never}.Group(name, procs)
}

func (m stoppable) Group(name string, procs []int) (node.Group, error) {
	g := &group{memory: m, name: name, procs: slices.Clone(procs), index: slices.Index(procs, m.rank)}
	if len(procs) == 1 && g.index == 0 {
		return g, nil
	}
	home, err := m.Alloc(name, procs, overlay.CacheLine+len(procs)*node.SlotSize)
	if err != nil {
		return nil, err
	}
	// The first member is connected to all, and all to it: a death ends its
	// barrier, and its own leaving ends everybody's.
	_ = m.Failed(procs[0])
	g.home, g.arrivals = home, overlay.Value[atomic.Uint64](home.Bytes())
	return g, nil
}

func (g *group) Barrier() error {
	if g.home == nil || g.err != nil {
		return g.err
	}
	g.goal += uint64(len(g.procs))
	if g.arrivals.Add(1) != g.goal {
		g.memory.engine.WaitUntil(g)
		return g.err
	}
	for _, proc := range g.procs {
		if proc != g.memory.rank {
			g.memory.Ring(proc)
		}
	}
	return nil
}

// Holds reports whether the barrier is over, or never will be.
func (g *group) Holds() bool {
	if g.home == nil || g.arrivals.Load() >= g.goal { // Close may come while another goroutine waits
		return true
	}
	for _, proc := range g.procs {
		if g.err = g.memory.failed[proc]; g.err != nil {
			return true
		}
	}
	g.err = g.memory.stop()
	return g.err != nil
}

func (g *group) Put(data []byte) error {
	if err := fitsSlot(data); err != nil || g.home == nil {
		return err
	}
	slot, err := g.Query(g.index)
	copy(slot, data)
	return err
}

func (g *group) Get(member int, data []byte) error {
	if err := fitsSlot(data); err != nil {
		return err
	}
	slot, err := g.Query(member)
	copy(data, slot)
	return err
}

func (g *group) Query(member int) ([]byte, error) {
	if g.home == nil {
		return nil, mpierr.New(mpierr.Arg, "the group %q has no slots: it has one member, or is closed", g.name)
	}
	if member < 0 || member >= len(g.procs) {
		return nil, mpierr.New(mpierr.Rank, "the group %q has members 0 to %d, not %d", g.name, len(g.procs)-1, member)
	}
	return g.home.Bytes()[overlay.CacheLine+member*node.SlotSize:][:node.SlotSize:node.SlotSize], nil
}

func fitsSlot(data []byte) error {
	if len(data) > node.SlotSize {
		return mpierr.New(mpierr.Size, "%d bytes do not fit a slot of %d", len(data), node.SlotSize)
	}
	return nil
}

func (g *group) Alloc(size int) (node.Segment, error) {
	g.allocs++
	return g.memory.Alloc(g.name+" "+strconv.Itoa(g.allocs), g.procs, size)
}

func (g *group) Close() {
	if g.home != nil {
		g.home.Release()
		g.home, g.arrivals = nil, nil
	}
	g.err = mpierr.New(mpierr.Arg, "the group %q is closed", g.name)
}
