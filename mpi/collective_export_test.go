package mpi

import (
	"maps"

	"github.com/ompi-go/ompi-go/internal/base/collective"
)

// SkipCollectives has c count n collective calls as made.
func SkipCollectives(c *Comm, n uint32) {
	c.session.engine.Lock()
	defer c.session.engine.Unlock()
	c.collectives().SkipCalls(n)
}

// CollectiveCalls returns how many calls each method has served in the session of c.
func CollectiveCalls(c *Comm) map[collective.Method]uint64 {
	c.session.engine.Lock()
	defer c.session.engine.Unlock()
	return maps.Collect(c.session.instance.Collectives.Calls)
}
