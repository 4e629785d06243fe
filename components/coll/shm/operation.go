package shm

import (
	"errors"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/mpierr"
	"github.com/ompi-go/ompi-go/op"
)

// signature is what the members must agree on. Each shows its own to the others.
type signature struct {
	bytes  int
	op     coll.Op
	root   uint8
	failed bool
}

// errFlagged stands for another member's error flag, until Run returns it as one.
var errFlagged = errors.New("another rank has failed")

// operation is the direct plan of a call.
type operation struct {
	*team
	signature
	inPlace   bool
	piece     int // how many bytes of a reduction a member takes in a round
	weight    int // how many calls of the warm-up it counts as
	algorithm func(o *operation, send, recv datatype.Data) error

	kernel op.Kernel
}

// Run implements coll.Direct.
func (o *operation) Run(attr coll.Attr, send, recv datatype.Data, kernel op.Kernel) (coll.Attr, error) {
	if !o.ready {
		if err := o.prepare(o.weight); err != nil {
			return attr, err
		}
	}
	o.failed, o.kernel = attr.Failed(), kernel
	err := o.algorithm(o, send, recv)
	if err == errFlagged { //nolint:errorlint // it is never wrapped
		return attr.WithFailed(), nil
	}
	return attr, err
}

// disagreement returns the error for a member whose signature is not a healthy copy of o's.
func (o *operation) disagreement(member int, theirs signature) error {
	group := o.comm.Subgroup(o.group)
	them, me := group.CommRank(member), group.CommRank(o.rank)
	switch {
	case theirs.failed || o.failed:
		return errFlagged
	case theirs.op != o.op:
		return mpierr.New(mpierr.NotSame, "rank %d called %v, but rank %d called %v", them, theirs.op, me, o.op)
	case theirs.root != o.root:
		return mpierr.New(mpierr.Root, "ranks %d and %d name different roots", them, me)
	}
	class := mpierr.Count
	if theirs.bytes > o.bytes {
		class = mpierr.Truncate
	}
	return mpierr.New(class, "rank %d gave %d bytes, but rank %d gave %d; the ranks must agree on the counts", them, theirs.bytes, me, o.bytes)
}
