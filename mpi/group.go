package mpi

import (
	"slices"

	"github.com/ompi-go/ompi-go/internal/core/ranks"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Group is an ordered set of ranks. It is an immutable value that involves no
// communication and needs no freeing. The zero Group is empty.
type Group struct {
	members ranks.List
	self    ranks.Member // who asked for it; meaningless if it is empty
}

// Group returns the ranks of c: on an intercommunicator, the local ones.
func (c *Comm) Group() Group {
	if c == nil {
		return Group{}
	}
	return Group{c.members, c.identity()}
}

// RemoteGroup returns the remote ranks of an intercommunicator, and the empty
// Group for any other c.
func (c *Comm) RemoteGroup() Group {
	if !c.IsInter() {
		return Group{}
	}
	return Group{c.peers, c.identity()}
}

func (c *Comm) identity() ranks.Member { return c.members.Member(c.rank) }

// Size returns the number of ranks in g.
func (g Group) Size() int { return g.members.Len() }

// Rank returns the caller's rank in g, or Undefined if it is no member.
func (g Group) Rank() int {
	for rank := range g.Size() {
		if g.members.Member(rank) == g.self {
			return rank
		}
	}
	return Undefined
}

// TranslateRanks returns the rank in other of each of the given ranks of g, or
// Undefined for one that is no member there. ProcNull stays ProcNull.
func (g Group) TranslateRanks(ranks []int, other Group) ([]int, error) {
	index := other.members.Index()
	translated := make([]int, len(ranks))
	for i, rank := range ranks {
		if rank == ProcNull {
			translated[i] = ProcNull
			continue
		}
		if err := checkRank(rank, g.Size()); err != nil {
			return nil, mpierr.In("TranslateRanks", err)
		}
		there, found := index[g.members.Member(rank)]
		if !found {
			there = Undefined
		}
		translated[i] = there
	}
	return translated, nil
}

func checkRank(rank, size int) error {
	if rank < 0 || rank >= size {
		return mpierr.New(ErrRank, "there is no rank %d among %d", rank, size)
	}
	return nil
}

// Comparison says how alike two groups or communicators are. A later constant
// means less alike.
type Comparison int

// The results of a comparison.
const (
	Ident     Comparison = iota // the same communicator, or groups with the same ranks in the same order
	Congruent                   // different communicators with the same ranks in the same order
	Similar                     // the same ranks in another order
	Unequal
)

// String returns the name of the result.
func (c Comparison) String() string {
	switch c {
	case Ident:
		return "identical"
	case Congruent:
		return "congruent"
	case Similar:
		return "similar"
	default:
		return "unequal"
	}
}

// Compare returns Ident, Similar or Unequal.
func (g Group) Compare(other Group) Comparison {
	switch {
	case g.Size() != other.Size():
		return Unequal
	case slices.Equal(g.members.Members(), other.members.Members()):
		return Ident
	case g.Difference(other).Size() == 0:
		return Similar
	}
	return Unequal
}

// Compare says how alike c and other are. Intercommunicators are compared by
// both of their groups.
func (c *Comm) Compare(other *Comm) Comparison {
	switch {
	case c == other:
		return Ident
	case c == nil || other == nil:
		return Unequal
	}
	return max(Congruent, c.Group().Compare(other.Group()), c.RemoteGroup().Compare(other.RemoteGroup()))
}

// Union returns the ranks of g, and then those of other that are not in g.
func (g Group) Union(other Group) Group {
	if g.Size() == 0 {
		return other
	}
	added := other.Difference(g)
	return Group{ranks.OfMembers(append(g.members.Members(), added.members.Members()...)), g.self}
}

// Intersection returns the ranks of g that are in other, in g's order.
func (g Group) Intersection(other Group) Group { return g.filter(other, true) }

// Difference returns the ranks of g that are not in other, in g's order.
func (g Group) Difference(other Group) Group { return g.filter(other, false) }

func (g Group) filter(other Group, keepShared bool) Group {
	index := other.members.Index()
	kept := slices.DeleteFunc(g.members.Members(), func(m ranks.Member) bool {
		_, shared := index[m]
		return shared != keepShared
	})
	return Group{ranks.OfMembers(kept), g.self}
}

// Incl returns the given ranks of g, in the given order. None may be repeated.
func (g Group) Incl(ranks ...int) (Group, error) {
	picked, err := g.pick(ranks)
	return picked, mpierr.In("Incl", err)
}

// Excl returns g without the given ranks. None may be repeated.
func (g Group) Excl(ranks ...int) (Group, error) {
	picked, err := g.pick(ranks)
	if err != nil {
		return Group{}, mpierr.In("Excl", err)
	}
	return g.Difference(picked), nil
}

// RangeIncl is Incl of the ranks in ranges of the form {first, last, stride}:
// first, first+stride and so on, as far as last. A stride may be negative.
func (g Group) RangeIncl(ranges ...[3]int) (Group, error) {
	picked, err := g.pickRanges(ranges)
	return picked, mpierr.In("RangeIncl", err)
}

// RangeExcl is Excl of the ranks in ranges, which are as for RangeIncl.
func (g Group) RangeExcl(ranges ...[3]int) (Group, error) {
	picked, err := g.pickRanges(ranges)
	if err != nil {
		return Group{}, mpierr.In("RangeExcl", err)
	}
	return g.Difference(picked), nil
}

func (g Group) pick(ranks []int) (Group, error) {
	seen := make([]bool, g.Size())
	for _, rank := range ranks {
		if err := checkRank(rank, g.Size()); err != nil {
			return Group{}, err
		}
		if seen[rank] {
			return Group{}, mpierr.New(ErrRank, "rank %d is named twice", rank)
		}
		seen[rank] = true
	}
	return Group{g.members.Pick(ranks), g.self}, nil
}

func (g Group) pickRanges(ranges [][3]int) (Group, error) {
	var ranks []int
	for _, r := range ranges {
		first, last, stride := r[0], r[1], r[2]
		if stride == 0 || first < last && stride < 0 || first > last && stride > 0 {
			return Group{}, mpierr.New(ErrArg, "a stride of %d does not lead from %d to %d", stride, first, last)
		}
		// More ranks than g has must hold a wrong one, for pick to name.
		for rank := first; min(first, last) <= rank && rank <= max(first, last) && len(ranks) <= g.Size(); rank += stride {
			ranks = append(ranks, rank)
		}
	}
	return g.pick(ranks)
}
