package mpi

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/internal/base/collective"
	"github.com/ompi-go/ompi-go/mpierr"
)

// arguments are those of a collective, in packed bytes. After a Fault they still
// describe a call that can be planned, since the rank must play its part.
type arguments struct {
	collective.Args
	refusal error     // why the rank cannot even do that
	habit   reduction // of an Allreduce that may be remembered
}

func (a *arguments) fault(err error) {
	if a.Fault == nil {
		a.Fault = err
	}
}

// begin reports whether there is a communicator to go on with.
func (a *arguments) begin(c *Comm, op coll.Op) bool {
	a.Op = op
	if c == nil {
		a.refusal = errNilComm
	}
	return c != nil
}

// role is what a rank does in an operation with a root.
type role uint8

const (
	bystander  role = iota // nothing: ProcNull, or a call that is refused
	leaf                   // it has a block of its own
	localRoot              // it has every rank's block, and one of its own
	remoteRoot             // it has the other group's blocks
)

// beginRooted is begin for an operation with a root.
func (a *arguments) beginRooted(c *Comm, op coll.Op, root int) role {
	switch {
	case !a.begin(c, op):
	case root >= 0 && root < c.peers.Len():
		if a.Root = int32(root); root == c.rank && !c.inter {
			return localRoot
		}
		return leaf
	case !c.inter:
		a.refusal = mpierr.New(ErrRoot, "the root must be one of the communicator's %d ranks, not %d", c.Size(), root)
	case root == Root:
		a.Root = coll.RootHere
		return remoteRoot
	case root == ProcNull:
		a.Root = coll.NoRank
	default:
		a.refusal = mpierr.New(ErrRoot, "the root must be Root, ProcNull or one of the remote group's %d ranks, not %d", c.peers.Len(), root)
	}
	return bystander
}

// beginNeighbors is begin for a neighbourhood operation.
func (a *arguments) beginNeighbors(c *Comm, op coll.Op) bool {
	sources, destinations, err := c.neighbors()
	if a.Op, a.refusal = op, err; err != nil {
		return false
	}
	a.Neighbors = collective.Neighbors{Sources: sources, Destinations: destinations, Cartesian: c.Topology() == Cartesian}
	return true
}

// data returns the bytes of b, or none if it is faulty.
func (a *arguments) data(b Buffer) datatype.Data {
	if b.fault != nil {
		a.fault(b.fault())
		return datatype.Data{}
	}
	return b.data()
}

// takeInPlace notes whether b is InPlace, which only an intracommunicator allows.
func (a *arguments) takeInPlace(c *Comm, b Buffer) bool {
	a.InPlace = b.inPlace() && !c.inter
	return a.InPlace
}

// apart checks that the data sent and the data received share no memory.
func (a *arguments) apart() {
	if overlap(a.Send, a.Recv) {
		a.fault(errOverlap)
	}
}

// overlap looks only at contiguous data, where it is cheap to tell.
func overlap(a, b datatype.Data) bool {
	x, _ := a.Contiguous()
	y, _ := b.Contiguous()
	xAt, yAt := uintptr(unsafe.Pointer(unsafe.SliceData(x))), uintptr(unsafe.Pointer(unsafe.SliceData(y)))
	return max(xAt, yAt) < min(xAt+uintptr(len(x)), yAt+uintptr(len(y)))
}

var errOverlap = mpierr.New(ErrBuffer, "the send and receive buffers overlap; use two buffers, or InPlace")

// fits checks that the bytes sent are as many as there is room for.
func (a *arguments) fits(sent, room int, what string) {
	if sent == room {
		return
	}
	class := ErrCount
	if sent > room {
		class = ErrTruncate
	}
	a.fault(mpierr.New(class, "%s %d bytes, but the receive buffer has %d for that", what, sent, room))
}

// block returns the size of each of the n equal blocks of b.
func (a *arguments) block(b Buffer, n int) int {
	if b.typ == nil || n == 0 {
		return 0
	}
	if b.count%n != 0 {
		a.fault(mpierr.New(ErrCount, "a buffer of %d items cannot be cut into %d equal blocks, one for each rank", b.count, n))
	}
	return b.count / n * b.typ.Size()
}

