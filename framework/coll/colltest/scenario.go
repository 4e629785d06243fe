package colltest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/framework/coll"
)

// grain is that of every reduction.
const grain = 8

type variation int

const (
	nonblocking variation = iota
	blocking
	threads
	numVariations
)

// scenario is one collective call. Its ranks are numbered as the team's members
// are, so on an intercommunicator the remote ones follow the local ones.
type scenario struct {
	team
	op                              coll.Op
	root, bytes                     int
	inPlace, commutative, cartesian bool
	variation                       variation
}

// scenarios returns the calls of op that a team can make, but for their sizes.
func scenarios(t team, op coll.Op, roots []int) []scenario {
	inter := t.comm.RemoteSize > 0
	if inter && (op == coll.Scan || op == coll.Exscan) || op.Neighborhood() && (inter || t.level != coll.Whole) {
		return nil
	}
	var all []scenario
	for root := range t.members {
		wanted := roots == nil || slices.ContainsFunc(roots, func(r int) bool { return r%len(t.members) == root })
		if op.Rooted() && wanted || !op.Rooted() && root == 0 {
			all = append(all, scenario{team: t, op: op, root: root})
		}
	}
	alsoWith := func(possible bool, set func(*scenario)) {
		for i, n := 0, len(all); possible && i < n; i++ {
			all = append(all, all[i])
			set(&all[n+i])
		}
	}
	alsoWith(op.Reduces(), func(s *scenario) { s.commutative = true })
	alsoWith(op.Neighborhood(), func(s *scenario) { s.cartesian = true })
	alsoWith(!inter && !op.Neighborhood() && op != coll.Bcast && op != coll.Barrier, func(s *scenario) { s.inPlace = true })
	return all
}

func (s *scenario) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%v of %d bytes on %v", s.op, s.block(), s.comm)
	note := func(applies bool, words string) {
		if applies {
			text.WriteString(", " + words)
		}
	}
	note(s.level != coll.Whole, "subgroup "+s.level.String())
	note(s.op.Rooted(), fmt.Sprint("root ", s.root))
	note(s.inPlace, "in place")
	note(s.op.Reduces() && !s.commutative, "not commutative")
	note(s.cartesian, "Cartesian")
	note(true, [...]string{"nonblocking", "blocking", "of threads"}[s.variation])
	return text.String()
}

func (s *scenario) block() int {
	switch {
	case s.op == coll.Barrier:
		return 0
	case s.op.Reduces():
		return (s.bytes + grain - 1) / grain * grain
	default:
		return s.bytes
	}
}

// span is a run of the team's members.
type span struct{ first, size int }

// sides returns the group of member i, and the group of its peers.
func (s *scenario) sides(i int) (own, peers span) {
	if s.comm.RemoteSize == 0 {
		return span{0, len(s.members)}, span{0, len(s.members)}
	}
	own, peers = span{0, s.comm.Size}, span{s.comm.Size, s.comm.RemoteSize}
	if i >= s.comm.Size {
		return peers, own
	}
	return own, peers
}

// uneven returns the count of a v form that goes with i and j. Some are zero.
func (s *scenario) uneven(i, j int) int {
	if s.inPlace && (s.op == coll.Alltoallv || s.op == coll.Alltoallw) {
		i, j = min(i, j), max(i, j)
	}
	return s.block() * ((3*i + 5*j + i/4 + 1) % 4)
}

func list(n int, item func(int) int) []int {
	items := make([]int, n)
	for i := range items {
		items[i] = item(i)
	}
	return items
}

// calls returns the call of each member.
func (s *scenario) calls() []coll.Call {
	calls := make([]coll.Call, len(s.members))
	for i, v := range s.members {
		own, peers := s.sides(i)
		sub := v.Subgroup(s.level)
		c := &calls[i]
		*c = coll.Call{
			Op: s.op, Attr: coll.Attr(0).WithGroup(s.level), Rank: sub.Rank, Size: sub.Size, Ranks: sub.Ranks,
			RemoteSize: v.RemoteSize(), Blocking: s.variation != nonblocking, Commutative: s.commutative,
			InPlace: s.inPlace && (!s.op.Rooted() || i == s.root),
		}
		if s.variation == threads {
			c.Attr = c.Attr.WithThreads()
		}
		if s.op.Reduces() {
			c.Grain = grain
		}
		switch {
		case !s.op.Rooted():
		case s.root >= peers.first && s.root < peers.first+peers.size:
			c.Root = s.root - peers.first
		case s.root == i:
			c.Root = coll.RootHere
		default:
			c.Root = coll.NoRank
			continue
		}
		if (s.op == coll.Allgatherv || s.op == coll.ReduceScatter) && i > own.first {
			c.RecvCounts = calls[own.first].RecvCounts // one list for thousands of ranks
		}
		if s.op.Neighborhood() {
			s.setNeighbors(c)
		} else {
			s.setCounts(c, i)
		}
	}
	return calls
}

func (s *scenario) setCounts(c *coll.Call, i int) {
	own, peers := s.sides(i)
	ofPeer := func(p int) int { return s.uneven(peers.first+p, 0) }
	// The groups of an intercommunicator can differ in their blocks, but not in
	// the length of what they reduce.
	unit := s.block()
	if c.Inter() && s.op.Reduces() {
		unit *= peers.size
	}
	switch s.op {
	case coll.Allgather, coll.Alltoall:
		c.Bytes = unit
		if c.Inter() {
			c.Bytes, c.RemoteBytes = unit*(1+min(own.first, 1)), unit*(1+min(peers.first, 1))
		}
	case coll.Allgatherv:
		c.Bytes = s.uneven(i, 0)
		if c.RecvCounts == nil {
			c.RecvCounts = list(peers.size, ofPeer)
		}
	case coll.Gatherv, coll.Scatterv:
		c.Bytes = s.uneven(i, 0)
		if c.IsRoot() && s.op == coll.Gatherv {
			c.RecvCounts = list(peers.size, ofPeer)
		} else if c.IsRoot() {
			c.SendCounts = list(peers.size, ofPeer)
		}
	case coll.Alltoallv, coll.Alltoallw:
		c.RecvCounts = list(peers.size, func(p int) int { return s.uneven(peers.first+p, i) })
		if !s.inPlace {
			c.SendCounts = list(peers.size, func(p int) int { return s.uneven(i, peers.first+p) })
		}
	case coll.ReduceScatter:
		if c.RecvCounts == nil && c.Inter() {
			c.RecvCounts = list(own.size, func(int) int { return unit })
			c.RecvCounts[0] -= unit
			c.RecvCounts[own.size-1] += unit
		} else if c.RecvCounts == nil {
			c.RecvCounts = list(own.size, ofPeer)
		}
	case coll.ReduceScatterBlock:
		c.Bytes = unit
	default:
		c.Bytes = s.block()
	}
}
