package han

import (
	"sort"

	"github.com/ompi-go/ompi-go/framework/coll"
)

// hierarchy is the ranks of one call, split into parts that each have a leader.
// The parts are numbered as their leaders are.
type hierarchy struct {
	b    coll.Builder
	name string
	call *coll.Call

	upper, lower  coll.Group
	leaders, part coll.Subgroup
	domain        func(commRank int) int // equal within a part
}

func (h *hierarchy) leads() bool { return h.part.Rank == 0 }

// members returns the subgroup that the call is on.
func (h *hierarchy) members() coll.Subgroup {
	return coll.Subgroup{Rank: h.call.Rank, Size: h.call.Size, Ranks: h.call.Ranks}
}

func (h *hierarchy) domainOf(member int) int { return h.domain(h.members().CommRank(member)) }

// partOf returns the number of a member's part.
func (h *hierarchy) partOf(member int) int {
	part, domain := 0, h.domainOf(member)
	for h.domain(h.leaders.CommRank(part)) != domain {
		part++
	}
	return part
}

// consecutive reports whether each part is an unbroken run of ranks.
func (h *hierarchy) consecutive() bool {
	runs, current := 1, h.domainOf(0)
	for member := 1; member < h.call.Size && runs <= h.leaders.Size; member++ {
		if domain := h.domainOf(member); domain != current {
			runs, current = runs+1, domain
		}
	}
	return runs == h.leaders.Size
}

// translate returns the place in one subgroup of a member of another.
func translate(member int, from, to coll.Subgroup) int {
	rank := from.CommRank(member)
	return sort.Search(to.Size, func(i int) bool { return to.CommRank(i) >= rank })
}

// spread broadcasts data on a level.
func (h *hierarchy) spread(level coll.Group, root int, data coll.Range) {
	if level == h.upper || h.part.Size > 1 {
		h.b.Sub(coll.SubCall{Op: coll.Bcast, Group: level, Root: root, Bytes: data.Len, Recv: data})
	}
}

// inputAt gives sub its input, and makes it a call in place if that is where the input is.
func inputAt(sub coll.SubCall, input coll.Range, inPlace bool) coll.SubCall {
	if sub.InPlace = inPlace; !inPlace {
		sub.Send = input
	}
	return sub
}
