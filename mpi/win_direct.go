package mpi

import (
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/internal/base/onesided"
)

// The fast paths to memory that this process maps; see onesided.Direct.

// directBytes returns the bytes of both ends of an access, or nil if it must go through
// the module. It needs the lock.
func (w *Win) directBytes(buf Buffer, at *Target) (local, remote []byte) {
	part := w.window.Direct.Of(at.Rank)
	if part == nil || buf.typ == nil || !at.mirrors(buf) || !w.window.Sound() {
		return nil, nil
	}
	local, _ = buf.data().Contiguous()
	if len(local) == 0 || unsafe.Pointer(&local[0]) != buf.origin || !w.window.Epochs.Admit(at.Rank) {
		return nil, nil
	}
	return local, part.Bytes(at.Disp, len(local))
}

// tryUpdate is the fast path of an accumulation of contiguous data. The result, if wanted,
// is like the origin. It needs the lock, and if it returns false nothing has happened.
func (w *Win) tryUpdate(origin Buffer, result *Buffer, at *Target, op *Op, count *onesided.Count) bool {
	local, remote := w.directBytes(origin, at)
	if remote == nil || len(remote) > osc.MaxPiece || !op.Predefined() {
		return false
	}
	u := osc.Update{Op: op}
	if op != NoOp {
		u.Origin = datatype.Bytes(local)
	}
	if result != nil {
		u.Result = result.data()
	}
	if !w.window.TryRun(at.Rank, remote, origin.typ, &u) {
		return false
	}
	tally(count, len(remote))
	w.pollSometimes()
	return true
}

// tryCount is the fast path of FetchAndOp on a counter. It needs the lock.
func (w *Win) tryCount(rank, disp int, operand, result unsafe.Pointer) bool {
	const size = 8
	part := w.window.Direct.Of(rank)
	if part == nil || !w.window.Epochs.Admit(rank) {
		return false
	}
	before, ok := w.window.TryCount(rank, part.Bytes(disp, size), *(*uint64)(operand))
	if ok {
		*(*uint64)(result) = before
		tally(&w.counts.FetchAndOp, size)
		w.pollSometimes()
	}
	return ok
}

// mirrors reports whether the target has the count and type of buf.
func (at *Target) mirrors(buf Buffer) bool {
	return at.Type == nil && at.Count == 0 || at.Type == buf.typ && at.Count == buf.count
}
