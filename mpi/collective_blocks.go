package mpi

import (
	"slices"
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/mpierr"
)

// blockLists holds the blocks of the two buffers of a v or w form. A blocking call
// leaves it to the next, so that counts which keep changing cost no allocation.
type blockLists struct {
	coll.Blocks
	send, recv blockList
	order      []int // room to sort blocks in
}

type blockList struct {
	sizes []int
	gapped
}

// gapped is what the caller gave for blocks that do not lie side by side. It is zero for others.
type gapped struct {
	buffer         Buffer
	counts, displs []int
	types          []*datatype.Type // of a w form
	bytes          int              // of all blocks
}

// side names one of a call's two buffers.
type side bool

const (
	sendSide side = false
	recvSide side = true
)

// list returns the list of a side, and its Blocks, with room for n empty blocks.
func (a *arguments) list(s side, n int) (*blockList, []datatype.Data) {
	if a.lists == nil {
		if a.lists = a.comm.lists.Swap(nil); a.lists == nil {
			a.lists = new(blockLists)
		}
		a.Blocks = &a.lists.Blocks
	}
	list, blocks := &a.lists.send, &a.lists.Send
	if s == recvSide {
		list, blocks = &a.lists.recv, &a.lists.Recv
	}
	list.sizes, *blocks = slices.Grow(list.sizes, n)[:n], slices.Grow(*blocks, n)[:n]
	return list, *blocks
}

// returnLists is for a call that is over.
func (a *arguments) returnLists() {
	l := a.lists
	clear(l.Send)
	clear(l.Recv)
	clear(l.send.sizes)
	clear(l.recv.sizes)
	l.Send, l.Recv = l.Send[:0], l.Recv[:0]
	l.send, l.recv = blockList{sizes: l.send.sizes[:0]}, blockList{sizes: l.recv.sizes[:0]}
	a.comm.lists.Store(l)
}

// blocks cuts b into n blocks, and returns their sizes. If they lie side by side it
// also returns them as one, and otherwise leaves that to Join.
func (a *arguments) blocks(s side, b Buffer, counts, displs []int, n int) (datatype.Data, []int) {
	list, blocks := a.list(s, n)
	sizes, whole := list.sizes, a.data(b)
	if b.fault != nil || !a.perBlock(n, "counts", len(counts)) || displs != nil && !a.perBlock(n, "displacements", len(displs)) {
		return datatype.Data{}, sizes
	}
	itemSize := b.typ.Size()
	first, end, total, packed, rising := 0, 0, 0, true, true
	for i, count := range counts {
		if count == 0 {
			continue
		}
		at := end
		if displs != nil {
			at = displs[i]
		}
		if count < 0 || at < 0 || count > b.count-at {
			a.fault(blockError(i, at, count, b.count))
			clear(sizes)
			return datatype.Data{}, sizes
		}
		if first == end {
			first, end = at, at
		}
		packed, rising, end = packed && at == end, rising && at >= end, at+count
		sizes[i], blocks[i] = count*itemSize, whole.Slice(at*itemSize, end*itemSize)
		total += sizes[i]
	}
	if packed || total == 0 {
		return whole.Slice(first*itemSize, end*itemSize), sizes
	}
	if s == recvSide && !rising {
		a.fault(a.lists.checkDisjoint(counts, displs))
	}
	list.gapped, a.Joiner = gapped{buffer: b, counts: counts, displs: displs, bytes: total}, a.lists
	return datatype.Data{}, sizes
}

// typedBlocks is blocks for the w forms, whose displacements are in bytes. It returns only the sizes.
func (a *arguments) typedBlocks(s side, b Buffer, counts, displs []int, types []*datatype.Type, n int) []int {
	list, blocks := a.list(s, n)
	a.data(b)
	if b.fault != nil || !a.perBlock(n, "counts", len(counts)) || !a.perBlock(n, "datatypes", len(types)) ||
		displs != nil && !a.perBlock(n, "displacements", len(displs)) {
		return list.sizes
	}
	g := gapped{buffer: b, counts: counts, displs: displs, types: types}
	mem, origin := b.memory()
	for i, at := range g.places {
		t := types[i]
		block, err := datatype.Within(mem, origin+at, counts[i], t)
		if err == nil && b.typ != nil && !t.FitsIn(b.typ) {
			err = mpierr.New(ErrType, "the datatype %v is not built from the elements of a buffer of %v", t, b.typ)
		}
		if err != nil {
			a.fault(mpierr.New(mpierr.ClassOf(err), "block %d: %w", i, err))
			clear(list.sizes)
			return list.sizes
		}
		list.sizes[i], blocks[i] = block.Len(), block
		g.bytes += block.Len()
	}
	list.gapped, a.Joiner = g, a.lists
	return list.sizes
}

