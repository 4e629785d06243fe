package algo

import "github.com/ompi-go/ompi-go/framework/coll"

// travels reports whether a block that goes straight from one rank to another takes a message.
//
// In the v and w forms an empty one does not, so that a sparse call costs only its own
// connections. Elsewhere it does, and ranks that disagree about zero find that out.
func travels(c *coll.Call, block coll.Range) bool {
	switch c.Op {
	case coll.Alltoallv, coll.Alltoallw, coll.Scatterv:
		return block.Len > 0
	case coll.Gatherv: // on a subgroup it is a step of another collective
		return block.Len > 0 || c.Attr.Group() != coll.Whole
	case coll.Allgatherv: // within a group, its algorithms have few peers
		return block.Len > 0 || !c.Inter()
	default:
		return true
	}
}

func sendBlock(b *coll.Builder, c *coll.Call, peer int, block coll.Range) {
	if travels(c, block) {
		b.Send(peer, block)
	}
}

// recvBlock reports whether the block travels.
func recvBlock(b *coll.Builder, c *coll.Call, peer int, block coll.Range) bool {
	if !travels(c, block) {
		return false
	}
	b.Recv(peer, block)
	return true
}
