package han

import "github.com/ompi-go/ompi-go/framework/coll"

// allgather gathers each part at its leader, trades the parts among the
// leaders, and broadcasts the whole in each part.
func (h *hierarchy) allgather() {
	c := h.call
	gather := coll.SubCall{Op: coll.Gather, Group: h.lower, Bytes: c.Input().Len}
	if c.Op == coll.Allgatherv {
		gather.Op = coll.Gatherv
	}
	if h.leads() {
		h.allgatherAsLeader(gather)
	} else {
		h.b.Sub(inputAt(gather, c.Input(), false))
	}
	h.spread(h.lower, 0, c.Output())
}

// allgatherAsLeader keeps the blocks part by part. If that is not rank order, it
// keeps them in Temp and sorts them at the end.
func (h *hierarchy) allgatherAsLeader(gather coll.SubCall) {
	c := h.call
	partOf := h.partsOfAll()
	sizes := make([]int, h.leaders.Size)
	for member, part := range partOf {
		sizes[part] += h.blockSize(member)
		if part == h.leaders.Rank && c.Op == coll.Allgatherv {
			gather.RecvCounts = append(gather.RecvCounts, c.RecvCounts[member])
		}
	}
	starts := make([]int, len(sizes)+1)
	for part, size := range sizes {
		starts[part+1] = starts[part] + size
	}

	byPart, inOrder := c.Output(), h.consecutive()
	if !inOrder {
		byPart = h.b.Temp(byPart.Len)
	}
	gather.Recv = byPart.Slice(starts[h.leaders.Rank], starts[h.leaders.Rank+1])
	h.b.Sub(inputAt(gather, c.Input(), inOrder && c.InPlace))
	h.b.Sub(coll.SubCall{
		Op: coll.Allgatherv, Group: h.upper, InPlace: true, Bytes: gather.Recv.Len, RecvCounts: sizes, Recv: byPart,
	})
	if inOrder {
		return
	}
	output, offset := c.Output(), 0
	for member, part := range partOf {
		size := h.blockSize(member)
		h.b.Copy(output.Slice(offset, offset+size), byPart.Slice(starts[part], starts[part]+size))
		offset, starts[part] = offset+size, starts[part]+size
	}
}

func (h *hierarchy) blockSize(member int) int {
	if h.call.Op == coll.Allgatherv {
		return h.call.RecvCounts[member]
	}
	return h.call.Bytes
}

// partsOfAll returns the number of each member's part.
func (h *hierarchy) partsOfAll() []int {
	partOfDomain := make(map[int]int, h.leaders.Size)
	for part := range h.leaders.Size {
		partOfDomain[h.domain(h.leaders.CommRank(part))] = part
	}
	parts := make([]int, h.call.Size)
	for member := range parts {
		parts[member] = partOfDomain[h.domainOf(member)]
	}
	return parts
}