// places yields the index and the displacement of each block of a w form that has a count.
func (g *gapped) places(yield func(i, at int) bool) {
	at := 0
	for i, count := range g.counts {
		if count == 0 {
			continue
		}
		if g.displs != nil {
			at = g.displs[i]
		}
		if !yield(i, at) {
			return
		}
		_, extent := g.types[i].Extent()
		at += count * extent
	}
}

// Join implements collective.Joiner.
func (l *blockLists) Join(send, recv datatype.Data) (_, _ datatype.Data, err error) {
	if l.send.bytes > 0 {
		send, err = l.send.join()
	}
	if l.recv.bytes > 0 && err == nil {
		recv, err = l.recv.join()
	}
	if err != nil {
		return datatype.Data{}, datatype.Data{}, err
	}
	return send, recv, nil
}

func (g *gapped) join() (datatype.Data, error) {
	if g.types == nil {
		t, err := datatype.Indexed(g.counts, g.displs, g.buffer.typ)
		return datatype.At(g.buffer.origin, 1, t), err
	}
	var counts, places []int
	var types []*datatype.Type
	for i, at := range g.places {
		counts, places, types = append(counts, g.counts[i]), append(places, at), append(types, g.types[i])
	}
	t, err := datatype.Struct(counts, places, types)
	return datatype.At(g.buffer.origin, 1, t), err
}

// overlap compares only the two blocks of each peer, which finds one buffer given as both.
func (l *blockLists) overlap() bool {
	for i := range min(len(l.Send), len(l.Recv)) {
		if overlap(l.Send[i], l.Recv[i]) {
			return true
		}
	}
	return false
}

// movesBothWays reports whether both buffers hold data.
func (a *arguments) movesBothWays() bool {
	sent, received := a.Send.Len(), a.Recv.Len()
	if a.lists != nil {
		sent, received = sent+a.lists.send.bytes, received+a.lists.recv.bytes
	}
	return sent > 0 && received > 0
}

func (a *arguments) perBlock(blocks int, what string, given int) bool {
	if given != blocks {
		a.fault(mpierr.New(ErrArg, "the call takes %d %s, one for each block, not %d", blocks, what, given))
	}
	return given == blocks
}

func blockError(i, at, count, items int) error {
	if count < 0 {
		return mpierr.New(ErrCount, "block %d has the negative count %d", i, count)
	}
	return mpierr.New(ErrBuffer, "block %d, of %d items from item %d on, lies outside a buffer of %d items", i, count, at, items)
}

func (l *blockLists) checkDisjoint(counts, displs []int) error {
	l.order = slices.Grow(l.order, len(counts))
	order := l.order
	for i, count := range counts {
		if count > 0 {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(i, j int) int { return displs[i] - displs[j] })
	for k := 1; k < len(order); k++ {
		if i, j := order[k-1], order[k]; displs[i]+counts[i] > displs[j] {
			return mpierr.New(ErrBuffer, "blocks %d and %d of the receive buffer overlap", i, j)
		}
	}
	return nil
}

// memory returns the bytes from the lowest of b's data to the highest, and the
// index that displacement 0 has among them.
func (b Buffer) memory() (mem []byte, origin int) {
	if b.data().Len() == 0 {
		return nil, 0
	}
	_, extent := b.typ.Extent()
	low, span := b.typ.TrueExtent()
	reach := (b.count - 1) * extent
	low += min(reach, 0)
	return unsafe.Slice((*byte)(unsafe.Add(b.origin, low)), span+max(reach, -reach)), -low
}
