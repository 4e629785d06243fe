package collective

import (
	"fmt"
	"slices"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/internal/callsite"
	checks "github.com/ompi-go/ompi-go/internal/check"
)

// Declared is what only the check wants to know of a call.
type Declared struct {
	Site       *callsite.Site
	send, recv signatures // by block
}

// signatures has one for all blocks, or one for each.
type signatures []checks.Signature

// The coordinator has room for each rank's signatures, so they are short.
const (
	wholeSignature = 64
	blockSignature = 16
)

func hasBlockTypes(op coll.Op) bool { return op == coll.Alltoallw || op == coll.NeighborAlltoallw }

// SetTypes takes the one type of each buffer, or in a w form that of each block.
func (d *Declared) SetTypes(op coll.Op, send, recv []*datatype.Type) {
	length := wholeSignature
	if hasBlockTypes(op) {
		length = blockSignature
	}
	list := func(types []*datatype.Type) (all signatures) {
		for _, t := range types {
			all = append(all, checks.SignatureOf(t, length))
		}
		return all
	}
	d.send, d.recv = list(send), list(recv)
}

func (s signatures) of(rank int) checks.Signature {
	switch {
	case len(s) == 1:
		return s[0]
	case rank < len(s):
		return s[rank]
	}
	return ""
}

// byRank rearranges those of a neighbourhood. Which of several edges to one rank pairs with which is not worked out.
func (s signatures) byRank(neighbors []int, size int) signatures {
	ranks, edges := make(signatures, size), make([]int, size)
	for i, rank := range neighbors {
		if rank < 0 {
			continue
		}
		if edges[rank]++; edges[rank] == 1 {
			ranks[rank] = s.of(i)
		} else {
			ranks[rank] = ""
		}
	}
	return ranks
}

func (t *checkedArgs) takeTypes(a *Args, size int) {
	t.sendTypes, t.recvTypes = a.Declared.send, a.Declared.recv
	if !a.Op.Neighborhood() || t.sendTypes == nil {
		return
	}
	if a.Op == coll.NeighborAlltoallw {
		t.sendTypes, t.recvTypes = t.sendTypes.byRank(a.Neighbors.Destinations, size), t.recvTypes.byRank(a.Neighbors.Sources, size)
	}
	t.edges = make([]int, size)
	for i, rank := range a.Neighbors.Destinations {
		bytes := a.Bytes
		if i < len(a.SendCounts) {
			bytes = a.SendCounts[i]
		}
		if rank >= 0 {
			t.edges[rank] = max(t.edges[rank], bytes)
		}
	}
}

// types compares the signature of each block with the one that it is received as. The sizes agree by now.
func (h comparison) types() string {
	if h.oneType() {
		return ""
	}
	for from := range h.all {
		for to := range h.all {
			bytes := h.flow(from, to)
			if bytes == 0 {
				continue
			}
			if m, differ := checks.Compare(h.all[from].sendTypes.of(h.rank(to)), h.all[to].recvTypes.of(h.rank(from)), bytes); differ {
				what := fmt.Sprintf("the datatype differs, for %s sends %v%s where %s expects %v", h.name(from), m.Sent, m.Where(), h.name(to), m.Wanted)
				return h.blame(what, from, to)
			}
		}
	}
	return ""
}

// oneType spares most calls the look at every pair.
func (h comparison) oneType() bool {
	bytes := checks.SignatureOf(datatype.Byte, wholeSignature)
	var first checks.Signature
	differs := func(s checks.Signature) bool {
		if first == "" && s != bytes {
			first = s
		}
		return s != first && s != bytes && s != ""
	}
	return !slices.ContainsFunc(h.all, func(t checkedArgs) bool {
		return slices.ContainsFunc(t.sendTypes, differs) || slices.ContainsFunc(t.recvTypes, differs)
	})
}

// flow returns how many bytes of one party's another gets, or has reduced with its own.
func (h comparison) flow(from, to int) int {
	sender := &h.all[from]
	switch op := sender.Op; {
	case !h.meet(from, to):
	case op.Neighborhood():
		if to < len(sender.edges) {
			return sender.edges[to]
		}
	case op == coll.Bcast, op == coll.Scatter, op == coll.Scatterv:
		if from == h.root() {
			return h.all[to].Bytes
		}
	case op.Rooted() && to != h.root():
	case op == coll.ReduceScatter:
		return sum(sender.recvCounts)
	default:
		return sender.sends(h.rank(to))
	}
	return 0
}
