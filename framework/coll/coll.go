// Package coll is the contract of collective components.
//
// An algorithm is a pure function from a [Call] to a [Schedule] of sends,
// receives, copies and reductions. It moves no data and sees no datatype: the
// host runs the schedule, for blocking, nonblocking and persistent calls alike,
// on any subgroup, and package colltest proves it right with no process running.
//
// A component lives like this:
//
//  1. Its factory makes it once per instance, and it declares its parameters.
//     Those that steer a choice are declared with params.Uniform, and anything
//     else that does is told through [Uniform], so that ranks which would
//     choose differently hear of it at start.
//  2. [Component.Open] takes what it needs, or declines.
//  3. For each communicator, [Component.Module] makes a [Module] or declines,
//     with no communication. The modules are stacked by priority.
//  4. For each call, the host goes down the stack until a [Module.Plan] does
//     not decline. It keeps the plan, and may use it for any equal call.
//  5. The host runs the plan. A [SubCall] in it goes down the stack again, so
//     one component can serve the leaders of the nodes and another each node.
//  6. When the communicator is freed, so is each module that is a [Freer].
//     When the instance ends, the component is closed.
//
// Nobody negotiates: all members of a subgroup must reach the same module and
// the same algorithm on their own. So a choice may rest only on what is equal on
// all of them, and [Call] says which of its fields are.
//
// A schedule need not handle errors. A rank whose step fails goes on playing its
// part and marks all that it sends, so the ranks downstream get an error and the
// next call works. For that to hold when ranks disagree on a count, who talks to
// whom must not depend on the count: send empty messages too. How many messages
// pass between two ranks may depend on it, since the host marks the last.
// Only an empty block of a v or w form may go without a message.
package coll

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/op"
)

// Framework makes the factories of collective components.
var Framework = framework.Framework[Component]{Name: "coll", Help: "Components that serve collective operations"}

// Component is one source of collective algorithms.
type Component interface {
	framework.Component

	// Open readies the component, or returns a [framework.Refusal].
	Open(host *framework.Host) error

	// Module returns the component's module for comm, or a [framework.Refusal],
	// and does the same on every rank. It must not communicate, and should cost
	// next to nothing: programs make communicators by the hundred thousand.
	Module(comm Comm) (Module, error)
}

// Uniform is a Component whose choices rest on more than its parameters, such
// as the contents of a file.
type Uniform interface {
	// UniformSettings returns short values that must be equal on all ranks,
	// under the names by which an error should call them. It is called after Open.
	UniformSettings() map[string]string
}

// Module serves the calls of one communicator, on all its subgroups.
type Module interface {
	// Plan says how this rank plays its part in call. A [framework.Refusal]
	// passes the call to the next module; any other error fails it, and is a
	// [LocalError] unless all ranks fail alike. Plan must neither change call
	// nor keep it, and must answer equal calls alike.
	Plan(call *Call) (Plan, error)
}

// LocalError is a failure of Plan that the other ranks may not share, such as that
// of a device. They would wait for ever, so the host revokes the communicator.
type LocalError struct{ Err error }

func (e LocalError) Error() string { return e.Err.Error() }
func (e LocalError) Unwrap() error { return e.Err }

// ModuleFunc is a Module with no state of its own.
type ModuleFunc func(call *Call) (Plan, error)

// Plan returns f(call).
func (f ModuleFunc) Plan(call *Call) (Plan, error) { return f(call) }

// Freer is a Module that holds something.
type Freer interface {
	// Free is called once, when the communicator is freed and no call on it is
	// running. It must not wait for other ranks.
	Free()
}

// Plan is one rank's part in one call.
type Plan struct {
	_ struct{}

	// Algorithm names the choice in logs and metrics. It is equal on all ranks.
	Algorithm string

	// Schedule is what the host runs, unless Direct or General is set.
	Schedule Schedule

	// Direct does the work itself. Only a blocking call may get one.
	Direct Direct

	// General does the work itself too, and takes the place of Direct.
	General General

	// Levels is equal on all ranks.
	Levels Levels
}

// Levels says how a plan treats the nodes and NUMA domains that its ranks lie in.
type Levels uint8

// The zero Levels leaves the choice among modules to their priorities alone.
const (
	// Flat pays no heed to NUMA domains, though the call would gain by it. If the ranks
	// lie in several, it gives way to the next plan in the stack if that is Hierarchical.
	Flat Levels = 1 + iota

	// Hierarchical splits the call into sub-calls within the domains and among them.
	Hierarchical
)

// Direct is an algorithm that moves the data itself, as through shared memory.
type Direct interface {
	// Run does the operation on the Send and Recv spaces, with the instance's
	// lock held, and waits only through the host's progress engine. The kernel
	// is meaningful if the operation reduces. Apply it on Run's own goroutine: like
	// a wait, it gives up the lock while a user's function runs. The spaces are the
	// program's again when Run returns.
	//
	// If attr is [Attr.Failed], Run must still play its part, and pass the flag
	// on; the spaces may then be empty. It returns attr, failed if a rank upstream
	// was, and any error of its own.
	//
	// It may instead hand this one call back, on all ranks alike, by returning a
	// [framework.Refusal]. The host then runs the plan's Schedule, or if that has
	// no steps, asks the next module.
	Run(attr Attr, send, recv datatype.Data, kernel op.Kernel) (Attr, error)
}
