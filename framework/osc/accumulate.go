package osc

import (
	"bytes"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/op"
)

// MaxPiece is the most bytes that are accumulated in one go, so that a long
// accumulation lets others in between.
const MaxPiece = 64 << 10

// Piece returns the most bytes, up to limit and MaxPiece, that make whole
// elements of a target's predefined type.
func (at *Target) Piece(limit int) int {
	base, _, _ := at.Type.SinglePredefined()
	limit = min(limit, MaxPiece)
	return limit - limit%base.Size()
}

// Accumulate is a module's Accumulate for a rank that is mapped here.
func (w *Window) Accumulate(u Update, at Target, done Completion) error {
	target, err := w.Locate(at)
	if err != nil {
		return err
	}
	if n := u.Len(); n == target.Len() && n <= MaxPiece {
		err = w.apply(at.Rank, target, at.Type, &u)
	} else {
		step := at.Piece(MaxPiece)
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
func (w *Window) apply(rank int, target datatype.Data, t *datatype.Type, u *Update) error {
	for w.err == nil {
		if applied, err := w.TryApply(rank, target, t, u); applied || err != nil {
			return err
		}
		w.manager.host.Progress.Poll()
		w.manager.host.Progress.Rest()
	}
	return w.err
}

// TryApply accumulates u into as many bytes, at most MaxPiece, of what Locate
// gave for a target of the given rank and type. It is atomic for each element
// against all other accumulations of the window, whichever process makes them.
//
// It never waits for long, so it may be called while a frame is being delivered.
// If another process is in the way it does nothing, and returns false.
func (w *Window) TryApply(rank int, target datatype.Data, t *datatype.Type, u *Update) (bool, error) {
	base, _, _ := t.SinglePredefined()
	if w.views == nil {
		return true, w.manager.reduce(target, base, u) // the session's lock is enough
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

// scratch is a session's room for operands. Its lock guards it.
type scratch struct {
	before       []byte
	word, sample [8]byte
}

// reduce accumulates by plain loads and stores. The result is written last, so
// that it may be the origin's or the comparand's own memory.
func (s *scratch) reduce(target datatype.Data, base *datatype.Type, u *Update) error {
	kernel, err := u.Op.Bind(base)
	if err != nil {
		return err
	}
	n := u.Result.Len()
	if n > len(s.before) {
		s.before = make([]byte, max(n, min(2*n, MaxPiece)))
	}
	before := s.before[:n]
	target.Pack(before)
	differs := u.Compare.Len() > 0 && !bytes.Equal(s.sample[:u.Compare.Pack(s.sample[:])], before)
	if u.Op != op.NoOp && !differs {
		if err := kernel.Apply(target, target, u.Origin); err != nil {
			return err
		}
	}
	u.Result.Unpack(before)
	return nil
}
