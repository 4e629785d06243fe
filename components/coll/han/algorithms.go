package han

import "github.com/ompi-go/ompi-go/framework/coll"

// barrier releases each part by a broadcast of one byte, since an empty one need not wait.
func (h *hierarchy) barrier() {
	h.b.Sub(coll.SubCall{Op: coll.Barrier, Group: h.lower})
	if h.leads() {
		h.b.Sub(coll.SubCall{Op: coll.Barrier, Group: h.upper})
	}
	h.spread(h.lower, 0, h.b.Temp(1))
}

// bcast serves the leaders first, unless the root must first reach its own.
func (h *hierarchy) bcast() {
	c := h.call
	rootInPart := 0
	if h.domainOf(c.Root) == h.domainOf(c.Rank) {
		rootInPart = translate(c.Root, h.members(), h.part)
	}
	if rootInPart != 0 {
		h.spread(h.lower, rootInPart, c.Recv())
	}
	if h.leads() {
		h.spread(h.upper, h.partOf(c.Root), c.Recv())
	}
	if rootInPart == 0 {
		h.spread(h.lower, 0, c.Recv())
	}
}

// reducePart reduces this part's inputs into total at its leader, and returns
// where the leader then has them.
func (h *hierarchy) reducePart(total coll.Range) coll.Range {
	c := h.call
	if h.part.Size == 1 {
		return c.Input()
	}
	sub := coll.SubCall{Op: coll.Reduce, Group: h.lower, Bytes: c.Bytes}
	if h.leads() {
		sub.Recv = total
	}
	h.b.Sub(inputAt(sub, c.Input(), h.leads() && total == c.Input()))
	return total
}

func (h *hierarchy) allreduce() {
	c := h.call
	total := h.reducePart(c.Output())
	if h.leads() {
		h.b.Copy(c.Output(), total) // all leaders are in place, or none
		h.b.Sub(coll.SubCall{Op: coll.Allreduce, Group: h.upper, InPlace: true, Bytes: c.Bytes, Recv: c.Output()})
	}
	h.spread(h.lower, 0, c.Output())
}

// reduce ends at the leader of the root's part, which hands the result on.
func (h *hierarchy) reduce() {
	c := h.call
	rootPart := h.partOf(c.Root)
	rootLeader := translate(rootPart, h.leaders, h.members())
	result := c.Output()
	if h.leads() && !c.IsRoot() && h.part.Size > 1 {
		result = h.b.Temp(c.Bytes)
	}
	total := h.reducePart(result)
	if h.leads() {
		sub := coll.SubCall{Op: coll.Reduce, Group: h.upper, Root: rootPart, Bytes: c.Bytes}
		if c.Rank == rootLeader {
			sub.Recv = result
		}
		h.b.Sub(inputAt(sub, total, c.Rank == rootLeader && total == result))
	}
	switch {
	case c.Root == rootLeader:
	case c.Rank == rootLeader:
		h.b.Send(c.Root, result)
	case c.IsRoot():
		h.b.Recv(rootLeader, result)
	}
}

// scan scans each part, and puts the total of the parts before it on the left.
func (h *hierarchy) scan() {
	c := h.call
	h.b.Sub(coll.SubCall{Op: coll.Scan, Group: h.lower, InPlace: c.InPlace, Bytes: c.Bytes, Send: c.Send(), Recv: c.Recv()})
	first := c.Rank - h.part.Rank
	last := first + h.part.Size - 1
	prefix := h.b.Temp(c.Bytes)
	switch {
	case first == last:
		h.b.Copy(prefix, c.Output())
	case c.Rank == first:
		h.b.Recv(last, prefix)
	case c.Rank == last:
		h.b.Send(first, c.Output())
	}
	if h.leads() {
		h.b.Sub(coll.SubCall{Op: coll.Exscan, Group: h.upper, InPlace: true, Bytes: c.Bytes, Recv: prefix})
	}
	if first > 0 {
		h.spread(h.lower, 0, prefix)
		h.b.Reduce(c.Output(), prefix, c.Output())
	}
}
