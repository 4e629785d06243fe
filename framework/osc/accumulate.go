package osc

import (
	"bytes"
	"encoding/binary"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/overlay"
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
	if cell, ok := target.Contiguous(); ok && base != nil && fitsAtomic(cell, base) {
		if !w.gates.enter(gate) {
			if entered, err := w.enterSlowly(gate); !entered {
				return false, err
			}
		}
		err := w.manager.reduceCell(cell, base, u)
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

func fitsAtomic(cell []byte, base *datatype.Type) bool {
	n := len(cell)
	return (n == 8 || n == 4) && n == base.Size() && overlay.Address(cell)&(n-1) == 0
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

// word is a cell of shared memory of 4 or 8 bytes.
type word[T uint32 | uint64] interface {
	Load() T
	Add(T) T
	Swap(T) T
	CompareAndSwap(T, T) bool
}

// reduceCell accumulates into one aligned element by the processor's atomics.
func (s *scratch) reduceCell(cell []byte, base *datatype.Type, u *Update) error {
	if len(cell) == 8 {
		return reduceWord[uint64](s, overlay.Value[atomic.Uint64](cell), base, u)
	}
	return reduceWord[uint32](s, overlay.Value[atomic.Uint32](cell), base, u)
}

func reduceWord[T uint32 | uint64](s *scratch, cell word[T], base *datatype.Type, u *Update) error {
	var before T
	switch operand := T(s.load(u.Origin)); {
	case u.Op == op.Sum && (base == datatype.Int64 || base == datatype.Int32 || base == datatype.Uint64 || base == datatype.Uint32):
		before = cell.Add(operand) - operand
	case u.Op == op.NoOp:
		before = cell.Load()
	case u.Compare.Len() > 0:
		expected := T(s.load(u.Compare))
		for before = cell.Load(); before == expected && !cell.CompareAndSwap(expected, operand); {
			before = cell.Load()
		}
	case u.Op == op.Replace:
		before = cell.Swap(operand)
	default:
		kernel, err := u.Op.Bind(base)
		if err != nil {
			return err
		}
		after := datatype.Bytes(s.word[:base.Size()])
		for swapped := false; !swapped; {
			before = cell.Load()
			binary.LittleEndian.PutUint64(s.word[:], uint64(before))
			if err := kernel.Apply(after, after, u.Origin); err != nil {
				return err
			}
			swapped = cell.CompareAndSwap(before, T(s.load(after)))
		}
	}
	s.store(u.Result, uint64(before))
	return nil
}

// load returns the up to 8 bytes of d as the low end of a word. Like store, it
// counts on a little-endian machine, which all targets are.
func (s *scratch) load(d datatype.Data) uint64 {
	switch b, _ := d.Contiguous(); len(b) {
	case 8:
		return binary.LittleEndian.Uint64(b)
	case 4:
		return uint64(binary.LittleEndian.Uint32(b))
	}
	d.Pack(s.sample[:])
	return binary.LittleEndian.Uint64(s.sample[:])
}

func (s *scratch) store(d datatype.Data, v uint64) {
	if b, _ := d.Contiguous(); len(b) == 8 {
		binary.LittleEndian.PutUint64(b, v)
		return
	}
	binary.LittleEndian.PutUint64(s.sample[:], v)
	d.Unpack(s.sample[:])
}
