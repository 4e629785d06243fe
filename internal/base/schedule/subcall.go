package schedule

import (
	"errors"
	"fmt"
	"math"

	"github.com/ompi-go/ompi-go/framework/coll"
)

// Sub returns the call that sub stands for as a part of c, given this rank's
// subgroup sub.Group. It checks all that Validate could not without it.
func Sub(c *coll.Call, sub *coll.SubCall, group coll.Subgroup) (coll.Call, error) {
	call := coll.Call{
		Op: sub.Op, Attr: c.Attr.WithGroup(sub.Group), Blocking: c.Blocking, InPlace: sub.InPlace,
		Rank: group.Rank, Size: group.Size, Ranks: group.Ranks,
		Root: sub.Root, Bytes: sub.Bytes, SendCounts: sub.SendCounts, RecvCounts: sub.RecvCounts,
	}
	if sub.Op.Reduces() {
		call.Grain, call.Commutative = c.Grain, c.Commutative
	}
	if err := checkSub(&call, sub); err != nil {
		return coll.Call{}, fmt.Errorf("%v on %v: %w", sub.Op, sub.Group, err)
	}
	return call, nil
}

func checkSub(c *coll.Call, sub *coll.SubCall) error {
	switch {
	case c.Rank < 0 || c.Rank >= c.Size:
		return errors.New("this rank is not in that subgroup")
	case c.Op.Rooted() && (c.Root < 0 || c.Root >= c.Size):
		return fmt.Errorf("root %d is not among its %d ranks", c.Root, c.Size)
	case c.Op.Rooted() && c.InPlace && !c.IsRoot():
		return errors.New("only the root can be in place")
	}
	if err := checkCounts(c); err != nil {
		return err
	}
	if send, recv := c.Send().Len, c.Recv().Len; send != sub.Send.Len || recv != sub.Recv.Len {
		return fmt.Errorf("it takes %d bytes as Send and %d as Recv, but is given %d and %d",
			send, recv, sub.Send.Len, sub.Recv.Len)
	}
	return nil
}

func checkCounts(c *coll.Call) error {
	allToAll := c.Op == coll.Alltoallv || c.Op == coll.Alltoallw
	sends := allToAll && !c.InPlace || c.Op == coll.Scatterv && c.IsRoot()
	receives := allToAll || c.Op == coll.Allgatherv || c.Op == coll.ReduceScatter || c.Op == coll.Gatherv && c.IsRoot()
	if sends && len(c.SendCounts) != c.Size || receives && len(c.RecvCounts) != c.Size {
		return fmt.Errorf("it needs a count for each of its %d ranks", c.Size)
	}
	for _, counts := range [...][]int{{c.Bytes}, c.SendCounts, c.RecvCounts} {
		for _, n := range counts {
			if n < 0 || n > math.MaxInt/c.Size {
				return fmt.Errorf("%d is no possible count", n)
			}
			if c.Grain > 1 && n%c.Grain != 0 {
				return fmt.Errorf("the count %d is no multiple of the grain, %d", n, c.Grain)
			}
		}
	}
	return nil
}
