package tuned

import (
	"fmt"

	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/params"
)

const (
	defaultFanout = 4
	maxFanout     = 1 << 10
)

// declare makes the component from its parameters.
func declare(scope *params.Scope) *component {
	c := &component{}
	c.rulesFile = scope.String("dynamic_rules_filename", "",
		"File of rules that choose algorithms by communicator and message size, in Open MPI's classic or JSON format", params.Level(5))
	steered := c.rulesFile != ""
	for op := range coll.NumOps {
		if catalog[op] != nil {
			c.forced[op] = declareOp(scope, op)
			steered = steered || c.forced[op].number != 0
		}
	}
	const gate = "use_dynamic_rules"
	enabled := scope.Bool(gate, false,
		"Accepted for Open MPI's sake, and without effect: forced algorithms and the rules file always apply", params.Level(6))
	if steered && !enabled && scope.IsSet(gate) {
		scope.Warn(gate, "this does not turn off forced algorithms or the rules file; unset those instead")
	}
	return c
}

func declareOp(scope *params.Scope, op coll.Op) choice {
	menu, name := catalog[op], op.String()+"_algorithm"
	choices := []params.Choice{{Value: 0, Name: ignore}}
	for i, e := range menu {
		choices = append(choices, params.Choice{Value: i + 1, Name: e.name})
		if e.synonym != "" {
			choices = append(choices, params.Choice{Value: i + 1, Name: e.synonym})
		}
	}
	forced := choice{number: scope.Enum(name, 0, choices,
		fmt.Sprintf("Algorithm for every %v that it can serve; ignore leaves the choice to the rules file and the library", op),
		params.Level(5), params.Uniform())}
	if menu.lacks(forced.number) {
		scope.Warn(name, menu.lackWarning(op, forced.number))
	}

	if op == coll.Bcast || op == coll.Reduce || op == coll.Allreduce {
		forced.Segment = scope.Size(name+"_segmentsize", 0,
			fmt.Sprintf("Bytes in each message of a segmented %v; 0 leaves it to the algorithm", op), params.Level(5), params.Uniform())
	}
	if op == coll.Bcast || op == coll.Reduce {
		declareFanout := func(suffix, help string, opts ...params.Option) int {
			return scope.Int(name+suffix, defaultFanout, help, append(opts, params.Range(0, maxFanout), params.Level(5), params.Uniform())...)
		}
		forced.Fanout = declareFanout("_tree_fanout", fmt.Sprintf("Radix of the knomial %v", op), params.Synonyms(name+"_knomial_radix"))
		if chains := declareFanout("_chain_fanout", fmt.Sprintf("Number of chains when the chain %v is forced", op)); forced.number == menu.number("chain") {
			forced.Fanout = chains
		}
	}
	if op == coll.Alltoall || op == coll.Scatter {
		forced.Requests = scope.Size(name+"_max_requests", 0,
			fmt.Sprintf("Peers that a linear %v serves at once; 0 leaves it to the algorithm", op), params.Level(5), params.Uniform())
	}
	return forced
}
