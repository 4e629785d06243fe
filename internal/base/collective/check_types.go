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

func (args *checkedArgs) takeTypes(a *Args, size int) {
	args.sendTypes, args.recvTypes = a.Declared.send, a.Declared.recv
	if !a.Op.Neighborhood() || args.sendTypes == nil {
		return
	}
	if a.Op == coll.NeighborAlltoallw {
		args.sendTypes, args.recvTypes = args.sendTypes.byRank(a.Neighbors.Destinations, size), args.recvTypes.byRank(a.Neighbors.Sources, size)
	}
	args.edges = make([]int, size)
	for i, rank := range a.Neighbors.Destinations {
		bytes := a.Bytes
		if i < len(a.SendCounts) {
			bytes = a.SendCounts[i]
		}
		if rank >= 0 {
			args.edges[rank] = max(args.edges[rank], bytes)
		}
	}
}

// types compares the signature of each block with the one that it is received as. The sizes agree by now.
func (c comparison) types() string {
	if c.oneType() {
		return ""
	}
	for from := range c.all {
		for to := range c.all {
			bytes := c.flow(from, to)
			if bytes == 0 {
				continue
			}
			if m, differ := checks.Compare(c.all[from].sendTypes.of(c.rank(to)), c.all[to].recvTypes.of(c.rank(from)), bytes); differ {
				what := fmt.Sprintf("the datatype differs, for %s sends %v%s where %s expects %v", c.name(from), m.Sent, m.Where(), c.name(to), m.Wanted)
				return c.describe(what, from, to)
			}
		}
	}
	return ""
}

// oneType spares most calls the look at every pair.
func (c comparison) oneType() bool {
	bytes := checks.SignatureOf(datatype.Byte, wholeSignature)
	var first checks.Signature
	differs := func(s checks.Signature) bool {
		if first == "" && s != bytes {
			first = s
		}
		return s != first && s != bytes && s != ""
	}
	return !slices.ContainsFunc(c.all, func(args checkedArgs) bool {
		return slices.ContainsFunc(args.sendTypes, differs) || slices.ContainsFunc(args.recvTypes, differs)
	})
}

// flow returns how many bytes of one rank's another gets, or has reduced with its own.
func (c comparison) flow(from, to int) int {
	sender := &c.all[from]
	switch op := sender.Op; {
	case !c.arePeers(from, to):
	case op.Neighborhood():
		if to < len(sender.edges) {
			return sender.edges[to]
		}
	case op == coll.Bcast, op == coll.Scatter, op == coll.Scatterv:
		if from == c.root() {
			return c.all[to].Bytes
		}
	case op.Rooted() && to != c.root():
	case op == coll.ReduceScatter:
		return sum(sender.recvCounts)
	default:
		return sender.sends(c.rank(to))
	}
	return 0
}
