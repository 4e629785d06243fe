package collective

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/op"
)

// Args is one rank's part in a call. The host sets Blocking and Failed.
type Args struct {
	coll.Args
	Commutative        bool
	RemoteBytes, Grain int

	SendCounts, RecvCounts []int
	Neighbors              Neighbors

	// Joiner is set while a space is known only by its Blocks.
	Joiner Joiner

	// Operator and Type are what Kernel was made of.
	Operator *op.Op
	Type     *datatype.Type

	// Declared is for the check, and may be nil.
	Declared *Declared

	// Fault is what was wrong with this rank's arguments. It then plays its part
	// with no data, so that the others get an error and the next call works.
	Fault error
}

// Neighbors are a rank's edges in a topology. They never change for a communicator.
// A negative rank is one that does not exist.
type Neighbors struct {
	Sources, Destinations []int
	Cartesian             bool
}

// Joiner makes one space of blocks that have gaps between them. That takes a
// datatype, which a General does without, and most schedules.
type Joiner interface {
	// Join fills in those of the two spaces that were left empty.
	Join(send, recv datatype.Data) (_, _ datatype.Data, err error)
}

// Join completes the spaces. After it, a no longer refers to the caller's counts and displacements.
func (a *Args) Join() {
	if a.Joiner != nil {
		a.Send, a.Recv, a.Fault = a.Joiner.Join(a.Send, a.Recv)
		a.Joiner = nil
	}
}

// shape is what tells calls apart, but for their counts. Its fields are those of a coll.Call.
type shape struct {
	Op                             coll.Op
	InPlace, Commutative, Blocking bool
	Root                           int32
	Bytes, RemoteBytes, Grain      int
}

func (a *Args) shape() shape {
	return shape{a.Op, a.InPlace, a.Commutative, a.Blocking, int32(a.Root), a.Bytes, a.RemoteBytes, a.Grain}
}
