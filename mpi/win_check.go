package mpi

import (
	"math"
	"math/bits"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/mpierr"
)

// checkAccess checks what all accesses share: the window, the origin's buffer, the
// epoch and the range. It needs the lock.
func (w *Win) checkAccess(origin Buffer, at *Target) (osc.Target, error) {
	target := osc.Target{Rank: at.Rank, Count: origin.count, Type: origin.typ}
	if err := w.unusable(); err != nil {
		return target, err
	}
	if origin.fault != nil {
		return target, origin.fault()
	}
	if at.Type != nil || at.Count != 0 || origin.typ == nil {
		if err := at.describe(&target, origin); err != nil {
			return target, err
		}
	}
	if uint(at.Rank) >= uint(w.size) {
		return target, w.checkPeer(at.Rank)
	}
	if !w.window.Epochs.Admit(at.Rank) {
		return target, mpierr.New(ErrRMASync, "no epoch is open for rank %d: begin one with Fence, Lock, LockAll or Start", at.Rank)
	}
	if target.Count == 0 || target.Type.Size() == 0 {
		return target, nil
	}
	over, offset := bits.Mul64(uint64(at.Disp), uint64(w.window.Part(at.Rank).Unit))
	if over != 0 || offset > math.MaxInt {
		return target, mpierr.New(ErrRMARange, "%w: no window reaches to %d", ErrDisp, at.Disp)
	}
	target.Offset = int(offset)
	if err := w.window.Check(target); err != nil {
		return target, err
	}
	return target, w.window.Failed(at.Rank)
}

// describe gives target the count and type that at stands for.
func (at *Target) describe(target *osc.Target, origin Buffer) error {
	switch {
	case at.Type == nil && at.Count != 0 && at.Count != origin.count:
		return mpierr.New(ErrCount, "a target with no Type has the origin's count, %d, not %d", origin.count, at.Count)
	case at.Type == nil:
		if origin.typ == nil {
			target.Type = datatype.Byte
		}
	case at.Count < 0 || at.Count > 0 && at.Type.Size() > math.MaxInt/at.Count:
		return mpierr.New(ErrCount, "the target cannot have %d items of %v", at.Count, at.Type)
	case at.Count == 0 && origin.items().bytes() > 0:
		return mpierr.New(ErrCount, "the target has a Type but no Count")
	default:
		target.Count, target.Type = at.Count, at.Type
	}
	return nil
}

// checkPeer returns an error unless rank is one of w's, or ProcNull.
func (w *Win) checkPeer(rank int) error {
	if rank == ProcNull || 0 <= rank && rank < w.size {
		return nil
	}
	return mpierr.New(ErrRank, "there is no rank %d among the %d of the window (for no target, use ProcNull)", rank, w.size)
}

// items is one end of an access, without its place.
type items struct {
	count int
	typ   *datatype.Type
}

func itemsOf(t osc.Target) items { return items{t.Count, t.Type} }

func (b Buffer) items() items {
	if b.typ == nil {
		return items{0, datatype.Byte}
	}
	return items{b.count, b.typ}
}

func (i items) bytes() int { return i.count * i.typ.Size() }

func checkFit(from, to items) error {
	if from.bytes() > to.bytes() {
		return mpierr.New(ErrTruncate, "%d items of %v (%d bytes) do not fit into %d of %v (%d bytes)",
			from.count, from.typ, from.bytes(), to.count, to.typ, to.bytes())
	}
	return nil
}

// checkTransfer returns an error unless from can be copied into to. Bytes match anything.
func checkTransfer(from, to items) error {
	if err := checkFit(from, to); err != nil || from.bytes() == 0 {
		return err
	}
	switch {
	case isBytes(from.typ) || isBytes(to.typ):
		return nil
	case from.typ.Repeats(to.typ) || to.typ.Repeats(from.typ):
		return nil
	case from.bytes() < to.bytes():
		if from.typ.FitsIn(to.typ) { // the start of a signature cannot be compared
			return nil
		}
	default:
		if whole, err := datatype.Contiguous(from.count, from.typ); err == nil && whole.Repeats(to.typ) {
			return nil
		}
	}
	return mpierr.New(ErrType, "%d items of %v and %d of %v are not the same sequence of basic types", from.count, from.typ, to.count, to.typ)
}

func isBytes(t *datatype.Type) bool {
	base, _, _ := t.SinglePredefined()
	return base == datatype.Byte || base == datatype.Uint8
}

// checkOperator returns an error unless op can accumulate into the target.
func checkOperator(op *Op, target osc.Target) error {
	if !op.Predefined() {
		return mpierr.New(ErrOp, "an accumulation takes only predefined operators, not %v", op)
	}
	if target.Count == 0 || target.Type.Size() == 0 {
		return nil
	}
	if _, _, single := target.Type.SinglePredefined(); !single {
		return errMixed(target.Type)
	}
	_, err := op.Bind(target.Type)
	return err
}

func errMixed(t *datatype.Type) error {
	return mpierr.New(ErrType, "an accumulation needs data of one predefined type, but %v mixes several", t)
}

// checkOperands is checkTransfer for an accumulation.
func checkOperands(from, to items) error {
	if from.bytes() > 0 && to.bytes() > 0 {
		a, _, _ := from.typ.SinglePredefined()
		b, _, _ := to.typ.SinglePredefined()
		switch {
		case a == nil:
			return errMixed(from.typ)
		case b == nil:
			return errMixed(to.typ)
		case a != b:
			return mpierr.New(ErrType, "an accumulation needs the same predefined type at both ends, not %v and %v", a, b)
		}
	}
	return checkFit(from, to)
}

// checkOneElement returns an error unless b is one element of a predefined type.
func (b Buffer) checkOneElement() error {
	if b.fault != nil {
		return b.fault()
	}
	if b.typ != nil {
		if _, elements, single := b.typ.SinglePredefined(); !single || b.count*elements == 1 {
			return nil // the check of the accumulation names a mixed type
		}
	}
	return mpierr.New(ErrCount, "the call takes one element, not %d items of %v; for more, use GetAccumulate", b.count, b.items().typ)
}

func checkComparand(compare, result Buffer) error {
	for _, b := range []Buffer{result, compare} {
		if err := b.checkOneElement(); err != nil {
			return err
		}
	}
	base, _, _ := result.typ.SinglePredefined()
	if _, err := BAnd.Bind(base); err != nil && base != datatype.Bool {
		return mpierr.New(ErrType, "only an integer, a bool or a byte can be compared, not %v", result.typ)
	}
	return checkOperands(result.items(), compare.items())
}
