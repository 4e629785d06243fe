package mpi

import (
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/internal/base/onesided"
)

// The short ways to memory that this process maps; see onesided.Direct.

// shortcut returns the bytes of both ends of an access, or nil if it must go the
// long way. It needs the lock.
func (w *Win) shortcut(buf Buffer, at *Target) (near, far []byte) {
	part := w.window.Direct.Of(at.Rank)
	if part == nil || buf.typ == nil || !at.mirrors(buf) || !w.window.Sound() {
		return nil, nil
	}
	near, _ = buf.data().Contiguous()
	if len(near) == 0 || unsafe.Pointer(&near[0]) != buf.origin || !w.window.Epochs.Admit(at.Rank) {
		return nil, nil
	}
	return near, part.Bytes(at.Disp, len(near))
}

// tryUpdate is the short way for an accumulation of contiguous data. The result, if wanted,
// is like the origin. It needs the lock, and if it returns false nothing has happened.
func (w *Win) tryUpdate(origin Buffer, result *Buffer, at *Target, op *Op, count *onesided.Count) bool {
	near, far := w.shortcut(origin, at)
	if far == nil || len(far) > osc.MaxPiece || !op.Predefined() {
		return false
	}
	u := osc.Update{Op: op}
	if op != NoOp {
		u.Origin = datatype.Bytes(near)
	}
	if result != nil {
		u.Result = result.data()
	}
	if !w.window.TryRun(at.Rank, far, origin.typ, &u) {
		return false
	}
	tally(count, len(far))
	w.visit()
	return true
}

// tryCount is the short way for FetchAndOp on a counter. It needs the lock.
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
		w.visit()
	}
	return ok
}

// mirrors reports whether the target has the count and type of buf.
func (at *Target) mirrors(buf Buffer) bool {
	return at.Type == nil && at.Count == 0 || at.Type == buf.typ && at.Count == buf.count
}
