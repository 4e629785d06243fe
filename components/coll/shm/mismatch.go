package shm

import (
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/mpierr"
)

// agrees compares a source's call with this member's. A v form compares its sizes as it reads.
func (t *team) agrees(c *cell) bool {
	return c.op == t.op && c.root == t.root && (t.varying || c.bytes == t.bytes && c.stride == t.stride)
}

// diagnose returns what is wrong with the sources. It prefers a member's own failure
// to a disagreement, which that may well cause.
func (t *team) diagnose() error {
	for _, member := range t.sources {
		if tick(t.current[member].stamp.Load()) == t.now+failed {
			return coll.Upstream(member)
		}
	}
	for _, member := range t.sources {
		c := &t.current[member]
		switch them, me := t.commRank(member), t.commRank(t.rank); {
		case t.agrees(c):
		case c.op != t.op:
			return mpierr.New(mpierr.NotSame, "rank %d called %v, but rank %d called %v", them, c.op, me, t.op)
		case c.root != t.root:
			return mpierr.New(mpierr.Root, "ranks %d and %d name different roots", them, me)
		case c.bytes != t.bytes:
			return t.miscount(member, c.bytes, t.bytes)
		default:
			return mpierr.New(mpierr.Type, "ranks %d and %d reduce items of different sizes", them, me)
		}
	}
	return coll.Upstream(coll.NoRank)
}

func (t *team) miscount(member, theirs, own int) error {
	class := mpierr.Count
	if theirs > own {
		class = mpierr.Truncate
	}
	return mpierr.New(class, "rank %d gave %d bytes, but rank %d gave %d; the ranks must agree on the counts",
		t.commRank(member), theirs, t.commRank(t.rank), own)
}

func (t *team) commRank(member int) int { return t.comm.Subgroup(t.group).CommRank(member) }
