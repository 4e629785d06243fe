package coll

import (
	"strconv"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/op"
)

// General is a direct algorithm that serves every call of an operation, whatever its root and
// counts, blocking or not. While no module stands above its own, the host asks for it once, so
// calls whose arguments keep changing are never planned.
//
// The host does the waiting. It advances a communicator's accepted calls one at a time and in
// order, with the instance's lock held, and gives up on them once [Comm.Err] is not nil.
type General interface {
	// Accept takes a call, or hands it back as [Direct.Run] does. It may wait, and use
	// [Comm.All], only if the call blocks. The host itself hands back those that do not
	// block and are persistent, or are sub-calls, or have a user's operator, and all that
	// do not block under mpi_check_collectives.
	Accept(args *Args) error

	// Advance does what it can of the call, and reports whether that is over. An error ends it.
	// Until then args and its buffers are the General's, and afterwards it must not touch them.
	Advance(args *Args) (over bool, err error)

	// Ready reports whether Advance would get further. It is a [progress.Condition]:
	// whoever makes it hold must ring this rank's doorbell.
	Ready() bool

	// Abandon says that the host has given up on a call that Advance has begun. Its
	// buffers are about to go back to the program.
	Abandon()
}

// Args is one call of a [General], with its data. The fields mean what those of a [Call] do.
type Args struct {
	_                 struct{}
	Op                Op
	InPlace, Blocking bool

	// Failed says that this rank's part has failed, and that there is no data. The ranks
	// downstream must get an [Upstream], and the next call must work.
	Failed bool

	Root  int
	Bytes int

	// Send and Recv are the spaces. One that has Blocks may be left empty.
	Send, Recv datatype.Data

	// Blocks is nil unless this rank has counts.
	Blocks *Blocks

	// Kernel gives up the lock while a user's function runs.
	Kernel op.Kernel
}

// Blocks holds the spaces that are cut by counts, one Data for each count.
type Blocks struct {
	_          struct{}
	Send, Recv []datatype.Data
}

// Upstream is the error of a [General] whose call has failed on another rank: this
// one of the subgroup, or NoRank if that is not known.
type Upstream int

func (u Upstream) Error() string {
	if u == NoRank {
		return "the call has failed on another rank"
	}
	return "the call has failed on rank " + strconv.Itoa(int(u))
}