// blocks returns n blocks of b side by side, and the size of each.
func (a *arguments) blocks(b Buffer, counts, displs []int, n int, written bool) (datatype.Data, []int) {
	sizes, whole := make([]int, n), a.data(b)
	if b.fault != nil || !a.perBlock(n, "counts", len(counts)) || displs != nil && !a.perBlock(n, "displacements", len(displs)) {
		return datatype.Data{}, sizes
	}
	itemSize := 0
	if b.typ != nil {
		itemSize = b.typ.Size()
	}
	first, end, packed := 0, 0, true
	for i, count := range counts {
		at := end
		if displs != nil && count != 0 {
			at = displs[i]
		}
		if err := checkBlock(i, at, count, b.count); err != nil {
			a.fault(err)
			return datatype.Data{}, make([]int, n)
		}
		if first == end {
			first, end = at, at
		}
		sizes[i], packed, end = count*itemSize, packed && at == end, at+count
	}
	if packed {
		return whole.Slice(first*itemSize, end*itemSize), sizes
	}
	if written && itemSize > 0 {
		a.fault(checkDisjoint(counts, displs))
	}
	t, err := datatype.Indexed(counts, displs, b.typ)
	if err != nil {
		a.fault(err)
		return datatype.Data{}, sizes
	}
	return datatype.At(b.origin, 1, t), sizes
}

// keepCounts is for an operation in which all ranks give the same counts, of
// items like those of the first of two buffers that has a type. After a Fault it
// sees to it that this rank still chooses the algorithm that the others do.
func (a *arguments) keepCounts(counts []int, whole, own Buffer) {
	const plausible = 1 << 36 // bytes; a larger count is itself the mistake
	t := cmp.Or(whole.typ, own.typ)
	if a.Fault == nil || t == nil || len(counts) != len(a.RecvCounts) ||
		slices.Min(counts) < 0 || slices.Max(counts) > plausible/max(t.Size(), 1) {
		return
	}
	for i, count := range counts {
		a.RecvCounts[i] = count * t.Size()
	}
}

// blockLike is block for a buffer whose blocks must each be as long as own, which
// stands in if b is at fault.
func (a *arguments) blockLike(b Buffer, n int, own Buffer) int {
	size := a.block(b, n)
	if a.Fault != nil && own.typ != nil {
		return own.data().Len()
	}
	return size
}

func (a *arguments) perBlock(blocks int, what string, given int) bool {
	if given != blocks {
		a.fault(mpierr.New(ErrArg, "the call takes %d %s, one for each block, not %d", blocks, what, given))
	}
	return given == blocks
}

func checkBlock(i, at, count, items int) error {
	switch {
	case count < 0:
		return mpierr.New(ErrCount, "block %d has the negative count %d", i, count)
	case at < 0 || count > items-at:
		return mpierr.New(ErrBuffer, "block %d, of %d items from item %d on, lies outside a buffer of %d items", i, count, at, items)
	}
	return nil
}

func checkDisjoint(counts, displs []int) error {
	var order []int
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

// typedBlocks is blocks for the w forms, whose displacements are in bytes.
func (a *arguments) typedBlocks(b Buffer, counts, displs []int, types []*datatype.Type, n int) (datatype.Data, []int) {
	sizes := make([]int, n)
	a.data(b)
	if b.fault != nil || !a.perBlock(n, "counts", len(counts)) || !a.perBlock(n, "datatypes", len(types)) ||
		displs != nil && !a.perBlock(n, "displacements", len(displs)) {
		return datatype.Data{}, sizes
	}
	mem, origin := b.memory()
	var blocklens, places []int
	var members []*datatype.Type
	at := 0
	for i, t := range types {
		if counts[i] == 0 {
			continue
		}
		if displs != nil {
			at = displs[i]
		}
		block, err := datatype.Within(mem, origin+at, counts[i], t)
		if err == nil && b.typ != nil && !t.FitsIn(b.typ) {
			err = mpierr.New(ErrType, "the datatype %v is not built from the elements of a buffer of %v", t, b.typ)
		}
		if err != nil {
			a.fault(mpierr.New(mpierr.ClassOf(err), "block %d: %w", i, err))
			return datatype.Data{}, make([]int, n)
		}
		sizes[i] = block.Len()
		blocklens, places, members = append(blocklens, counts[i]), append(places, at), append(members, t)
		_, extent := t.Extent()
		at += counts[i] * extent
	}
	t, err := datatype.Struct(blocklens, places, members)
	if err != nil {
		a.fault(err)
		return datatype.Data{}, sizes
	}
	return datatype.At(b.origin, 1, t), sizes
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
