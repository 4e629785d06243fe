package tuned

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"

	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/params/textfile"
)

// maxRulesFile stops a mistaken path, such as a device's, from filling the memory.
const maxRulesFile = 16 << 20

// rules is a rules file of either format. The first section that fits the
// communicator applies, and in it the first rule that fits the message.
type rules [coll.NumOps][]section

type section struct {
	ranks        interval
	distribution distribution
	rules        []rule
}

type rule struct {
	bytes interval
	choice
}

// interval includes both its ends.
type interval struct{ low, high int }

var anySize = interval{0, math.MaxInt}

func (i interval) holds(n int) bool { return i.low <= n && n <= i.high }

// distribution is how a communicator's ranks lie on the nodes.
type distribution string

const (
	anyDistribution distribution = "any"
	singleNode      distribution = "single-node"
	onePerNode      distribution = "one-per-node"
)

func (d distribution) fits(call *coll.Call, comm coll.Comm) bool {
	if d == anyDistribution {
		return true
	}
	nodes := map[int]bool{}
	for member := range call.Size {
		nodes[comm.Node(coll.Subgroup{Ranks: call.Ranks}.CommRank(member))] = true
	}
	return d == singleNode && len(nodes) == 1 || d == onePerNode && len(nodes) == call.Size
}

// match returns the rules' choice for a call, which is zero if they have none.
func (r *rules) match(call *coll.Call, comm coll.Comm) choice {
	for _, s := range r[call.Op] {
		if !s.ranks.holds(call.Size) || !s.distribution.fits(call, comm) {
			continue
		}
		size := messageSize(call)
		if i := slices.IndexFunc(s.rules, func(r rule) bool { return r.bytes.holds(size) }); i >= 0 {
			return s.rules[i].choice
		}
		break
	}
	return choice{}
}

// digest is equal for equal rules, whatever their files' comments and spacing.
func (r *rules) digest() string {
	if !slices.ContainsFunc(r[:], func(sections []section) bool { return len(sections) > 0 }) {
		return "none"
	}
	sum := sha256.Sum256(fmt.Append(nil, *r))
	return fmt.Sprintf("digest %x", sum[:8])
}

func loadRules(path string) (rules, []string, error) {
	text, err := textfile.Read(path, maxRulesFile)
	if err != nil {
		return rules{}, nil, err
	}
	if len(text) > maxRulesFile {
		return rules{}, nil, fmt.Errorf("%s is larger than %d MiB, so it is no rules file", path, maxRulesFile>>20)
	}
	return parseRules(path, text)
}

// parseRules returns the rules in text, and warnings about them.
func parseRules(name string, text []byte) (rules, []string, error) {
	text, err := textfile.Decode(name, text)
	if err != nil {
		return rules{}, nil, err
	}
	r := &reading{name: name, line: 1, warned: map[string]bool{}}
	parse := parseClassic
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		parse = parseJSON
	}
	if err := parse(r, text); err != nil {
		return rules{}, nil, fmt.Errorf("%s:%d: %w", name, r.line, err)
	}
	return r.rules, r.warnings, nil
}

// reading is what the parsers of both formats share.
type reading struct {
	name     string
	line     int // of the last thing read
	rules    rules
	warnings []string
	warned   map[string]bool
}

// checkAlgorithm refuses a number that Open MPI does not have, and warns once
// of one that only this library lacks.
func (r *reading) checkAlgorithm(op coll.Op, number int) error {
	menu := catalog[op]
	if number > len(menu) {
		return fmt.Errorf("%v has no algorithm %d; it has %v", op, number, menu)
	}
	if menu.lacks(number) {
		r.warn(menu.lackWarning(op, number))
	}
	return nil
}

// warn keeps a warning, with the first line that it holds for.
func (r *reading) warn(warning string) {
	if !r.warned[warning] {
		r.warned[warning] = true
		r.warnings = append(r.warnings, fmt.Sprintf("%s:%d: %s", r.name, r.line, warning))
	}
}
