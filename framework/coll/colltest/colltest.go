// Package colltest proves a collective component's schedules right, without
// running them.
//
// [Check] asks the component for every rank's plan and follows the plans with
// symbols in place of data, so it costs the same for a gigabyte as for a byte,
// and handles thousands of ranks. For each call it proves that
//
//   - all ranks choose the same algorithm, in sub-calls too;
//   - every schedule is valid, and touches no range that is in flight;
//   - every message is received whole, with no deadlock even if each send waits
//     for its receive;
//   - each output holds exactly the right bytes: for a reduction, each
//     contribution once, and in rank order unless the operator is commutative;
//   - all ranks of an Allreduce get the same bits;
//   - no rank leaves a barrier before all have entered it;
//   - who talks to whom does not depend on the count, but for the empty blocks of the v and w forms.
//
// A direct plan cannot be followed. The schedule that it falls back on is proved,
// and with none it counts as a refusal.
package colltest

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/framework/registry"
)

// Options says which calls to try. The zero Options tries every operation with
// every root, in place and not, with commutative operators and others.
type Options struct {
	// Params sets parameters, by their full names.
	Params map[string]string

	// Others are stacked with the component to serve its sub-calls, as basic.Factory() can.
	Others []framework.Factory

	// Ops are the operations; nil means all.
	Ops []coll.Op

	// Comms are the communicators. Nil means 1 to 17 ranks on one node, some
	// layouts over several nodes, and some intercommunicators. Where there are
	// several nodes, the leaders and one node are tried as subgroups too.
	Comms []Comm

	// Roots are taken modulo the size; nil means all.
	Roots []int

	// Bytes are the sizes of a block, rounded up to whole grains of 8 in
	// reductions. The v forms get multiples of them. Nil means four from 0 to 1 MiB.
	Bytes []int

	// Proved, if set, is told of each call that was proved, as its first rank made it.
	Proved func(call *coll.Call, algorithm string)

	_ struct{}
}

// Check proves the schedules of the component that factory makes, and returns
// the first fault that it finds in each operation. The component may decline
// calls, but not all of them.
//
// It is opened once, as rank 0 of a job on one host that gives no segments, is not
// started, and makes the modules of all ranks.
func Check(factory framework.Factory, opts Options) (err error) {
	if factory.Framework() != coll.Framework.Name {
		return errors.New("colltest: the factory does not make a coll component")
	}
	opts.fillDefaults()
	if err := opts.validate(); err != nil {
		return fmt.Errorf("colltest: %w", err)
	}
	stack, err := register(append([]framework.Factory{factory}, opts.Others...), opts.Params)
	if err != nil {
		return fmt.Errorf("colltest: %w", err)
	}
	engine := progress.New(progress.Options{})
	defer engine.Close()
	engine.Lock()
	defer engine.Unlock()
	defer func() { err = errors.Join(err, stack.Close()) }()
	if err := open(stack, engine, opts.Comms); err != nil {
		return fmt.Errorf("colltest: %w", err)
	}

	c := checker{opts: opts, subject: factory.Info().Name, refusals: map[string]bool{}}
	if !slices.ContainsFunc(stack.Usable(), func(e *registry.Entry[coll.Component]) bool { return e.Name == c.subject }) {
		return fmt.Errorf("colltest: the component is not open: %s", stack.Explain())
	}
	for _, comm := range opts.Comms {
		if err := c.checkComm(comm, stack); err != nil {
			return fmt.Errorf("%s on %v: %w", c.subject, comm, err)
		}
	}
	if err := errors.Join(c.faults[:]...); err != nil || c.proved > 0 {
		return err
	}
	return fmt.Errorf("colltest: nothing was proved, since %s gave no schedule for any call; its reasons: %q",
		c.subject, slices.Sorted(maps.Keys(c.refusals)))
}

func (o *Options) fillDefaults() {
	if o.Ops == nil {
		for op := range coll.NumOps {
			o.Ops = append(o.Ops, op)
		}
	}
	if o.Bytes == nil {
		o.Bytes = []int{0, grain, 37 * grain, 1 << 20}
	}
	if o.Comms != nil {
		return
	}
	for size := 1; size <= 17; size++ {
		o.Comms = append(o.Comms, Comm{Size: size})
	}
	for _, layout := range []string{"AABB", "ABAB", "AAAB", "ABCD", "ABBCABC", "AaAa", "AAaaBbb"} {
		o.Comms = append(o.Comms, Layout(layout))
	}
	for _, sizes := range [][2]int{{1, 1}, {1, 3}, {4, 2}, {5, 5}} {
		o.Comms = append(o.Comms, Comm{Size: sizes[0], RemoteSize: sizes[1]})
	}
}

func (o *Options) validate() error {
	negative := func(n int) bool { return n < 0 }
	if slices.ContainsFunc(o.Bytes, negative) || slices.ContainsFunc(o.Roots, negative) {
		return errors.New("the options hold a negative size or root")
	}
	if slices.ContainsFunc(o.Ops, func(op coll.Op) bool { return op >= coll.NumOps }) {
		return errors.New("the options hold an operation that does not exist")
	}
	for _, c := range o.Comms {
		if c.Size < 1 || c.RemoteSize < 0 || c.Nodes != nil && len(c.Nodes) != c.Size || c.NUMA != nil && len(c.NUMA) != c.Size {
			return fmt.Errorf("%v is no communicator: it needs a rank, and a node and NUMA domain for each rank or for none", c)
		}
	}
	return nil
}

// guard turns a panic in a component into an error.
func guard(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("it panics: %v", r)
	}
}

func isRefusal(err error) bool {
	_, ok := errors.AsType[*framework.Refusal](err)
	return ok
}
