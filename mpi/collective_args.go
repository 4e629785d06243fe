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
	refusal error // why the rank cannot even do that
	comm    *Comm
	lists   *blockLists // nil unless it has counts

	sendType, recvType *datatype.Type // for the check, in a call that only moves data and is no w form
}

func (a *arguments) fault(err error) {
	if a.Fault == nil {
		a.Fault = err
	}
}

// begin reports whether there is a communicator to go on with.
func (a *arguments) begin(c *Comm, op coll.Op) bool {
	a.Op, a.comm = op, c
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
		if a.Root = root; root == c.rank && !c.inter {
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
	if a.Op, a.comm, a.refusal = op, c, err; err != nil {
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
	if overlap(a.Send, a.Recv) || a.Joiner != nil && a.lists.overlap() {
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
