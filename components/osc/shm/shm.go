// Package shm is the osc component for memory that the ranks of a node share.
//
// Its hooks put the node's parts of any window in one segment, or find that
// they lie in one already. Its module serves the windows that have all their
// parts there: an access is loads, stores and atomics by the origin, and the
// target takes no part in it, nor in a lock.
package shm

import (
	"fmt"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/params"
)

// Factory returns the component's factory.
func Factory() framework.Factory {
	info := framework.Info{
		Name: "shm", Aliases: []string{"sm", "vader"}, Priority: 100,
		Help: "Loads, stores and atomics, on windows in the shared memory of a node",
	}
	return osc.Framework.Factory(info, func(*params.Scope) osc.Component { return new(component) })
}

type component struct {
	host      *osc.Host
	nodes     map[uint64]*shared     // by context: the open windows that have a segment
	allocated map[segmentID]*segment // of those that were allocated
	spares    spares
	closed    bool
}

// Open never declines, because shared memory may be off on some nodes only.
func (c *component) Open(host *osc.Host) error {
	c.host, c.nodes, c.allocated = host, map[uint64]*shared{}, map[segmentID]*segment{}
	return nil
}

func (c *component) Close() error {
	c.closed = true
	c.spares.release()
	return nil
}

// Hooks implements osc.Sharer.
func (c *component) Hooks() osc.Hooks {
	if c.host.Memory.Off() != nil {
		return nil
	}
	return c
}

func (c *component) Module(w osc.Window) (osc.Module, error) {
	size := w.Size()
	switch off := c.host.Memory.Off(); {
	case len(w.Local()) < size:
		return nil, framework.Decline("the window spans nodes")
	case size == 1:
	case off != nil:
		return nil, framework.Decline("shared memory is off: %w", off)
	case !w.Maps(0) || !w.Maps(1):
		return nil, framework.Decline("the window's memory is not shared: it was neither allocated, nor lies inside a window that was")
	}
	return c.newModule(w)
}

// procsOf returns the processes of a window's ranks on this node.
func procsOf(w osc.Window) []int {
	procs := make([]int, len(w.Local()))
	for i, rank := range w.Local() {
		procs[i] = w.Process(rank)
	}
	return procs
}

func segmentName(w osc.Window, purpose string) string {
	return fmt.Sprintf("osc shm %s %d", purpose, w.Context())
}
