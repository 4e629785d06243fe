package framework

import (
	"log/slog"

	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/proc"
	"github.com/ompi-go/ompi-go/framework/progress"
)

// Host is what an instance lends to each of its components.
//
// An instance has one lock, which belongs to its Progress engine. Every call into
// a component is made with that lock held, so a component needs none of its
// own. Its goroutines, if it has any, reach the instance only through the
// engine's Post and Wake.
type Host struct {
	// Rank and Size place this process in its job. Wherever a contract speaks
	// of a peer or a process, it means an index into Procs, which for a process
	// of this job is its rank.
	Rank, Size int

	// Procs is the process table. It is nil in a Host that a test has made without one.
	Procs *proc.Table

	Topology *node.Topology   // which processes share a host or a node
	Memory   node.Memory      // shared among those of this node
	Progress *progress.Engine // the instance's lock, and its way to wait

	// Fatal ends the whole job, for a cause that leaves this rank unable to
	// answer its peers. It needs no lock, and may return. In a plugin it ends
	// the plugin, and counts as its crash.
	Fatal func(cause error)

	// Log follows <framework>_base_verbose. Levels Warn and Error always show,
	// Info from verbosity 1 and Debug from 10.
	Log *slog.Logger

	// Named reports that the framework's list asks for this component by name.
	Named bool

	_ struct{}
}
