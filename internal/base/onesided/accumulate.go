package onesided

import (
	"bytes"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/op"
)

// Accumulate implements osc.Window.
func (w *Window) Accumulate(u osc.Update, at osc.Target, done osc.Completion) error {
	target, err := w.Locate(at)
	if err != nil {
		return err
	}
	if n := u.Len(); n == target.Len() && n <= osc.MaxPiece {
		err = w.apply(at.Rank, target, at.Type, &u)
	} else {
		step := at.Piece(osc.MaxPiece)
		for from := 0; from < n && err == nil; from += step {
			piece := u.Slice(from, from+step)
			err = w.apply(at.Rank, target.Slice(from, from+piece.Len()), at.Type, &piece)
		}
	}
	if err == nil {
		complete(done)
	}
	return err
}

// apply does not sleep, because whoever is in the way is about to leave, and rings nobody.
func (w *Window) apply(rank int, target datatype.Data, t *datatype.Type, u *osc.Update) error {
	for w.err == nil {
		if applied, err := w.tryApply(rank, target, t, u); applied || err != nil {
			return err
		}
		w.manager.host.Progress.Poll()
		w.manager.host.Progress.Rest()
	}
	return w.err
}

// TryApply implements osc.Window.
func (w *Window) TryApply(rank int, target datatype.Data, t *datatype.Type, u osc.Update) (bool, error) {
	return w.tryApply(rank, target, t, &u)
}

// TryRun is TryApply for contiguous items of t in the Memory of rank. Where that would fail, it does nothing.
func (w *Window) TryRun(rank int, run []byte, t *datatype.Type, u *osc.Update) bool {
	if _, _, single := t.SinglePredefined(); !single {
		return false
	}
	applied, err := w.tryApply(rank, datatype.Bytes(run), t, u)
	return applied && err == nil
}

func (w *Window) tryApply(rank int, target datatype.Data, t *datatype.Type, u *osc.Update) (bool, error) {
	base, _, _ := t.SinglePredefined()
	if w.views == nil {
		return true, w.manager.reduce(target, base, u) // the instance's lock is enough
	}
	gate := w.viewOf(rank)
	if cell, ok := target.Contiguous(); ok && base != nil && len(cell) == base.Size() && fitsAtomic(cell) {
		if !w.gates.enter(gate) {
			if entered, err := w.enterSlowly(gate); !entered {
				return false, err
			}
		}
		err := w.manager.reduceWord(cell, base, u)
		w.gates.leave()
		return true, err
	}
	if shut, err := w.shut(gate); !shut {
		return false, err
	}
	err := w.manager.reduce(target, base, u)
	w.gates.open(gate)
	return true, err
}

// scratch is an instance's room for operands. Its lock guards it.
type scratch struct {
	before  []byte
	word    [8]byte
	operand [osc.MaxComparand]byte
}

// reduce accumulates by plain loads and stores. The result is written last, so
// that it may be the origin's or the comparand's own memory.
func (s *scratch) reduce(target datatype.Data, base *datatype.Type, u *osc.Update) error {
	kernel, err := u.Op.Bind(base)
	if err != nil {
		return err
	}
	n := u.Result.Len()
	switch {
	case n == 0:
		return kernel.Apply(target, target, u.Origin)
	case u.Op == op.NoOp:
		datatype.Copy(u.Result, target)
		return nil
	}
	if n > len(s.before) {
		s.before = make([]byte, max(n, min(2*n, osc.MaxPiece)))
	}
	before := s.before[:n]
	target.Pack(before)
	differs := u.Compare.Len() > 0 && !bytes.Equal(s.operand[:u.Compare.Pack(s.operand[:])], before)
	if !differs {
		if err := kernel.Apply(target, target, u.Origin); err != nil {
			return err
		}
	}
	u.Result.Unpack(before)
	return nil
}
