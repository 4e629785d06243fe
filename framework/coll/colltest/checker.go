package colltest

import (
	"errors"
	"fmt"

	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/registry"
)

// checker is the state of one Check.
type checker struct {
	opts     Options
	subject  string // the component under test
	faults   [coll.NumOps]error
	proved   int
	refusals map[string]bool
	turn     int // which variation is tried first
}

func (c *checker) checkComm(comm Comm, stack *registry.Stack[coll.Component]) error {
	w := newWorld(comm)
	defer w.free()
	if err := w.makeModules(stack); err != nil {
		return err
	}
	for _, team := range w.teams() {
		for _, op := range c.opts.Ops {
			if c.faults[op] == nil {
				c.faults[op] = c.checkOp(team, op)
			}
		}
	}
	return nil
}

func (c *checker) checkOp(team team, op coll.Op) error {
	for _, s := range scenarios(team, op, c.opts.Roots) {
		patterns := map[choices]pattern{}
		for _, s.bytes = range c.opts.Bytes {
			if err := c.checkCall(&s, patterns); err != nil {
				return fmt.Errorf("%s: %v: %w", c.subject, &s, err)
			}
		}
	}
	return nil
}

// checkCall proves s in one variation that the component serves. They take
// turns, since trying all of them would triple the time for little gain.
func (c *checker) checkCall(s *scenario, patterns map[choices]pattern) error {
	c.turn++
	for i := range numVariations {
		s.variation = (variation(c.turn) + variation(c.turn)/numVariations + i) % numVariations
		sim := newSimulation(s, c.subject)
		err := sim.run()
		if refusal, ok := errors.AsType[unanimous](err); ok {
			c.refusals[refusal.Error()] = true
			continue
		}
		if err == nil {
			err = sim.comparePattern(patterns)
		}
		if err != nil {
			return fmt.Errorf("algorithm %q: %w", sim.algorithm, err)
		}
		c.proved++
		if c.opts.Proved != nil {
			c.opts.Proved(&sim.ranks[0].call, sim.algorithm)
		}
		return nil
	}
	return nil
}
