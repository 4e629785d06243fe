// Package collective runs collective operations: it stacks the modules of each
// communicator, keeps the plans that they make, and executes schedules over the
// PML. Everything in it needs the instance's lock.
//
// [Open] opens the components, and [Runtime.Start] starts them. [Runtime.NewComm] asks each
// for a communicator's module. A call then takes its plan from the cache or from the stack, and
// goes to a General or a Direct, or becomes a run of a schedule. [Comm.Free] frees the modules
// after the last call, and [Runtime.Close] fails what is left.
package collective

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/proc"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/framework/sizeclass"
	checks "github.com/ompi-go/ompi-go/internal/check"
	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/profile"
	"github.com/ompi-go/ompi-go/mpierr"
	"github.com/ompi-go/ompi-go/params/mca"
)

// Runtime is what all the communicators of an instance share.
type Runtime struct {
	// Recorder, if not nil, is told of each call.
	Recorder *profile.Recorder

	engine        *progress.Engine
	pml           pml.Module
	router        *btl.Router
	procs         *proc.Table
	topology      *node.Topology
	memory        node.Memory
	stack         *registry.Stack[coll.Component]
	domains       []int // the NUMA domain of each process of this node; nil if they share one
	lastSubgroups subgroupCache

	lost     []int // the processes that have failed
	failures int   // counts the events that may make a communicator fail
	closed   error

	onFailure func(Owner, error) error

	checker *checks.Checker // nil unless calls are checked
	checks  []*check

	active    []*run
	spareRuns []*run
	scratch   sizeclass.Pool[[]byte]
	generals  generals
	operators int // users' operators that are running, or about to

	calls    map[Method]*uint64
	subCalls uint64 // where the plans of sub-calls count, so that Calls leaves them out
}

// Open opens the components of the stack. The caller must Close the Runtime,
// even after an error.
func Open(stack *registry.Stack[coll.Component], host framework.Host, router *btl.Router, messages pml.Module) (*Runtime, error) {
	rt := &Runtime{engine: host.Progress, pml: messages, router: router, procs: host.Procs, topology: host.Topology, memory: host.Memory, stack: stack}
	rt.scratch.Limit = scratchKept
	router.OnLost(rt.lose)
	return rt, stack.Open(host, func(e *registry.Entry[coll.Component], own *framework.Host) error {
		return e.Component.Open(own)
	})
}

// Choices returns what must be the same on all ranks, beyond the parameters that say so.
func (rt *Runtime) Choices() []mca.Setting {
	var order []string
	var choices []mca.Setting
	for _, e := range rt.stack.Usable() {
		order = append(order, fmt.Sprintf("%s=%d", e.Name, e.Priority))
		if u, ok := e.Component.(coll.Uniform); ok {
			settings := u.UniformSettings()
			for _, name := range slices.Sorted(maps.Keys(settings)) {
				choices = append(choices, mca.Setting{Name: name, Value: settings[name]})
			}
		}
	}
	components := mca.Setting{
		Name:  "the list of coll components with their priorities (see coll and coll_<name>_priority)",
		Value: strings.Join(order, ","),
	}
	return append([]mca.Setting{components}, choices...)
}

// Start starts the components, once the node's shared memory is up.
func (rt *Runtime) Start(binding hw.Binding) error {
	if err := rt.exchangeBindings(binding); err != nil {
		return fmt.Errorf("exchanging CPU bindings: %w", err)
	}
	return rt.stack.Start()
}

// lose ends the operations of every communicator that the process belongs to.
func (rt *Runtime) lose(proc int, err error) {
	if errors.Is(err, btl.ErrDeparted) { // it is in none
		return
	}
	rt.lost = append(rt.lost, proc)
	rt.failures++
	rt.abortFailed()
}

// Fail ends the operations that are under way in a communicator's context, with err.
func (rt *Runtime) Fail(context uint64, err error) {
	for _, r := range rt.active {
		if r.comm.spec.Context == context {
			r.comm.err = err
		}
	}
	for _, c := range rt.generals.comms {
		if c.spec.Context == context {
			c.err = err
		}
	}
	for _, k := range rt.checks {
		if k.comm.spec.Context == context {
			k.comm.err = err
		}
	}
	rt.abortFailed()
}

func (rt *Runtime) abortFailed() {
	for _, k := range rt.checks {
		if k.comm.Err() != nil {
			rt.engine.Defer(k)
		}
	}
	for _, r := range rt.active {
		if r.comm.Err() != nil {
			r.wake()
		}
	}
	rt.engine.Nudge() // a direct algorithm may be asleep on a condition
}

// Close fails every operation that is under way, and closes the components.
func (rt *Runtime) Close() error {
	rt.closed = mpierr.New(mpierr.Session, "the session has been finalized")
	rt.failures++
	rt.abortFailed()
	if rt.operators > 0 {
		rt.engine.WaitUntil((*operatorsReturned)(rt))
	}
	rt.scratch = sizeclass.Pool[[]byte]{}
	return rt.stack.Close()
}
