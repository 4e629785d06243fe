package collective

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/mpierr"
)

// comparison holds the arguments of all ranks: those of the coordinator's group, and then
// those of the other group of an intercommunicator.
type comparison struct {
	all  []checkedArgs
	near int
}

// disagreement returns the first that there is among all ranks' arguments, or "".
func disagreement(all []checkedArgs, near int) (mpierr.Class, string) {
	c := comparison{all, near}
	if i := slices.IndexFunc(all, func(a checkedArgs) bool { return a.Op != all[0].Op || a.Blocking != all[0].Blocking }); i >= 0 {
		return mpierr.NotSame, c.describe("the operation differs", 0, i)
	}
	if i := slices.IndexFunc(all, func(a checkedArgs) bool { return a.faulty }); i >= 0 {
		return mpierr.Other, "the collective failed on " + c.name(i)
	}
	for _, find := range []func() string{c.roots, c.operators, c.sizes, c.elements, c.types, c.inPlace} {
		if text := find(); text != "" {
			return mpierr.NotSame, text
		}
	}
	return mpierr.NotSame, ""
}

func (c comparison) inter() bool { return len(c.all) > c.near }

// rank returns the rank, in its own group, that has the index i in all.
func (c comparison) rank(i int) int {
	if i >= c.near {
		return i - c.near
	}
	return i
}

// arePeers reports whether the ranks of two indexes are each other's peers.
func (c comparison) arePeers(i, j int) bool { return !c.inter() || (i < c.near) != (j < c.near) }

func (c comparison) name(i int) string {
	switch {
	case !c.inter():
		return fmt.Sprintf("rank %d", i)
	case i < c.near:
		return fmt.Sprintf("rank %d of the first group", i)
	}
	return fmt.Sprintf("rank %d of the second group", i-c.near)
}

func (c comparison) describe(what string, i, j int) string {
	i, j = min(i, j), max(i, j)
	text := fmt.Sprintf("%s: %s called %v, but %s called %v", what, c.name(i), &c.all[i], c.name(j), &c.all[j])
	if first, second := c.all[i].place, c.all[j].place; first != "" && second != "" {
		text += "; the first call is" + strings.TrimPrefix(first, ",") + ", and the second" + strings.TrimPrefix(second, ",")
	}
	return text
}

// firstToDiffer describes the first rank that differs from the first of all. Those that gave ProcNull as the root do not count.
func (c comparison) firstToDiffer(what string, same func(a, b *checkedArgs) bool) string {
	first := -1
	for i := range c.all {
		switch {
		case c.all[i].Root == coll.NoRank:
		case first < 0:
			first = i
		case !same(&c.all[first], &c.all[i]):
			return c.describe(what, first, i)
		}
	}
	return ""
}

// root returns the index of the root, or -1.
func (c comparison) root() int {
	if c.inter() {
		return slices.IndexFunc(c.all, func(a checkedArgs) bool { return a.Root == coll.RootHere })
	}
	return int(c.all[0].Root)
}

func (c comparison) roots() string {
	if !c.inter() || !c.all[0].Op.Rooted() {
		return c.firstToDiffer("the root differs", func(a, b *checkedArgs) bool { return a.Root == b.Root })
	}
	root := c.root()
	if root < 0 {
		return c.describe("no rank gave Root", 0, c.near)
	}
	for i, a := range c.all {
		if c.arePeers(i, root) && int(a.Root) != c.rank(root) || !c.arePeers(i, root) && i != root && a.Root != coll.NoRank {
			return c.describe("the root differs", root, i)
		}
	}
	return ""
}

func (c comparison) operators() string {
	return c.firstToDiffer("the operator differs", func(a, b *checkedArgs) bool { return a.operator == b.operator && a.Commutative == b.Commutative })
}

func (c comparison) elements() string {
	return c.firstToDiffer("the datatype differs", func(a, b *checkedArgs) bool {
		return a.Bytes+sum(a.recvCounts) == 0 || a.Grain == b.Grain && a.element == b.element
	})
}

// inPlace checks InPlace where the standard wants it from all ranks or from none.
func (c comparison) inPlace() string {
	if op := c.all[0].Op; op.Rooted() || op == coll.Scan || op == coll.Exscan {
		return ""
	}
	return c.firstToDiffer("InPlace differs", func(a, b *checkedArgs) bool { return a.InPlace == b.InPlace })
}

func (c comparison) sizes() string {
	switch op := c.all[0].Op; {
	case op.Neighborhood():
		return ""
	case op == coll.Gatherv:
		return c.blocks(func(_, to int) bool { return to == c.root() })
	case op == coll.Scatterv:
		return c.blocks(func(from, _ int) bool { return from == c.root() })
	case op == coll.Alltoallv, op == coll.Alltoallw, c.inter() && (op == coll.Allgather || op == coll.Allgatherv || op == coll.Alltoall):
		return c.blocks(func(_, _ int) bool { return true })
	case op == coll.Allgatherv, op == coll.ReduceScatter && !c.inter():
		return c.firstToDiffer("the size differs", func(a, b *checkedArgs) bool { return slices.Equal(a.recvCounts, b.recvCounts) })
	case op == coll.ReduceScatter:
		return c.firstToDiffer("the size differs", func(a, b *checkedArgs) bool { return sum(a.recvCounts) == sum(b.recvCounts) })
	case op == coll.ReduceScatterBlock && c.inter():
		return c.totals()
	}
	return c.firstToDiffer("the size differs", func(a, b *checkedArgs) bool { return a.Bytes == b.Bytes })
}

// totals is for two groups that cut equal vectors into different numbers of blocks.
func (c comparison) totals() string {
	for i, a := range c.all {
		blocks := c.near
		if i >= c.near {
			blocks = len(c.all) - c.near
		}
		if a.Bytes*blocks != c.all[0].Bytes*c.near {
			return c.describe("the size differs", 0, i)
		}
	}
	return ""
}

// blocks compares what is sent with what is expected, for each pair between which a block flows.
func (c comparison) blocks(flows func(from, to int) bool) string {
	for from := range c.all {
		for to := range c.all {
			if !c.arePeers(from, to) || !flows(from, to) {
				continue
			}
			if sent, expected := c.all[from].sends(c.rank(to)), c.all[to].expects(c.rank(from)); sent != expected {
				what := fmt.Sprintf("%s sends %d bytes where %s expects %d", c.name(from), sent, c.name(to), expected)
				return c.describe(what, from, to)
			}
		}
	}
	return ""
}

func (args *checkedArgs) sends(to int) int {
	switch {
	case args.InPlace && (args.Op == coll.Alltoallv || args.Op == coll.Alltoallw):
		return args.expects(to)
	case to < len(args.sendCounts):
		return args.sendCounts[to]
	}
	return args.Bytes
}

func (args *checkedArgs) expects(from int) int {
	switch {
	case from < len(args.recvCounts):
		return args.recvCounts[from]
	case args.Op == coll.Scatterv:
		return args.Bytes
	}
	return args.RemoteBytes
}

func sum(counts []int) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}
