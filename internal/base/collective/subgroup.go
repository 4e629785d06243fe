package collective

import (
	"slices"

	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/internal/core/ranks"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Node implements coll.Comm.
func (c *Comm) Node(rank int) int { return c.rt.topology.Node(c.Process(rank)) }

// NUMA implements coll.Comm.
func (c *Comm) NUMA(rank int) int {
	proc := c.Process(rank)
	if c.rt.domains == nil || !c.rt.topology.IsLocal(proc) {
		return 0
	}
	return c.rt.domains[c.rt.topology.LocalRank(proc)]
}

// spansDomains reports whether the ranks of a call lie in several NUMA domains of this node.
func (c *Comm) spansDomains(call *coll.Call) bool {
	if c.rt.domains == nil {
		return false
	}
	group, own := coll.Subgroup{Ranks: call.Ranks}, c.NUMA(c.Rank())
	differs := false
	for member := range call.Size {
		rank := group.CommRank(member)
		if !c.rt.topology.IsLocal(c.Process(rank)) {
			return false // the other nodes' ranks could not answer alike
		}
		differs = differs || c.NUMA(rank) != own
	}
	return differs
}

// Subgroup implements coll.Comm.
func (c *Comm) Subgroup(g coll.Group) coll.Subgroup {
	if g == coll.Whole {
		return coll.Subgroup{Rank: c.Rank(), Size: c.Size()}
	}
	c.findSubgroups()
	if i := int(g - coll.NodeLeaders); i < len(c.subgroups) {
		return c.subgroups[i]
	}
	return coll.Subgroup{Rank: coll.NoRank}
}

// AddSubgroup implements coll.Comm.
func (c *Comm) AddSubgroup(members []int) (coll.Group, error) {
	c.findSubgroups()
	g := coll.NodeLeaders + coll.Group(len(c.subgroups))
	if g >= coll.MaxGroups {
		return 0, mpierr.New(mpierr.Group, "a communicator has room for only %d levels of subgroups", coll.MaxGroups)
	}
	sorted := slices.Compact(slices.Sorted(slices.Values(members)))
	if n := len(sorted); n != len(members) || n > 0 && (sorted[0] < 0 || sorted[n-1] >= c.Size()) {
		return 0, mpierr.New(mpierr.Group, "a subgroup takes distinct ranks from 0 to %d, not %v", c.Size()-1, members)
	}
	c.subgroups = append(c.subgroups, c.subgroupOf(slices.Clone(members)))
	return g, nil
}

// subgroupCache is the predefined subgroups of some members. The goroutine ranks of
// a process share it, as do duplicates, and differ only in their own places.
type subgroupCache struct {
	members   ranks.List
	subgroups []coll.Subgroup
}

func (c *Comm) findSubgroups() {
	if c.subgroups != nil {
		return
	}
	d := &c.rt.lastSubgroups
	if d.subgroups == nil || !d.members.IsCopyOf(&c.spec.Members) {
		nodeLeaders, onNode := c.divide(c.Subgroup(coll.Whole), c.Node)
		numaLeaders, inDomain := c.divide(onNode, c.NUMA)
		*d = subgroupCache{c.spec.Members, []coll.Subgroup{nodeLeaders, onNode, numaLeaders, inDomain}}
	}
	c.subgroups = slices.Clone(d.subgroups)
	for i := range c.subgroups {
		s := &c.subgroups[i]
		place, found := c.Rank(), c.Rank() < s.Size
		if s.Ranks != nil {
			place, found = slices.BinarySearch(s.Ranks, c.Rank())
		}
		if s.Rank = place; !found {
			s.Rank = coll.NoRank
		}
	}
}

// divide cuts a subgroup into parts, and returns the lowest rank of each and this rank's part.
func (c *Comm) divide(all coll.Subgroup, part func(rank int) int) (leaders, own coll.Subgroup) {
	var first, near []int
	seen, mine := map[int]bool{}, part(c.Rank())
	for member := range all.Size {
		rank := all.CommRank(member)
		p := part(rank)
		if !seen[p] {
			seen[p] = true
			first = append(first, rank)
		}
		if p == mine {
			near = append(near, rank)
		}
	}
	return c.subgroupOf(first), c.subgroupOf(near)
}

func (c *Comm) subgroupOf(members []int) coll.Subgroup {
	s := coll.Subgroup{Rank: slices.Index(members, c.Rank()), Size: len(members)} // Index gives NoRank
	for member, rank := range members {
		if member != rank {
			s.Ranks = members
			break
		}
	}
	return s
}
