// Package tuned is the collective component that picks among many algorithms by
// the number of ranks and the size of the message.
//
// A forced algorithm (coll_tuned_<operation>_algorithm) comes first, then the
// rules file, then the built-in choice. One that cannot serve a call, such as a
// ring with an operator that is not commutative, gives way to the next.
package tuned

import (
	"cmp"
	"fmt"

	"github.com/ompi-go/ompi-go/components/coll/internal/algo"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/params"
)

var (
	errInter       = framework.Decline("it serves no intercommunicators")
	errNoAlgorithm = framework.Decline("it has no algorithm for this operation")
)

// Factory returns the component's factory.
func Factory() framework.Factory {
	info := framework.Info{Name: "tuned", Priority: 30, Help: "Trees, rings and hypercubes, chosen by size or by a rules file"}
	return coll.Framework.Factory(info, func(scope *params.Scope) coll.Component { return declare(scope) })
}

type component struct {
	forced    [coll.NumOps]choice
	rulesFile string
	rules     rules
}

// choice is an algorithm, by its number, with its knobs. Zeros leave things open.
type choice struct {
	number int
	algo.Tuning
}

func (c *component) Open(host *framework.Host) error {
	if c.rulesFile == "" {
		return nil
	}
	loaded, warnings, err := loadRules(c.rulesFile)
	if err != nil {
		return fmt.Errorf("%s: %w", RulesParameter, err)
	}
	c.rules = loaded
	if host.Rank == 0 { // all ranks have the same rules
		for _, warning := range warnings {
			host.Log.Warn(warning)
		}
	}
	return nil
}

func (c *component) Close() error { return nil }

// UniformSettings stands in for the file's name, which may differ between nodes.
func (c *component) UniformSettings() map[string]string {
	return map[string]string{"the rules in " + RulesParameter: c.rules.digest()}
}

func (c *component) Module(comm coll.Comm) (coll.Module, error) {
	if comm.RemoteSize() > 0 {
		return nil, errInter
	}
	return module{c, comm}, nil
}

type module struct {
	*component
	comm coll.Comm
}

func (m module) Plan(call *coll.Call) (coll.Plan, error) {
	menu := catalog[call.Op]
	if menu == nil {
		return coll.Plan{}, errNoAlgorithm
	}
	forced := m.forced[call.Op]
	chosen := forced
	if !menu.serves(chosen.number, call) {
		chosen = m.rules.match(call, m.comm)
	}
	if !menu.serves(chosen.number, call) {
		chosen = choice{number: menu.number(builtinChoice(call))}
	}
	entry := menu[chosen.number-1]
	tuning := algo.Tuning{
		Segment:  cmp.Or(chosen.Segment, forced.Segment, entry.Segment),
		Fanout:   cmp.Or(chosen.Fanout, forced.Fanout, defaultFanout),
		Requests: cmp.Or(chosen.Requests, forced.Requests, entry.Requests),
	}
	return entry.algorithm.Plan(entry.name, call, tuning), nil
}
