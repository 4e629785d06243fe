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
	h := comparison{all, near}
	if i := slices.IndexFunc(all, func(t checkedArgs) bool { return t.Op != all[0].Op || t.Blocking != all[0].Blocking }); i >= 0 {
		return mpierr.NotSame, h.blame("the operation differs", 0, i)
	}
	if i := slices.IndexFunc(all, func(t checkedArgs) bool { return t.faulty }); i >= 0 {
		return mpierr.Other, "the collective failed on " + h.name(i)
	}
	for _, find := range []func() string{h.roots, h.operators, h.sizes, h.elements, h.types, h.places} {
		if text := find(); text != "" {
			return mpierr.NotSame, text
		}
	}
	return mpierr.NotSame, ""
}

func (h comparison) inter() bool { return len(h.all) > h.near }

// rank returns a party's rank in its own group.
func (h comparison) rank(i int) int {
	if i >= h.near {
		return i - h.near
	}
	return i
}

// meet reports whether two parties are each other's peers.
func (h comparison) meet(i, j int) bool { return !h.inter() || (i < h.near) != (j < h.near) }

func (h comparison) name(i int) string {
	switch {
	case !h.inter():
		return fmt.Sprintf("rank %d", i)
	case i < h.near:
		return fmt.Sprintf("rank %d of the first group", i)
	}
	return fmt.Sprintf("rank %d of the second group", i-h.near)
}

func (h comparison) blame(what string, i, j int) string {
	i, j = min(i, j), max(i, j)
	text := fmt.Sprintf("%s: %s called %v, but %s called %v", what, h.name(i), &h.all[i], h.name(j), &h.all[j])
	if first, second := h.all[i].place, h.all[j].place; first != "" && second != "" {
		text += "; the first call is" + strings.TrimPrefix(first, ",") + ", and the second" + strings.TrimPrefix(second, ",")
	}
	return text
}

// alike blames the first party that differs from the first of all. Bystanders do not count.
func (h comparison) alike(what string, same func(a, b *checkedArgs) bool) string {
	first := -1
	for i := range h.all {
		switch {
		case h.all[i].Root == coll.NoRank:
		case first < 0:
			first = i
		case !same(&h.all[first], &h.all[i]):
			return h.blame(what, first, i)
		}
	}
	return ""
}

// root returns the party that is the root, or -1.
func (h comparison) root() int {
	if h.inter() {
		return slices.IndexFunc(h.all, func(t checkedArgs) bool { return t.Root == coll.RootHere })
	}
	return int(h.all[0].Root)
}

func (h comparison) roots() string {
	if !h.inter() || !h.all[0].Op.Rooted() {
		return h.alike("the root differs", func(a, b *checkedArgs) bool { return a.Root == b.Root })
	}
	root := h.root()
	if root < 0 {
		return h.blame("no rank gave Root", 0, h.near)
	}
	for i, t := range h.all {
		if h.meet(i, root) && int(t.Root) != h.rank(root) || !h.meet(i, root) && i != root && t.Root != coll.NoRank {
			return h.blame("the root differs", root, i)
		}
	}
	return ""
}

func (h comparison) operators() string {
	return h.alike("the operator differs", func(a, b *checkedArgs) bool { return a.operator == b.operator && a.Commutative == b.Commutative })
}

func (h comparison) elements() string {
	return h.alike("the datatype differs", func(a, b *checkedArgs) bool {
		return a.Bytes+sum(a.recvCounts) == 0 || a.Grain == b.Grain && a.element == b.element
	})
}

// places checks InPlace where the standard wants it from all ranks or from none.
func (h comparison) places() string {
	if op := h.all[0].Op; op.Rooted() || op == coll.Scan || op == coll.Exscan {
		return ""
	}
	return h.alike("InPlace differs", func(a, b *checkedArgs) bool { return a.InPlace == b.InPlace })
}

func (h comparison) sizes() string {
	switch op := h.all[0].Op; {
	case op.Neighborhood():
		return ""
	case op == coll.Gatherv:
		return h.blocks(func(_, to int) bool { return to == h.root() })
	case op == coll.Scatterv:
		return h.blocks(func(from, _ int) bool { return from == h.root() })
	case op == coll.Alltoallv, op == coll.Alltoallw, h.inter() && (op == coll.Allgather || op == coll.Allgatherv || op == coll.Alltoall):
		return h.blocks(func(_, _ int) bool { return true })
	case op == coll.Allgatherv, op == coll.ReduceScatter && !h.inter():
		return h.alike("the size differs", func(a, b *checkedArgs) bool { return slices.Equal(a.recvCounts, b.recvCounts) })
	case op == coll.ReduceScatter:
		return h.alike("the size differs", func(a, b *checkedArgs) bool { return sum(a.recvCounts) == sum(b.recvCounts) })
	case op == coll.ReduceScatterBlock && h.inter():
		return h.totals()
	}
	return h.alike("the size differs", func(a, b *checkedArgs) bool { return a.Bytes == b.Bytes })
}

// totals is for two groups that cut equal vectors into different numbers of blocks.
func (h comparison) totals() string {
	for i, t := range h.all {
		blocks := h.near
		if i >= h.near {
			blocks = len(h.all) - h.near
		}
		if t.Bytes*blocks != h.all[0].Bytes*h.near {
			return h.blame("the size differs", 0, i)
		}
	}
	return ""
}

// blocks compares what is sent with what is expected, for each pair between which a block flows.
func (h comparison) blocks(flows func(from, to int) bool) string {
	for from := range h.all {
		for to := range h.all {
			if !h.meet(from, to) || !flows(from, to) {
				continue
			}
			if sent, expected := h.all[from].sends(h.rank(to)), h.all[to].expects(h.rank(from)); sent != expected {
				what := fmt.Sprintf("%s sends %d bytes where %s expects %d", h.name(from), sent, h.name(to), expected)
				return h.blame(what, from, to)
			}
		}
	}
	return ""
}

func (t *checkedArgs) sends(to int) int {
	switch {
	case t.InPlace && (t.Op == coll.Alltoallv || t.Op == coll.Alltoallw):
		return t.expects(to)
	case to < len(t.sendCounts):
		return t.sendCounts[to]
	}
	return t.Bytes
}

func (t *checkedArgs) expects(from int) int {
	switch {
	case from < len(t.recvCounts):
		return t.recvCounts[from]
	case t.Op == coll.Scatterv:
		return t.Bytes
	}
	return t.RemoteBytes
}

func sum(counts []int) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}
