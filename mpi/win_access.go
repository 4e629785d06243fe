package mpi

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/internal/base/onesided"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Target is the far end of an access: Count items of Type, Disp displacement
// units into the part of Rank. With a nil Type, it has the origin's count and
// type. In a dynamic window Disp is an address. Rank may be ProcNull.
type Target struct {
	_          struct{}
	Rank, Disp int
	Count      int
	Type       *datatype.Type
}

// Put starts to copy origin to the target. Like every access it may complete as
// late as the next flush or the end of the epoch, and until then its buffers
// must be left alone.
func (w *Win) Put(origin Buffer, at Target) error {
	if r := w.recorder(); r != nil {
		if entered := r.Enter(origin.bytes()); entered.Counts() {
			return recorded{r, entered}.err(w.Put(origin, at))
		}
	}
	if w.isNil() {
		return mpierr.In("Put", errNilWin)
	}
	w.engine.Lock()
	if from, to := w.directBytes(origin, &at); to != nil {
		tally(&w.counts.Put, copy(to, from))
		w.engine.Unlock()
		return nil
	}
	return w.unlockAndReport("Put", w.put(origin, &at, nil))
}

// Get starts to copy the target to result.
func (w *Win) Get(result Buffer, at Target) error {
	if r := w.recorder(); r != nil {
		if entered := r.Enter(result.bytes()); entered.Counts() {
			return recorded{r, entered}.err(w.Get(result, at))
		}
	}
	if w.isNil() {
		return mpierr.In("Get", errNilWin)
	}
	w.engine.Lock()
	if to, from := w.directBytes(result, &at); from != nil {
		tally(&w.counts.Get, copy(to, from))
		w.pollSometimes()
		w.engine.Unlock()
		return nil
	}
	return w.unlockAndReport("Get", w.get(result, &at, nil))
}

// Accumulate starts to set each element of the target to itself ∘ origin's, with
// a predefined operator. Both ends must be built from the same one predefined
// type. It is atomic for each element against all other accumulations, and
// those from one rank take effect in their order.
func (w *Win) Accumulate(origin Buffer, at Target, op *Op) error {
	if r := w.recorder(); r != nil {
		if entered := r.Enter(origin.bytes()); entered.Counts() {
			return recorded{r, entered}.err(w.Accumulate(origin, at, op))
		}
	}
	if w.isNil() {
		return mpierr.In("Accumulate", errNilWin)
	}
	w.engine.Lock()
	if part, t := w.window.Direct.Of(at.Rank), origin.typ; part != nil && origin.count == 1 && op != NoOp &&
		at.mirrors(origin) && w.window.Epochs.Admit(at.Rank) && w.window.TryWord(at.Rank, part.Bytes(at.Disp, t.Size()), t, op, origin.origin, nil) {
		tally(&w.counts.Accumulate, t.Size())
		w.engine.Unlock()
		return nil
	}
	if op != NoOp && w.tryUpdate(origin, nil, &at, op, &w.counts.Accumulate) {
		w.engine.Unlock()
		return nil
	}
	return w.unlockAndReport("Accumulate", w.accumulate(origin, &at, op, nil))
}

// GetAccumulate is an Accumulate that stores in result what the target held
// before. With NoOp it is an atomic Get, and origin plays no part.
func (w *Win) GetAccumulate(origin, result Buffer, at Target, op *Op) error {
	if r := w.recorder(); r != nil {
		defer r.Leave(r.Enter(origin.bytes()))
	}
	if w.isNil() {
		return mpierr.In("GetAccumulate", errNilWin)
	}
	if op == NoOp {
		origin = result
	}
	w.engine.Lock()
	if result.typ == origin.typ && result.count == origin.count && w.tryUpdate(origin, &result, &at, op, &w.counts.GetAccumulate) {
		w.engine.Unlock()
		return nil
	}
	return w.unlockAndReport("GetAccumulate", w.fetch(origin, result, &at, op, &w.counts.GetAccumulate, nil))
}

