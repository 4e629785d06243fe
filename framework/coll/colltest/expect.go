package colltest

import (
	"fmt"
	"slices"
	"sort"

	"github.com/ompi-go/ompi-go/framework/coll"
)

// untouched returns the parts of Recv that a rank must not write.
func untouched(c *coll.Call) []coll.Range {
	if c.Op == coll.Bcast && c.IsRoot() || c.Op == coll.Exscan && c.Rank == 0 {
		return []coll.Range{c.Recv()}
	}
	var parts []coll.Range
	for i, source := range c.Sources {
		if source == coll.NoRank {
			parts = append(parts, c.Recv().Slice(start(c.RecvCounts, c.RemoteBytes, i), start(c.RecvCounts, c.RemoteBytes, i+1)))
		}
	}
	return parts
}

// start returns where block i starts, among blocks of the given counts or else of one size.
func start(counts []int, size, i int) int {
	if counts == nil {
		return i * size
	}
	offset := 0
	for _, n := range counts[:i] {
		offset += n
	}
	return offset
}

func (s *simulation) checkOutputs() error {
	hashSums := make([]uint64, len(s.ranks)+1)
	for i := range s.ranks {
		hashSums[i+1] = hashSums[i] + contribution(i).members
	}
	for i := range s.ranks {
		r := &s.ranks[i]
		s.result = region{r.recv.memory, 0, r.call.Output().Len}.read(s.result)
		var err error
		switch {
		case s.op == coll.Barrier:
			err = s.checkBarrier(r)
		case s.op.Reduces():
			err = s.checkReduced(r, s.result, hashSums)
		default:
			err = overlay(s.result, s.expected(r), s.checkMoved)
		}
		if err != nil {
			return fmt.Errorf("rank %d: %w", i, err)
		}
	}
	return nil
}

func (s *simulation) checkBarrier(r *rank) error {
	_, peers := s.sides(r.index)
	for peer := peers.first; peer < peers.first+peers.size; peer++ {
		if r.heard.Bit(peer) == 0 {
			return fmt.Errorf("it can leave the barrier before rank %d has entered it", peer)
		}
	}
	return nil
}

// expected returns what the output of an operation that only moves data must hold.
func (s *simulation) expected(r *rank) []piece {
	c := &r.call
	_, peers := s.sides(r.index)
	var want []piece
	end := 0
	add := func(from, offset, size int) { // bytes of the input of a rank
		p := piece{from: end, to: end + size}
		if from != coll.NoRank {
			p.value = value{count: 1, shift: s.ranks[from].inputStart + offset - end}
		}
		want, end = extend(want, p), end+size
	}
	blockFor := func(from, block int) {
		theirs := &s.ranks[from].call
		counts := theirs.SendCounts
		if theirs.InPlace && !s.op.Rooted() {
			counts = theirs.RecvCounts
		}
		size := theirs.Bytes
		if counts != nil {
			size = counts[block]
		}
		add(from, start(counts, size, block), size)
	}
	switch size := c.Output().Len; {
	case size == 0:
	case s.op == coll.Bcast:
		add(s.root, 0, size)
	case s.op == coll.Scatter || s.op == coll.Scatterv:
		blockFor(s.root, c.Rank)
	case s.op == coll.Alltoall || s.op == coll.Alltoallv || s.op == coll.Alltoallw:
		for peer := range peers.size {
			blockFor(peers.first+peer, c.Rank)
		}
	case s.op.Neighborhood():
		for block := range c.Sources {
			if from, edge := s.source(c.Rank, block); from == coll.NoRank || s.op <= coll.NeighborAllgatherv {
				add(from, 0, start(c.RecvCounts, c.RemoteBytes, block+1)-end)
			} else {
				blockFor(from, edge)
			}
		}
	default: // a gather of some kind: all the peers' inputs, end to end
		add(peers.first, 0, size)
	}
	return want
}

func (s *simulation) checkMoved(from, to int, got, want value) error {
	if got == want {
		return nil
	}
	describe := func(v value) string {
		if v.count == 0 {
			return "nothing defined"
		}
		at := from + v.shift
		owner := sort.Search(len(s.ranks), func(i int) bool { return s.ranks[i].inputStart > at }) - 1
		return fmt.Sprintf("the input of rank %d from byte %d", owner, at-s.ranks[owner].inputStart)
	}
	return fmt.Errorf("its Recv[%d:%d] holds %s, and should hold %s", from, to, describe(got), describe(want))
}

func (s *simulation) checkReduced(r *rank, output []piece, hashSums []uint64) error {
	own, want := s.sides(r.index)
	shift := 0
	switch s.op {
	case coll.Scan:
		want.size = r.index + 1
	case coll.Exscan:
		want.size = r.index
	case coll.ReduceScatter, coll.ReduceScatterBlock:
		shift = start(r.call.RecvCounts, r.call.Bytes, r.call.Rank)
	default:
	}
	if want.size == 0 {
		return nil
	}
	members := hashSums[want.first+want.size] - hashSums[want.first]
	for _, p := range output {
		var fault string
		switch {
		case p.count == 0:
			fault = "holds nothing defined"
		case int(p.count) != want.size || p.members != members:
			fault = wrongMembers(p.value, want, members)
		case p.shift != shift:
			fault = fmt.Sprintf("holds the result from byte %d on, and should from byte %d", p.from+p.shift, p.from+shift)
		case p.shuffled && !s.commutative:
			fault = "holds its contributions out of rank order"
		default:
			continue
		}
		return fmt.Errorf("its Recv[%d:%d] %s", p.from, p.to, fault)
	}
	if s.op == coll.Allreduce && !slices.Equal(r.recv.pieces, s.ranks[own.first].recv.pieces) {
		return fmt.Errorf("its bits can differ from those of rank %d: they order or group the contributions differently", own.first)
	}
	return nil
}

func wrongMembers(got value, want span, members uint64) string {
	for rank := want.first; rank < want.first+want.size; rank++ {
		switch hash := contribution(rank).members; got.members {
		case members - hash:
			return fmt.Sprintf("lacks the contribution of rank %d", rank)
		case members + hash:
			return fmt.Sprintf("holds the contribution of rank %d twice", rank)
		}
	}
	return fmt.Sprintf("holds %d contributions, which are not one from each of the ranks %d to %d", got.count, want.first, want.first+want.size-1)
}