// FetchAndOp is GetAccumulate for one element.
func (w *Win) FetchAndOp(origin, result Buffer, at Target, op *Op) error {
	if r := w.recorder(); r != nil {
		if entered := r.Enter(origin.bytes()); entered.Counts() {
			return recorded{r, entered}.err(w.FetchAndOp(origin, result, at, op))
		}
	}
	if w.isNil() {
		return mpierr.In("FetchAndOp", errNilWin)
	}
	w.engine.Lock()
	if op == Sum && origin.typ == datatype.Int64 && result.typ == datatype.Int64 && origin.count == 1 && result.count == 1 &&
		at.mirrors(origin) && w.tryCount(at.Rank, at.Disp, origin.origin, result.origin) {
		w.engine.Unlock()
		return nil
	}
	if op == NoOp {
		origin = result
	}
	if part, t := w.window.Direct.Of(at.Rank), origin.typ; part != nil && origin.count == 1 && result.count == 1 && result.typ == t &&
		at.mirrors(origin) && w.window.Epochs.Admit(at.Rank) && w.window.TryWord(at.Rank, part.Bytes(at.Disp, t.Size()), t, op, origin.origin, result.origin) {
		tally(&w.counts.FetchAndOp, t.Size())
		w.pollSometimes()
		w.engine.Unlock()
		return nil
	}
	if err := result.checkOneElement(); err != nil {
		return w.unlockAndReport("FetchAndOp", err)
	}
	return w.unlockAndReport("FetchAndOp", w.fetch(origin, result, &at, op, &w.counts.FetchAndOp, nil))
}

// CompareAndSwap starts to replace the target by origin if it equals compare,
// and stores in result what it held before. All are one integer, bool or byte.
// It counts as an accumulation.
func (w *Win) CompareAndSwap(origin, compare, result Buffer, at Target) error {
	if r := w.recorder(); r != nil {
		defer r.Leave(r.Enter(origin.bytes()))
	}
	return w.do("CompareAndSwap", func() error {
		u := osc.Update{Op: Replace}
		target, err := w.planFetch(&u, origin, result, &at)
		if err == nil {
			err = checkComparand(compare, result)
		}
		if err != nil {
			return err
		}
		u.Compare = compare.data()
		return w.update(&u, target, &w.counts.CompareAndSwap, nil)
	})
}

// Rput is a Put whose request completes when origin may be changed again. The
// target may get the data as late as the next flush.
func (w *Win) Rput(origin Buffer, at Target) Request {
	if r := w.recorder(); r != nil {
		defer r.Leave(r.Enter(origin.bytes()))
	}
	return w.request("Rput", at.Rank, func(done osc.Completion) error { return w.put(origin, &at, done) })
}

// Rget is a Get whose request completes when result has the data.
func (w *Win) Rget(result Buffer, at Target) Request {
	if r := w.recorder(); r != nil {
		defer r.Leave(r.Enter(result.bytes()))
	}
	return w.request("Rget", at.Rank, func(done osc.Completion) error { return w.get(result, &at, done) })
}

// Raccumulate is an Accumulate whose request completes when origin may be changed again.
func (w *Win) Raccumulate(origin Buffer, at Target, op *Op) Request {
	if r := w.recorder(); r != nil {
		defer r.Leave(r.Enter(origin.bytes()))
	}
	return w.request("Raccumulate", at.Rank, func(done osc.Completion) error { return w.accumulate(origin, &at, op, done) })
}

// RgetAccumulate is a GetAccumulate whose request completes when result has the data.
func (w *Win) RgetAccumulate(origin, result Buffer, at Target, op *Op) Request {
	if r := w.recorder(); r != nil {
		defer r.Leave(r.Enter(origin.bytes()))
	}
	return w.request("RgetAccumulate", at.Rank, func(done osc.Completion) error {
		return w.fetch(origin, result, &at, op, &w.counts.GetAccumulate, done)
	})
}

// unlockAndReport releases the lock, and returns err as that of the call.
func (w *Win) unlockAndReport(call string, err error) error {
	w.engine.Unlock()
	if err == nil {
		return nil
	}
	return w.report(call, err)
}

func (w *Win) request(call string, rank int, start func(osc.Completion) error) (request Request) {
	err := w.do(call, func() error {
		var o *operation
		o, request = w.comm.session.begin(call)
		o.Context, o.Dest = w.comm.context, int32(rank) // for reports
		// If start has waited, Finalize may have finished o meanwhile.
		if err := start((*accessRequest)(o)); err != nil && request.pending() {
			o.finish(emptyStatus, err)
		}
		return nil
	})
	if err != nil {
		return w.communicator().finished(call, err)
	}
	return request
}

// accessRequest is an osc.Completion.
type accessRequest operation

func (r *accessRequest) Done(err error) { (*operation)(r).finish(emptyStatus, err) }

// The rest of this file needs the lock.

func (w *Win) put(origin Buffer, at *Target, done osc.Completion) error {
	target, err := w.checkAccess(origin, at)
	if err == nil && (origin.typ != target.Type || origin.count > target.Count) {
		err = checkTransfer(origin.items(), itemsOf(target))
	}
	if err != nil {
		return err
	}
	data := origin.data()
	if data.Len() == 0 || target.Rank == ProcNull {
		return nothingToDo(done)
	}
	tally(&w.counts.Put, data.Len())
	return w.module.Put(data, target, done)
}

func (w *Win) get(result Buffer, at *Target, done osc.Completion) error {
	target, err := w.checkAccess(result, at)
	if err != nil {
		return err
	}
	data := result.data()
	if result.typ != target.Type || result.count != target.Count {
		if err := checkTransfer(itemsOf(target), result.items()); err != nil {
			return err
		}
		data = data.Slice(0, itemsOf(target).bytes())
	}
	if data.Len() == 0 || target.Rank == ProcNull {
		return nothingToDo(done)
	}
	tally(&w.counts.Get, data.Len())
	defer w.pollSometimes()
	return w.module.Get(data, target, done)
}

func (w *Win) accumulate(origin Buffer, at *Target, op *Op, done osc.Completion) error {
	target, err := w.checkAccess(origin, at)
	if err != nil {
		return err
	}
	if op == NoOp {
		return mpierr.New(ErrOp, "NoOp is for calls that fetch, such as GetAccumulate")
	}
	if err := checkOperator(op, target); err != nil {
		return err
	}
	if err := checkOperands(origin.items(), itemsOf(target)); err != nil {
		return err
	}
	return w.update(&osc.Update{Op: op, Origin: origin.data()}, target, &w.counts.Accumulate, done)
}

func (w *Win) fetch(origin, result Buffer, at *Target, op *Op, count *onesided.Count, done osc.Completion) error {
	u := osc.Update{Op: op}
	target, err := w.planFetch(&u, origin, result, at)
	if err != nil {
		return err
	}
	return w.update(&u, target, count, done)
}

// planFetch checks an accumulation that fetches, and gives u its data.
func (w *Win) planFetch(u *osc.Update, origin, result Buffer, at *Target) (osc.Target, error) {
	if u.Op == NoOp {
		origin = result
	}
	target, err := w.checkAccess(origin, at)
	if err != nil {
		return target, err
	}
	if err := checkOperator(u.Op, target); err != nil {
		return target, err
	}
	if result.fault != nil {
		return target, result.fault()
	}
	whole := itemsOf(target)
	if u.Result = result.data(); result.items() != whole {
		if whole.bytes() == 0 && u.Result.Len() > 0 {
			return target, mpierr.New(ErrCount, "the origin is empty, so nothing would be fetched; to fetch only, use NoOp")
		}
		if err := checkOperands(whole, result.items()); err != nil {
			return target, err
		}
		u.Result = u.Result.Slice(0, whole.bytes())
	}
	if u.Op == NoOp {
		return target, nil
	}
	if u.Origin = origin.data(); origin.items() != whole {
		if err := checkOperands(origin.items(), whole); err != nil {
			return target, err
		}
		if u.Origin.Len() != u.Result.Len() {
			return target, mpierr.New(ErrCount, "the origin has %d bytes, but the target has %d", u.Origin.Len(), u.Result.Len())
		}
	}
	return target, nil
}

func (w *Win) update(u *osc.Update, target osc.Target, count *onesided.Count, done osc.Completion) error {
	if u.Len() == 0 || target.Rank == ProcNull {
		return nothingToDo(done)
	}
	tally(count, u.Len())
	defer w.pollSometimes()
	return w.module.Accumulate(*u, target, done)
}

func tally(count *onesided.Count, bytes int) {
	count.Calls++
	count.Bytes += uint64(bytes)
}

func nothingToDo(done osc.Completion) error {
	if done != nil {
		done.Done(nil)
	}
	return nil
}
